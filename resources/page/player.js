// Turns the cards, plays their slides, and answers the pointer and the keys.

/**
 * @typedef {{isPrediction: boolean, prompt: string, explanation: string, options: {text: string, isRight: boolean}[]}} Question
 * @typedef {{rate: number, start: number, slides: Slide[]}} Reel
 * @typedef {{title: string, text: string, maths: string, question?: Question, needsRows?: boolean, live?: Live,
 *            dials: {name: string, options: string[]}[], options: number[], reels: Reel[]}} Card
 * @typedef {Stock & {title: string, cards: Card[], playground?: Shape[]}} Page With a playground, that is the first card.
 */

const LAYERS = { shading: "Predictions", hard: "Hard shading", training: "Training rows", test: "Test rows", mistakes: "Mistakes", trails: "Trails", gradients: "Gradient arrows" };
const NO_ANSWER = -1;

/** @param {string} id @returns {any} */
const byId = (id) => document.getElementById(id);

/**
 * Users' words go in as `textContent`. Only prose that the program has escaped goes in as `innerHTML`.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {object} members @param {(Node | string)[]} children @returns {HTMLElementTagNameMap[Tag]}
 */
function make(tag, members = {}, ...children) {
  const element = Object.assign(document.createElement(tag), members);
  element.append(...children);
  return element;
}

/** @param {Card} card @param {number[]} options @returns {Reel | undefined} */
function reelOf(card, options) {
  return card.reels[card.dials.reduce((place, dial, index) => place * dial.options.length + options[index], 0)];
}

/** @param {HTMLCanvasElement} canvas @param {Part} part @param {Slide} slide @param {Stock} stock */
function placeCanvas(canvas, { place: [left, bottom, right, top], stage, chart }, slide, stock) {
  for (const [side, length] of Object.entries({ left, top: SPAN - top, width: right - left, height: top - bottom }))
    canvas.style.setProperty("--" + side, `${(100 * length) / SPAN}%`);
  const axes = /** @type {Axis[] | undefined} */ (chart?.axes ?? (stage && stock.pool[stage.ground].axes));
  canvas.classList.toggle("chart", Boolean(chart));
  canvas.setAttribute("aria-label", axes ? `${stage?.caption ?? ""} ${axes[1].label} against ${axes[0].label}` : slide.finding);
}

/** @param {Question} question @param {number | undefined} answered @param {boolean} isRevealed @param {(option: number) => void} [answer] */
function questionBox(question, answered, isRevealed, answer) {
  const isJudged = isRevealed && question.options.some((option) => option.isRight);
  const options = question.options.map(({ text, isRight }, place) => {
    const sign = isJudged && isRight ? "✓" : isJudged && place === answered ? "✗" : `${place + 1}.`;
    return make("button", { innerHTML: `<b>${sign}</b> ${text}`, className: place === answered ? "chosen" : "", disabled: answered !== undefined, onclick: () => answer?.(place) });
  });
  if (answer && question.isPrediction && answered === undefined)
    options.push(make("button", { className: "aside", onclick: () => answer(NO_ANSWER) }, "Just play it"));
  return make("div", { className: "question" }, make("div", { innerHTML: question.prompt }), ...options,
    make("div", { role: "status", innerHTML: isRevealed ? question.explanation : "" }));
}

/** @param {Card} card @param {HTMLElement | undefined} question @param {boolean} showsMaths */
function wordsOf(card, question, showsMaths) {
  return [
    ...(card.title ? [make("h2", {}, card.title)] : []),
    make("div", { innerHTML: card.text }),
    ...(question ? [question] : []),
    ...(showsMaths && card.maths ? [make("div", { className: "maths", innerHTML: card.maths })] : []),
  ];
}

/** @param {Axis} axis @param {number} place */
function valueText({ ends, ticks }, place) {
  if (ends) {
    const decimals = Math.max(0, Math.min(12, Math.ceil(2.5 - Math.log10(ends[1] - ends[0]))));
    return (ends[0] + ((ends[1] - ends[0]) * place) / SPAN).toFixed(decimals);
  }
  const nearest = [...ticks].sort((a, b) => Math.abs(a[0] - place) - Math.abs(b[0] - place))[0];
  return nearest ? "near " + nearest[1] : "";
}

