// The playground: a student picks rows, and watches vote distil them. All but a dropped file's rows is in the address.

/** @typedef {{name: string, title: string, classes: string[], rows: number[]}} Shape Each row's x and y, what a noise of 1 adds to them, in thousandths, and its class. */

const ADDRESS_VERSION = "1";
const UPDATES_PER_RUN = 3 * STEPS_PER_CYCLE * UPDATES_PER_STEP;
const UPDATES_PER_SECOND = 60;
const BEND_GRID = { knots: 13, first: -3, spacing: 0.5 };
const CANVAS = /** @type {Region} */ ([-2, 2, -2, 2]);
const PAINT_CLASSES = ["A", "B", "C"];
const MOST_DABS = 500;

/** @param {number[]} numbers To a thousandth, from −32 to 32. */
function packNumbers(numbers) {
  const bytes = new Uint8Array(Int16Array.from(numbers, (number) => Math.round(1000 * Math.max(-32, Math.min(32, number)))).buffer);
  return btoa(String.fromCharCode(...bytes)).replace(/\+/g, "-").replace(/\//g, "_").replace(/=/g, "");
}

/**
 * Empty if the text is damaged.
 * @param {string | null} text
 */
function unpackNumbers(text) {
  if (!text || !/^[\w-]{1,40000}$/.test(text) || text.length % 4 === 1) return [];
  const bytes = Uint8Array.from(atob(text.replace(/-/g, "+").replace(/_/g, "/")), (sign) => sign.charCodeAt(0));
  return [...new Int16Array(bytes.buffer, 0, bytes.length >> 1)].map((whole) => whole / 1000);
}

class Playground {
  /** @param {Page} page @param {Viewing} viewing @param {Shape[]} shapes */
  constructor(page, viewing, shapes) {
    this.page = page;
    this.shapes = shapes;
    /**
     * What has been painted.
     * @type {Row[]}
     */
    this.dabs = [];
    /** @type {Csv | undefined} */
    this.csv = undefined;
    /** @type {Learner | undefined} */
    this.learner = undefined;
    this.seed = 1;
    this.updates = 0;
    this.lastUpdate = 0; // At which this press of play ends.
    this.isPlaying = false;
    this.dueAt = 0; // In the milliseconds of animation frames.
    this.frameRequest = 0;
    this.stage = new LiveStage(page, viewing, fieldOf([], ["x", "y", ""], [], page, CANVAS), Vote.ofRows([], 2), (isAtRest) => this.followHand(isAtRest));
    byId("field").append(this.stage.canvas);
    byId("selected").append(...this.stage.buttons());
    byId("shape").append(...[...shapes, { name: "painted", title: "Paint your own" }].map(({ name, title }) => make("option", { value: name }, title)),
      make("option", { value: "file", hidden: true }));
    byId("brush").append(...PAINT_CLASSES.map((name, label) => make("option", { value: label }, `Paint class ${name}`)), make("option", { value: -1 }, "Move the points"));
    this.connectControls();
  }

  connectControls() {
    for (const id of ["shape", "across", "up", "label"]) byId(id).onchange = () => this.restart();
    byId("count").oninput = () => this.restart();
    byId("noise").oninput = () => {
      this.loadRows();
      this.followHand(false);
    };
    byId("noise").onchange = () => this.remember();
    byId("brush").onchange = () => this.takeBrush();
    byId("run").onclick = () => this.togglePlay();
    byId("again").onclick = () => (++this.seed, this.restart());
    byId("wipe").onclick = () => ((this.dabs = []), this.restart());
    byId("open").onclick = () => byId("file").click();
    byId("file").onchange = () => this.openFile(byId("file").files[0]).then(() => (byId("file").value = ""));
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => (event.preventDefault(), this.openFile(event.dataTransfer?.files[0])));
  }

  /** @param {File | undefined} file */
  async openFile(file) {
    if (!file) return;
    try {
      const csv = await readCsv(file);
      const columns = [...csv.names.keys()];
      const labels = columns.filter((column) => classesIn(csv, column).length > 1 && classesIn(csv, column).length <= MOST_CLASSES);
      const label = labels.find((column) => /^(class|label|target|species|survived)$/i.test(csv.names[column])) ?? labels[labels.length - 1];
      const numeric = columns.filter((column) => numbersIn(csv, column).filter(Number.isFinite).length > csv.cells.length / 2);
      const axes = numeric.filter((column) => column !== label).sort((a, b) => Number(labels.includes(a) || /id$/i.test(csv.names[a])) - Number(labels.includes(b) || /id$/i.test(csv.names[b])));
      if (label === undefined) throw new Error(`no column has from 2 to ${MOST_CLASSES} classes to predict.`);
      if (axes.length < 2) throw new Error("it needs two columns of numbers beside its classes.");
      this.csv = csv;
      for (const [id, offered, chosen] of /** @type {[string, number[], number][]} */ ([["across", numeric, axes[0]], ["up", numeric, axes[1]], ["label", labels, label]])) {
        byId(id).replaceChildren(...offered.map((column) => make("option", { value: column }, csv.names[column])));
        byId(id).value = chosen;
      }
      Object.assign(byId("shape").lastChild, { textContent: file.name, hidden: false, selected: true });
      this.restart();
    } catch (error) {
      byId("remark").textContent = `Cannot use ${file.name}: ${/** @type {Error} */ (error).message}`;
    }
  }

  loadRows() {
    const [name, noise] = [byId("shape").value, byId("noise").valueAsNumber];
    const shape = this.shapes.find((own) => own.name === name);
    byId("columns").hidden = name !== "file";
    byId("painting").hidden = name !== "painted";
    byId("noise").disabled = name === "file";
    byId("remark").textContent = "";
    if (shape) {
      const rows = Array.from({ length: shape.rows.length / 5 }, (_, row) => shape.rows.slice(5 * row, 5 * row + 5))
        .map(([x, y, across, up, label]) => /** @type {Row} */ ([(x + noise * across) / 1000, (y + noise * up) / 1000, label]));
      this.stage.field = fieldOf(shuffled(rows, 0), ["x", "y", ""], shape.classes, this.page);
    } else if (name === "file" && this.csv) {
      this.stage.field = this.fieldOfFile(this.csv);
    } else {
      const { normal } = randomFrom(0);
      const rows = this.dabs.flatMap(([x, y, label]) => Array.from({ length: 4 }, () => /** @type {Row} */ ([x + 0.09 * noise * normal(), y + 0.09 * noise * normal(), label])));
      this.stage.field = fieldOf(shuffled(rows, 0), ["x", "y", ""], PAINT_CLASSES, this.page, CANVAS);
    }
    this.learner = undefined;
  }

  /** @param {Csv} csv */
  fieldOfFile(csv) {
    const columns = ["across", "up", "label"].map((id) => Number(byId(id).value));
    const [xs, ys] = [numbersIn(csv, columns[0]), numbersIn(csv, columns[1])];
    const classes = classesIn(csv, columns[2]);
    const rows = csv.cells.map((cells, row) => /** @type {Row} */ ([xs[row], ys[row], classes.indexOf(cells[columns[2]])])).filter(([x, y, label]) => Number.isFinite(x + y) && label >= 0);
    const gaps = csv.cells.length - rows.length;
    byId("remark").textContent = `${rows.length} rows${csv.cells.length === MOST_ROWS ? ", drawn at random" : ""}${gaps > 0 ? `, without ${gaps} that have gaps` : ""}. They stay in this page, and a link does not carry them.`;
    return fieldOf(rows, columns.map((column) => csv.names[column]), classes, this.page, rows.length > 0 ? undefined : CANVAS);
  }

  /** From random rows, with the classes in turn. */
  restart(isFromAddress = false) {
    this.loadRows();
    const { training, ground: { classes } } = this.stage.field;
    const ofClasses = classes.map((_, label) => shuffled(training.filter((row) => row[2] === label), this.seed));
    const inTurn = ofClasses.flatMap((rows) => rows.map((row, turn) => ({ row, turn }))).sort((a, b) => a.turn - b.turn).map(({ row }) => row);
    const vote = (this.stage.vote = Vote.ofRows(inTurn.slice(0, byId("count").valueAsNumber), classes.length, BEND_GRID));
    // As the engine starts: with the classes' real shares, and heads that differ.
    const { normal } = randomFrom(this.seed);
    vote.offsets = ofClasses.map((rows) => Math.log((rows.length + 0.5) / (training.length + 1)));
    vote.parts[2].forEach((log, at) => (vote.parts[2][at] = at < 2 * HEADS ? log + 0.6 * normal() : 0));
    Object.assign(this.stage, { selected: -1, trails: [] });
    this.updates = 0;
    this.isPlaying = false;
    this.takeBrush();
    this.show();
    if (!isFromAddress) this.remember();
  }

  takeBrush() {
    const label = byId("shape").value === "painted" ? Number(byId("brush").value) : -1;
    byId("hint").textContent = label >= 0 ? "Drag on the stage to paint rows of two classes or more, and then press Play."
      : "Drag a point, or click an empty place to add one. On the stage, A adds, N selects, the arrows move, L relabels and Del removes.";
    this.stage.brush = label < 0 ? undefined : ([x, y]) => {
      if (this.dabs.length >= MOST_DABS || this.dabs.some((dab) => dab[2] === label && Math.hypot(dab[0] - x, dab[1] - y) < 0.07)) return;
      this.dabs.push([Number(x.toFixed(3)), Number(y.toFixed(3)), label]);
      this.restart(true);
    };
  }

  /** @param {boolean} isAtRest */
  followHand(isAtRest) {
    if (this.stage.vote.size > 0 && !this.stage.brush) byId("count").value = this.stage.vote.size;
    this.learner = undefined;
    this.stage.trails = [];
    this.show();
    if (isAtRest) this.remember();
  }

  togglePlay() {
    this.isPlaying = !this.isPlaying && !byId("run").disabled;
    this.lastUpdate = this.updates + UPDATES_PER_RUN - ((this.learner?.updates ?? 0) % UPDATES_PER_RUN);
    if (this.isPlaying && this.stage.brush) {
      byId("brush").value = -1;
      this.takeBrush();
    }
    this.dueAt = 0;
    cancelAnimationFrame(this.frameRequest);
    this.frameRequest = requestAnimationFrame((now) => this.advance(now));
    this.show();
    this.remember();
  }

  /** @param {number} now */
  advance(now) {
    if (!this.isPlaying) return;
    this.frameRequest = requestAnimationFrame((next) => this.advance(next));
    // A screen of 120 frames a second should not halve the show.
    if (now + 4 < this.dueAt || this.stage.isDragging) return;
    this.dueAt = Math.max(this.dueAt, now - 4) + 1000 / UPDATES_PER_SECOND;
    const { vote, field } = this.stage;
    if (this.updates++ % 10 === 0) vote.points().forEach((point, at) => (this.stage.trails[at] ??= []).push(point));
    (this.learner ??= new Learner(vote, field.training)).update();
    this.isPlaying = this.updates < this.lastUpdate;
    this.show();
    this.stage.draw();
    if (!this.isPlaying) this.remember();
  }

  show() {
    const { vote, field: { training, test } } = this.stage;
    const canLearn = vote.size > 1 && test.length >= 5 && new Set(training.map((row) => row[2])).size > 1;
    this.isPlaying &&= canLearn;
    Object.assign(byId("run"), { textContent: this.isPlaying ? "Pause" : "Play", disabled: !canLearn });
    byId("selected").disabled = this.stage.selected < 0;
    byId("count-value").textContent = byId("count").value;
    byId("noise-value").textContent = byId("noise").valueAsNumber.toFixed(1);
    this.stage.caption = canLearn ? `${vote.size} points stand for ${training.length} rows · step ${this.updates}` : "It needs two points, and some rows of two classes";
    // Scores that changed in every frame could not be read.
    if (!this.isPlaying || this.updates % 6 === 0) byId("accuracy").textContent = canLearn ? vote.accuracy(test).toFixed(3) : "–";
    if (!this.isPlaying || this.updates % 6 === 3) byId("training-accuracy").textContent = canLearn ? vote.accuracy(training.slice(0, 1000)).toFixed(3) : "–";
    this.stage.redraw();
  }

  remember() {
    const shape = byId("shape").value;
    const state = new URLSearchParams({ v: ADDRESS_VERSION, shape, points: byId("count").value, noise: byId("noise").value, seed: String(this.seed) });
    if (shape === "painted") state.set("paint", packNumbers(this.dabs.flat()));
    state.set("step", String(this.updates));
    state.set("state", packNumbers(this.stage.vote.parts.flatMap((part) => [...part])));
    history.replaceState(null, "", shape === "file" ? "#" : `#${state}`);
  }

  /** Whatever is absent or damaged keeps its default. */
  openFromAddress() {
    const state = new URLSearchParams(location.hash.slice(1));
    const shape = state.get("shape") ?? "";
    byId("shape").value = shape === "painted" || this.shapes.some(({ name }) => name === shape) ? shape : this.shapes[0].name;
    const numberOf = (/** @type {string} */ key, /** @type {number} */ usual) => (Number.isFinite(parseFloat(state.get(key) ?? "")) ? parseFloat(state.get(key) ?? "") : usual);
    [byId("count").value, byId("noise").value, this.seed] = [numberOf("points", 16), numberOf("noise", 1), numberOf("seed", 1)];
    const paint = unpackNumbers(state.get("paint")).slice(0, 3 * MOST_DABS);
    this.dabs = paint.flatMap((label, at) => (at % 3 === 2 && PAINT_CLASSES[label] ? [/** @type {Row} */ ([paint[at - 2], paint[at - 1], label])] : []));
    this.restart(true);
    const { vote } = this.stage;
    const values = Float64Array.from(unpackNumbers(state.get("state")));
    const size = (values.length - vote.parts[2].length) / (2 + vote.stride);
    if (state.get("v") !== ADDRESS_VERSION || !Number.isInteger(size) || size < 0 || size > this.stage.mostPoints) return;
    vote.parts = [values.slice(0, 2 * size), values.slice(2 * size, (2 + vote.stride) * size), values.slice((2 + vote.stride) * size)];
    this.updates = Math.max(0, Math.round(numberOf("step", 0)));
    this.show();
  }
}
