// The playground's rows: from a shape, a painting or a CSV file, to a standardised field.

/** @typedef {{names: string[], cells: string[][], separator: string}} Csv */

const MOST_BYTES = 10_000_000;
const MOST_ROWS = 3000;
const MOST_CLASSES = 10;

/**
 * Mulberry32, so that a link gives everyone the same rows.
 * @param {number} state
 */
function randomFrom(state) {
  const uniform = () => {
    let bits = (state = (state + 0x6d2b79f5) | 0);
    bits = Math.imul(bits ^ (bits >>> 15), bits | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
  return { uniform, normal: () => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform()) };
}

/** @template Item @param {Item[]} items @param {number} seed */
function shuffled(items, seed) {
  const { uniform } = randomFrom(seed);
  return items.map((item) => ({ item, key: uniform() })).sort((a, b) => a.key - b.key).map(({ item }) => item);
}

/**
 * Throws an Error whose message is for the student.
 * @param {File} file @returns {Promise<Csv>}
 */
async function readCsv(file) {
  if (file.size > MOST_BYTES) throw new Error("it is over the limit of 10 MB. Use a part of it.");
  const text = await file.text();
  if (/[\0\ufffd]/.test(text)) throw new Error("it is not text in UTF-8. Save it as CSV UTF-8.");
  const heading = text.trimStart().split(/[\r\n]/, 1)[0].replace(/"[^"]*"/g, "");
  const separator = ["\t", ";", "|", ","].find((sign) => heading.split(sign).length > 2);
  if (!separator) throw new Error("its first line needs three columns or more, with commas, semicolons or tabs between them.");
  const cell = new RegExp(`(?: *"([^"]*(?:""[^"]*)*)" *|((?! *")[^${separator}\\r\\n]*))([${separator}]|\\r\\n?|\\n|$)`, "y");
  /** @type {string[][]} */
  const lines = [];
  for (let row = /** @type {string[]} */ ([]); cell.lastIndex < text.length || row.length > 0; ) {
    const found = cell.exec(text);
    if (!found) throw new Error(`row ${lines.length + 1} has a quote that does not close.`);
    row.push((found[1]?.replace(/""/g, '"') ?? found[2]).trim());
    if (found[3] === separator) continue;
    if (row.some(Boolean) && row.length !== (lines[0] ?? row).length)
      throw new Error(`row ${lines.length + 1} has ${row.length} cells, where the first has ${lines[0].length}.`);
    if (row.some(Boolean)) lines.push(row);
    row = [];
  }
  const hasNames = lines[0].filter((name) => name && Number.isFinite(Number(name.replace(",", ".")))).length < 2;
  const names = lines[0].map((name, at) => (hasNames && name) || `column ${at + 1}`);
  return { names, cells: shuffled(lines.slice(Number(hasNames)), 0).slice(0, MOST_ROWS), separator };
}

/**
 * NaN for a cell that is none.
 * @param {Csv} csv @param {number} column
 */
function numbersIn({ cells, separator }, column) {
  const texts = cells.map((row) => row[column]);
  const groupsThousands = separator !== ";" && texts.every((text) => !text.includes(",") || /^-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(text));
  const hasCommas = texts.some((text) => text.includes(","));
  const isEuropean = (/** @type {string} */ text) => text.includes(",") || (hasCommas && /^-?[1-9]\d{0,2}(\.\d{3})+$/.test(text));
  const plain = (/** @type {string} */ text) => (groupsThousands ? text.replace(/,/g, "") : isEuropean(text) ? text.replace(/\./g, "").replace(",", ".") : text);
  return texts.map((text) => (text && Number.isFinite(Number(plain(text))) ? Number(plain(text)) : NaN));
}

/**
 * The different ones, in order.
 * @param {Csv} csv @param {number} column
 */
function classesIn({ cells }, column) {
  return [...new Set(cells.map((row) => row[column]))].filter((text) => !/^(|\?|NA|#?N\/A|n\/a|NaN|nan|NULL|null)$/.test(text)).sort();
}

/** @param {string} label @param {number} low @param {number} high @returns {Axis} */
function axisOver(label, low, high) {
  const power = 10 ** Math.floor(Math.log10((high - low) / 3));
  const step = power * ([5, 2].find((factor) => (high - low) / (factor * power) >= 3) ?? 1);
  const values = Array.from({ length: 9 }, (_, at) => step * (Math.ceil(low / step) + at)).filter((value) => value <= high);
  return { label, ticks: values.map((value) => [(SPAN * (value - low)) / (high - low), String(Number(value.toPrecision(12)))]), ends: [low, high] };
}

/**
 * Holds a third of the rows out.
 * @param {Row[]} rows In their own units, and in random order. @param {string[]} names Across, up and the label.
 * @param {string[]} classes @param {Stock} stock @param {Region} [fixed] For rows that are standardised already.
 * @returns {Field}
 */
function fieldOf(rows, names, classes, stock, fixed) {
  const scales = [0, 1].map((column) => {
    const mean = fixed ? 0 : rows.reduce((sum, row) => sum + row[column], 0) / rows.length;
    return [mean, fixed ? 1 : Math.sqrt(rows.reduce((sum, row) => sum + (row[column] - mean) ** 2, 0) / rows.length) || 1];
  });
  const standard = rows.map(([x, y, label]) => /** @type {Row} */ ([(x - scales[0][0]) / scales[0][1], (y - scales[1][0]) / scales[1][1], label]));
  const region = fixed ?? /** @type {Region} */ ([0, 1].flatMap((column) => {
    const cells = standard.map((row) => row[column]);
    return [Math.max(-4, Math.min(-1, ...cells)) - 0.25, Math.min(4, Math.max(1, ...cells)) + 0.25];
  }));
  const [training, test] = [false, true].map((isTest) => standard.filter((_, at) => (at % 3 === 2) === isTest));
  const marksOf = (/** @type {Row[]} */ some) => some.flatMap((row) => [...onSpan(region, row), row[2]]);
  const axes = scales.map(([mean, spread], column) => axisOver(names[column], mean + spread * region[2 * column], mean + spread * region[2 * column + 1]));
  const aspect = (region[1] - region[0]) / (region[3] - region[2]);
  return { region, training, test, ground: { axes, classes, colours: stock.classColours, title: names[2], areBands: false, isExact: true, aspect, training: marksOf(training), test: marksOf(test) } };
}