/** @param {Ground} ground @param {number} across @param {number} up */
function placeText({ axes }, across, up) {
  return [across, up].map((place, axis) => `${axes[axis].label}: ${valueText(axes[axis], place)}`).join("\n");
}

/**
 * What the map has at a place.
 * @param {ClassMap} map @param {Ground} ground @param {number} across @param {number} up
 */
function predictionText(map, ground, across, up) {
  const [left, bottom, right, top] = map.place;
  const nodeAt = (/** @type {number} */ share, /** @type {number} */ count) => Math.round(Math.min(1, Math.max(0, share)) * (count - 1));
  if (!map.side) {
    const [value, lower, upper] = map.curves.map((heights) => valueText(ground.axes[1], heights[nodeAt((across - left) / (right - left), heights.length)]));
    return `Predicts ${value}` + (upper ? ` (90%: ${lower} to ${upper})` : "");
  }
  const node = nodeAt((top - up) / (top - bottom), map.side) * map.side + nodeAt((across - left) / (right - left), map.side);
  const name = ground.classes[winnersOf(map)[node]];
  const lead = (map.margins.charCodeAt(node) - FIRST_MARGIN_SIGN) / MARGIN_LEVELS;
  if (!ground.isExact) return lead > 0 ? `Shaded as ${name}` : "Not shaded";
  if (ground.areBands) return `Predicts ${name}`;
  return ground.classes.length === 2 ? `Predicts ${name}, at about ${Math.round(50 + 50 * lead)}%` : `Predicts ${name}, about ${Math.round(100 * lead)} points ahead`;
}

class Player {
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    this.card = page.cards[0];
    this.options = this.card.options;
    this.index = 0;
    this.isPlaying = false;
    this.shownAt = 0; // In the milliseconds of animation frames.
    this.frameRequest = 0;
    /** @type {number | undefined} */
    this.answered = undefined;
    this.isRevealed = false;
    /** @type {Picture[]} */
    this.pictures = [];
    /** @type {Viewing} */
    this.viewing = { dark: 0, selected: -1, layers: { shading: true, hard: false, training: true, test: true, mistakes: false, trails: true, gradients: false } };
    /**
     * Those that have been opened keep their points.
     * @type {Map<Card, LiveCard>}
     */
    this.liveCards = new Map();
    this.playground = page.playground && new Playground(page, this.viewing, page.playground);
    this.preview = new Picture(page);
    this.connectControls();
    this.connectTheme();
    addEventListener("keydown", (event) => this.takeKey(event));
    addEventListener("hashchange", () => (location.hash.includes("=") && this.playground?.openFromAddress(), this.openFromAddress()));
    addEventListener("beforeprint", () => this.fillHandout());
    addEventListener("afterprint", () => this.applyTheme(this.viewing.dark));
    new ResizeObserver(() => this.draw()).observe(document.body);
    this.playground?.openFromAddress();
    this.openFromAddress();
  }

  get reel() { return reelOf(this.card, this.options); }
  get live() { return this.liveCards.get(this.card); }
  get isInPlayground() { return Boolean(this.playground) && this.card === this.page.cards[0]; }
  get slides() { return this.reel?.slides ?? []; }
  get isWaiting() { return Boolean(this.card.question?.isPrediction) && this.answered === undefined; }
  /**
   * A card of one slide has nothing to show before its answer.
   * @returns {Slide | undefined}
   */
  get slide() { return this.isWaiting && this.index + 1 >= this.slides.length ? undefined : this.slides[this.index]; }

  connectControls() {
    const { cards } = this.page;
    byId("contents").append(...cards.map((card, place) => make("option", {}, `${place + 1}. ${card.title}`)));
    byId("contents").hidden = byId("turning").hidden = cards.length < 2;
    byId("card").hidden = cards.length < 2 && !cards[0].title;
    byId("maths-switch").hidden = !cards.some((card) => card.maths);
    byId("contents").onchange = () => this.open(byId("contents").selectedIndex);
    byId("maths").onchange = () => this.showWords();
    byId("back").onclick = () => this.turn(-1);
    byId("next").onclick = () => this.turn(1);
    byId("play").onclick = () => this.togglePlay();
    byId("recording").prepend(this.preview.canvas);
    byId("recording").onclick = () => this.open(1);
    byId("print").onclick = () => print();
    byId("scrubber").oninput = () => this.seek(byId("scrubber").valueAsNumber);
    for (const [layer, name] of Object.entries(LAYERS)) {
      const box = make("input", { type: "checkbox", id: layer, checked: this.viewing.layers[layer] });
      box.onchange = () => {
        this.viewing.layers[layer] = box.checked;
        this.draw();
      };
      byId("layers").append(make("label", {}, box, " " + name));
    }
    byId("figure").onpointermove = byId("figure").onpointerdown = (/** @type {PointerEvent} */ event) => this.hover(event);
    byId("figure").onpointerleave = (/** @type {PointerEvent} */ event) => event.pointerType === "touch" || this.showTip("");
    addEventListener("scroll", () => this.showTip(""));
  }

  connectTheme() {
    const system = matchMedia("screen and (prefers-color-scheme: dark)");
    const choose = (/** @type {boolean} */ isDark) => {
      this.applyTheme((this.viewing.dark = Number(isDark)));
      this.draw();
    };
    system.onchange = () => matchMedia("print").matches || choose(system.matches);
    byId("theme").onclick = () => choose(!this.viewing.dark);
    choose(system.matches);
  }

  /** @param {number} dark */
  applyTheme(dark) {
    const { paper, inks: [ink, faint, accent] } = this.page.themes[dark];
    const { style } = document.documentElement;
    for (const [name, colour] of Object.entries({ paper, ink, faint, accent })) style.setProperty("--" + name, colour);
    style.colorScheme = dark ? "dark" : "light";
  }

  openFromAddress() {
    const place = Number(location.hash.slice(1)) - 1;
    this.open(this.page.cards[place] ? place : 0);
  }

  /** @param {number} by */
  turn(by) {
    const place = this.page.cards.indexOf(this.card) + by;
    if (!this.page.cards[place]) return;
    this.open(place);
    byId("card").focus();
    scrollTo(0, 0);
  }

  /** @param {number} place */
  open(place) {
    const { cards } = this.page;
    this.card = cards[place];
    this.options = [...this.card.options];
    this.answered = undefined;
    this.isRevealed = this.isPlaying = false;
    this.index = this.reel?.start ?? 0;
    this.viewing.selected = -1;
    const { live, needsRows } = this.card;
    if (live && !this.live) this.liveCards.set(this.card, new LiveCard(this.page, this.viewing, this.card, live));
    byId("playground").hidden = byId("lesson").hidden = true;
    byId(this.isInPlayground ? "playground" : "lesson").hidden = false;
    byId("keys").hidden = byId("print").hidden = this.isInPlayground;
    if (this.playground?.isPlaying) this.playground.togglePlay();
    if (cards.length > 1 && !this.isInPlayground) history.replaceState(null, "", `#${place + 1}`);
    else if (/^#\d+$/.test(location.hash)) this.playground?.remember();
    byId("contents").selectedIndex = place;
    byId("place").textContent = `${place + 1} of ${cards.length}`;
    byId("back").disabled = place === 0;
    byId("next").disabled = place + 1 === cards.length;
    byId("show").hidden = !this.reel;
    byId("dials").replaceChildren(...this.card.dials.map((dial, index) => this.dialOf(dial, index)));
    byId("dials").append(...(this.live?.controls() ?? []));
    if (needsRows) byId("dials").append(make("p", { className: "aside" }, "This card is only a picture, since the page was made without the table's rows."));
    this.showWords();
    this.listPoints();
    this.show();
  }

  /** @param {Card["dials"][0]} dial @param {number} index */
  dialOf({ name, options }, index) {
    const list = make("select", {}, ...options.map((option) => make("option", {}, option)));
    list.selectedIndex = this.options[index];
    list.onchange = () => {
      const share = this.index / Math.max(1, this.slides.length - 1);
      this.options[index] = list.selectedIndex;
      this.index = Math.round(share * (this.slides.length - 1));
      this.show();
    };
    return make("label", {}, name, list);
  }

  showWords() {
    const { question } = this.card;
    const box = question && questionBox(question, this.answered, this.isRevealed, (option) => this.answer(option));
    byId("words").replaceChildren(...wordsOf(this.card, box, byId("maths").checked && !this.isWaiting));
  }

  /** @param {number} option */
  answer(option) {
    const wasWaiting = this.isWaiting;
    this.answered = option;
    this.isRevealed = !wasWaiting || this.slides.length < 2;
    this.showWords();
    byId("card").focus({ preventScroll: true });
    if (wasWaiting) this.togglePlay();
  }

  listPoints() {
    const index = this.slides.findIndex((slide) => slide.parts[0]?.stage?.cards);
    const cards = this.slides[index]?.parts[0].stage?.cards ?? [];
    byId("points").hidden = index < 0;
    byId("points").firstChild.textContent = `The points at ${this.slides[index]?.moment}`;
    byId("points").lastChild.replaceChildren(...cards.map((text, point) => make("li", { hidden: !text }, make("button", {
      onclick: () => {
        this.seek(index);
        this.select(point);
        byId("figure").scrollIntoView({ block: "nearest" });
      },
    }, text))));
  }

  /** @param {number} point */
  select(point) {
    byId("points").querySelectorAll("button").forEach((/** @type {HTMLElement} */ card, /** @type {number} */ place) =>
      card.setAttribute("aria-pressed", String(place === point)));
    this.viewing.selected = point;
    this.draw();
  }

  togglePlay() {
    this.isPlaying = !this.isPlaying && !this.isWaiting && this.slides.length > 1;
    if (this.isPlaying && this.index + 1 === this.slides.length) this.index = 0;
    this.shownAt = -Infinity;
    cancelAnimationFrame(this.frameRequest);
    this.show();
    this.frameRequest = requestAnimationFrame((now) => this.advance(now));
  }

  /** @param {number} now */
  advance(now) {
    if (!this.isPlaying) return;
    const glide = ((now - this.shownAt) * (this.reel?.rate ?? 1)) / 1000;
    if (glide < 1) {
      this.draw(glide, true);
    } else {
      this.shownAt = now;
      this.isPlaying = this.index + 1 < this.slides.length;
      this.index += Number(this.isPlaying);
      this.show(Number(!this.isPlaying));
    }
    this.frameRequest = requestAnimationFrame((next) => this.advance(next));
  }

  /** @param {number} index */
  seek(index) {
    this.isPlaying = false;
    if (!this.isWaiting) this.index = Math.max(0, Math.min(this.slides.length - 1, index));
    this.show();
  }

  show(glide = 1) {
    const { slide, slides } = this;
    const parts = slide?.parts ?? [];
    const stages = parts.flatMap((part) => part.stage ?? []);
    byId("finding").ariaLive = this.isPlaying ? "off" : "polite";
    byId("finding").textContent = slide?.finding ?? "Make your prediction first.";
    byId("moment").textContent = this.isWaiting ? "predict first" : slide?.moment;
    byId("play").textContent = this.isPlaying ? "Pause" : "Play";
    byId("timeline").hidden = slides.length < 2;
    byId("play").disabled = byId("scrubber").disabled = this.isWaiting;
    Object.assign(byId("scrubber"), { max: slides.length - 1, value: this.index, ariaValueText: slide?.moment });
    byId("layers").hidden = stages.length === 0;
    byId("mistakes").parentNode.hidden = stages.every((stage) => stage.mistakes === undefined);
    byId("trails").parentNode.hidden = byId("gradients").parentNode.hidden = stages.every((stage) => !stage.moves);
    if (this.pictures.length !== parts.length) this.pictures = parts.map(() => new Picture(this.page));
    const canvases = this.pictures.map((picture, index) => (index === 0 && this.live ? this.live.stage : picture).canvas);
    if (canvases[0] !== byId("figure").firstChild || canvases.length !== byId("figure").childElementCount) byId("figure").replaceChildren(...canvases);
    if (slide) parts.forEach((part, index) => placeCanvas(canvases[index], part, slide, this.page));
    if (slide) this.live?.describe();
    if (this.answered !== undefined && !this.isRevealed && this.index + 1 === slides.length) {
      this.isRevealed = true;
      this.showWords();
    }
    this.showTip("");
    this.draw(glide);
  }

  draw(glide = 1, onlyStages = false) {
    if (this.isInPlayground) this.drawPlayground();
    this.live?.stage.draw();
    const past = this.slides.slice(0, this.index + 1);
    this.pictures.forEach((picture, index) => {
      const size = [picture.canvas.clientWidth, picture.canvas.clientHeight];
      if (size[0] > 0 && (!onlyStages || this.slide?.parts[index].stage))
        picture.draw(past.map((slide) => slide.parts[index]), this.viewing, size, devicePixelRatio, glide);
    });
  }

  /** With the last of the recorded steps beside it. */
  drawPlayground() {
    this.playground?.stage.draw();
    const parts = reelOf(this.page.cards[1], [])?.slides.at(-1)?.parts.slice(-1) ?? [];
    this.preview.draw(parts, this.viewing, [this.preview.canvas.clientWidth, this.preview.canvas.clientHeight], devicePixelRatio);
  }

  /** @param {Stage} stage @param {number} point */
  pointText(stage, point) {
    const ground = /** @type {Ground} */ (this.page.pool[stage.ground]);
    const [across, up, label] = stage.points.slice(3 * point, 3 * point + 3);
    return stage.cards?.[point] ?? `Point ${point + 1}: ${ground.classes[label]}\n${placeText(ground, across, up)}`;
  }

  /** @param {PointerEvent} event */
  hover(event) {
    const { part, pen } = this.pictures.find((picture) => picture.canvas === event.target)?.shown ?? {};
    if (!part?.stage || !pen) return this.showTip("");
    const { stage } = part;
    const ground = /** @type {Ground} */ (this.page.pool[stage.ground]);
    const across = (SPAN * (event.offsetX - pen.area.left)) / pen.area.width;
    const up = SPAN * (1 - (event.offsetY - pen.area.top) / pen.area.height);
    if (Math.min(across, up) < 0 || Math.max(across, up) > SPAN) return this.showTip("");
    const nearest = (/** @type {Marks} */ marks, /** @type {number} */ reach) => {
      let found = -1;
      for (let at = 0; at < marks.length; at += 3) {
        const distance = Math.hypot(pen.x(marks[at]) - event.offsetX, pen.y(marks[at + 1]) - event.offsetY);
        if (distance < reach && marks[at + 2] >= 0) [found, reach] = [at / 3, distance];
      }
      return found;
    };
    const point = nearest(stage.points, pointRadius(stage.points.length / 3) + (event.pointerType === "touch" ? 12 : 3));
    const lines = stage.map === undefined ? [] : [predictionText(this.page.pool[stage.map], ground, across, up)];
    for (const kind of /** @type {const} */ (["test", "training"])) {
      const row = this.viewing.layers[kind] ? nearest(ground[kind], 4) : -1;
      if (row >= 0) lines.push(`A ${kind} row here is ${ground.classes[ground[kind][3 * row + 2]]}`);
    }
    if (event.type === "pointerdown") this.select(point);
    return this.showTip(point >= 0 ? this.pointText(stage, point) : [...lines, placeText(ground, across, up)].join("\n"), event.clientX, event.clientY);
  }

  /** @param {string} text */
  showTip(text, x = 0, y = 0) {
    const tip = Object.assign(byId("tip"), { textContent: text, hidden: !text });
    if (!text) return;
    tip.style.left = `${Math.max(0, Math.min(x + 16, innerWidth - tip.offsetWidth - 20))}px`;
    tip.style.top = `${y + 16 + tip.offsetHeight < innerHeight ? y + 16 : Math.max(0, y - 16 - tip.offsetHeight)}px`;
  }

  /** @param {number} by */
  selectNext(by) {
    const { part, pen } = this.pictures[0]?.shown ?? {};
    const shown = (part?.stage?.points ?? []).flatMap((label, at) => (at % 3 === 2 && label >= 0 ? [(at - 2) / 3] : []));
    if (!part?.stage || !pen || shown.length === 0) return;
    const point = shown[(shown.indexOf(this.viewing.selected) + by + shown.length) % shown.length];
    const { left, top } = this.pictures[0].canvas.getBoundingClientRect();
    this.select(point);
    this.showTip(this.pointText(part.stage, point), left + pen.x(part.stage.points[3 * point]), top + pen.y(part.stage.points[3 * point + 1]));
  }

  /** @param {KeyboardEvent} event */
  takeKey(event) {
    const focused = /** @type {HTMLElement} */ (event.target);
    // A control keeps the keys that work it.
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || focused.matches(event.key === " " ? "button, select, summary, [type=checkbox]" : "select")) return;
    if (this.isInPlayground && event.key === " ") return void (event.preventDefault(), this.playground?.togglePlay());
    if (this.isInPlayground && !event.key.startsWith("Page")) return;
    /** @type {Record<string, () => void>} */
    const actions = {
      " ": () => this.togglePlay(),
      ArrowLeft: () => this.seek(this.index - 1),
      ArrowRight: () => this.seek(this.index + 1),
      Home: () => this.seek(0),
      End: () => this.seek(Infinity),
      n: () => this.selectNext(1),
      N: () => this.selectNext(-1),
      m: () => byId("maths").click(),
      Escape: () => (this.select(-1), this.showTip("")),
      ...(this.page.cards.length > 1 && { PageUp: () => this.turn(-1), PageDown: () => this.turn(1) }),
    };
    if (this.answered === undefined) this.card.question?.options.forEach((_, option) => (actions[option + 1] = () => this.answer(option)));
    if (!actions[event.key]) return;
    event.preventDefault();
    actions[event.key]();
  }

  /** Every card with one picture, and no answers. */
  fillHandout() {
    const [width, height] = [860, 480]; // In the proportions of the style sheet's figure.
    this.applyTheme(0);
    byId("handout").replaceChildren(...this.page.cards.map((card) => {
      const section = make("section", {}, ...wordsOf(card, card.question && questionBox(card.question, undefined, false), byId("maths").checked));
      const reel = reelOf(card, card.options);
      const last = (reel?.slides.length ?? 0) - 1;
      if (!reel || (card.question?.isPrediction && reel.start === last)) return section;
      const past = reel.slides.slice(0, 1 + (card.question?.isPrediction || reel.start > 0 ? reel.start : last));
      const slide = past[past.length - 1];
      const canvases = slide.parts.map((part, index) => {
        const picture = new Picture(this.page);
        const [left, bottom, right, top] = part.place;
        picture.draw(past.map((earlier) => earlier.parts[index]), { ...this.viewing, dark: 0, selected: -1 },
          [(width * (right - left)) / SPAN, (height * (top - bottom)) / SPAN], 2);
        placeCanvas(picture.canvas, part, slide, this.page);
        return picture.canvas;
      });
      const cards = (slide.parts[0]?.stage?.cards ?? []).filter(Boolean).map((text) => make("li", {}, text));
      section.append(make("div", { className: "figure" }, ...canvases),
        make("p", { className: "aside" }, [slide.moment, slide.finding].filter(Boolean).join(" · ")), make("ul", { className: "cards" }, ...cards));
      return section;
    }));
  }
}

async function start() {
  const packed = Uint8Array.from(atob(byId("data").textContent), (sign) => sign.charCodeAt(0));
  const inflater = new (/** @type {any} */ (window).DecompressionStream)("deflate");
  const page = await new Response(new Blob([packed]).stream().pipeThrough(inflater)).json();
  byId("trouble").hidden = true;
  new Player(page);
}

start();
