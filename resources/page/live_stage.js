// A stage on which vote answers at once: its points can be dragged, added and removed, by pointer or by key.

/**
 * @typedef {[left: number, right: number, bottom: number, top: number]} Region
 * @typedef {{ground: Ground, region: Region, training: Row[], test: Row[]}} Field The rows, and how they are drawn.
 */

const MAP_WORK = 200_000; // Nodes × points × classes, which take a few milliseconds.

/** @param {Region} region @param {number[]} place @returns {number[]} From 0 to SPAN. */
function onSpan([left, right, bottom, top], [x, y]) {
  return [(SPAN * (x - left)) / (right - left), (SPAN * (y - bottom)) / (top - bottom)];
}

/**
 * Shades the likeliest class by its lead, and draws the boundary by marching squares.
 * @param {Pen} pen @param {Vote} vote @param {Region} region @param {HTMLCanvasElement} sheet
 */
function drawVoteMap(pen, vote, [left, right, bottom, top], sheet) {
  const { classes } = vote;
  const side = Math.max(32, Math.min(80, Math.round(Math.sqrt(MAP_WORK / vote.size / classes))));
  const along = (/** @type {number} */ from, /** @type {number} */ to) => Array.from({ length: side }, (_, at) => from + ((to - from) * at) / (side - 1));
  const shares = vote.onGrid(along(left, right), along(top, bottom));
  const winners = new Uint8Array(side * side).map((_, node) => leaderOf(shares, node * classes, classes));
  const leadOf = (/** @type {number} */ node, /** @type {number} */ label, /** @type {number} */ other) => shares[node * classes + label] - shares[node * classes + other];
  const image = new ImageData(side, side);
  const channels = pen.colours.map((colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16)));
  winners.forEach((winner, node) => {
    let lead = 1;
    for (let other = 0; other < classes; ++other) if (other !== winner) lead = Math.min(lead, leadOf(node, winner, other));
    for (let channel = 0; channel < 3; ++channel) image.data[4 * node + channel] = channels[winner][channel];
    image.data[4 * node + 3] = 92 * lead;
  });
  Object.assign(sheet, { width: side, height: side }).getContext("2d")?.putImageData(image, 0, 0);
  const { context, area } = pen;
  context.drawImage(sheet, 0.5, 0.5, side - 1, side - 1, area.left, area.top, area.width, area.height);

  context.beginPath();
  for (let node = 0; node + side + 1 < winners.length; ++node) {
    const own = winners[node];
    if ((node + 1) % side === 0 || (winners[node + 1] === own && winners[node + side] === own && winners[node + side + 1] === own)) continue;
    const corners = [node, node + 1, node + side + 1, node + side];
    const crossings = corners.flatMap((from, at) => {
      const to = corners[(at + 1) % 4];
      if (winners[from] === winners[to]) return [];
      const before = leadOf(from, winners[from], winners[to]);
      const share = before / (before + leadOf(to, winners[to], winners[from]));
      const [x, y] = [(from % side) + share * ((to % side) - (from % side)), Math.floor(from / side) + share * (Math.floor(to / side) - Math.floor(from / side))];
      return [[area.left + (x * area.width) / (side - 1), area.top + (y * area.height) / (side - 1)]];
    });
    crossings.forEach(([x, y], at) => (at === 0 || (at === 2 && crossings.length === 4) ? context.moveTo(x, y) : context.lineTo(x, y)));
  }
  Object.assign(context, { strokeStyle: pen.ink, lineWidth: 1.8, lineCap: "round" }).stroke();
}

class LiveStage {
  /**
   * @param {Stock} stock @param {Viewing} viewing @param {Field} field @param {Vote} vote
   * @param {(isAtRest: boolean) => void} changed Hears of each change by hand.
   */
  constructor(stock, viewing, field, vote, changed) {
    this.stock = stock;
    this.viewing = viewing;
    this.field = field;
    this.vote = vote;
    this.changed = changed;
    this.mostPoints = 64;
    this.selected = -1;
    this.isDragging = false;
    this.caption = "";
    /**
     * If there is one, it moves in place of the points.
     * @type {number[] | undefined}
     */
    this.query = undefined;
    /**
     * If there is one, it gets the pointer's places instead.
     * @type {((place: number[]) => void) | undefined}
     */
    this.brush = undefined;
    /**
     * Where each point has been.
     * @type {number[][][]}
     */
    this.trails = [];
    /** @type {Pen | undefined} */
    this.pen = undefined;
    this.frameRequest = 0;
    this.rows = { key: "", ground: field.ground, canvas: document.createElement("canvas") };
    this.sheet = document.createElement("canvas");
    this.canvas = make("canvas", { className: "stage live", tabIndex: 0, role: "application" });
    this.canvas.onpointerdown = (event) => this.press(event);
    this.canvas.onpointermove = (event) => this.isDragging && this.moveTo(this.placeOf(event), false);
    this.canvas.onpointerup = this.canvas.onpointercancel = () => {
      this.isDragging = false;
      this.noteChange(true);
    };
    this.canvas.oncontextmenu = (event) => {
      event.preventDefault();
      if (/** @type {PointerEvent} */ (event).pointerType === "touch" || this.query || this.brush) return;
      this.selected = this.pointUnder(event);
      this.remove();
    };
    this.canvas.onkeydown = (event) => this.takeKey(event);
    new ResizeObserver(() => this.redraw()).observe(this.canvas);
  }

  /** For whoever has neither keys nor a right button. */
  buttons() {
    return [make("button", { type: "button", onclick: () => this.relabel() }, "Change its class"), make("button", { type: "button", onclick: () => this.remove() }, "Remove it")];
  }

  /** @param {MouseEvent} event */
  placeOf(event) {
    const { left, top, width, height } = this.pen?.area ?? { left: 0, top: 0, width: 1, height: 1 };
    const { region } = this.field;
    return [region[0] + ((event.offsetX - left) / width) * (region[1] - region[0]), region[3] - ((event.offsetY - top) / height) * (region[3] - region[2])];
  }

  /** @param {number[]} place */
  pixelOf(place) { return this.pen?.inPixels([onSpan(this.field.region, place)])[0] ?? [0, 0]; }

  /** @param {number[]} place */
  inside([x, y]) {
    const [left, right, bottom, top] = this.field.region;
    return [Math.min(right, Math.max(left, x)), Math.min(top, Math.max(bottom, y))];
  }

  /** @param {MouseEvent} event */
  pointUnder(event) {
    const gaps = this.vote.points().map((point) => this.pixelOf(point)).map(([x, y]) => Math.hypot(x - event.offsetX, y - event.offsetY));
    const nearest = gaps.indexOf(Math.min(...gaps));
    return gaps[nearest] < (/** @type {PointerEvent} */ (event).pointerType === "touch" ? 22 : 13) ? nearest : -1;
  }

  /** @param {PointerEvent} event */
  press(event) {
    const place = this.placeOf(event);
    if (event.button !== 0) return;
    this.selected = this.query || this.brush ? -1 : this.pointUnder(event);
    if (this.selected < 0 && String(this.inside(place)) !== String(place)) return;
    this.canvas.setPointerCapture(event.pointerId);
    this.isDragging = true;
    if (this.query || this.brush) this.moveTo(place, false);
    else if (this.selected < 0) this.add(place);
    this.redraw();
  }

  /** @param {number[]} place @param {boolean} isAtRest */
  moveTo(place, isAtRest) {
    if (this.brush) this.brush(this.inside(place));
    else if (this.query) this.query = this.inside(place);
    else if (this.selected >= 0) this.vote.parts[0].set(this.inside(place), 2 * this.selected);
    this.noteChange(isAtRest);
  }

  /**
   * It takes the class of the nearest row.
   * @param {number[]} place
   */
  add([x, y]) {
    const rows = this.field.training;
    if (this.vote.size >= this.mostPoints || rows.length === 0) return;
    this.vote.add([x, y, rows[leaderOf(rows.map((row) => -Math.hypot(row[0] - x, row[1] - y)))][2]]);
    this.selected = this.vote.size - 1;
    this.noteChange(true);
  }

  remove() {
    if (this.selected < 0) return;
    this.vote.remove(this.selected);
    this.selected = -1;
    this.noteChange(true);
  }

  relabel() {
    if (this.selected < 0) return;
    this.vote.relabel(this.selected, (this.vote.pointAt(this.selected)[2] + 1) % this.vote.classes);
    this.noteChange(true);
  }

  /** @param {boolean} isAtRest */
  noteChange(isAtRest) {
    this.changed(isAtRest);
    this.redraw();
  }

  /** @param {KeyboardEvent} event */
  takeKey(event) {
    const [left, right, bottom, top] = this.field.region;
    const from = this.query ?? (this.selected >= 0 ? this.vote.pointAt(this.selected) : undefined);
    const nudge = (/** @type {number} */ across, /** @type {number} */ up) => () =>
      from && this.moveTo([from[0] + (across * (right - left)) / 50, from[1] + (up * (top - bottom)) / 50], true);
    /** @type {Record<string, () => void>} */
    const actions = {
      ArrowLeft: nudge(-1, 0), ArrowRight: nudge(1, 0), ArrowDown: nudge(0, -1), ArrowUp: nudge(0, 1),
      ...(!this.query && {
        a: () => this.add([(left + right) / 2, (bottom + top) / 2]),
        n: () => ((this.selected = this.vote.size > 0 ? (this.selected + 1) % this.vote.size : -1), this.redraw()),
        l: () => this.relabel(),
        Delete: () => this.remove(),
        Backspace: () => this.remove(),
      }),
    };
    const action = actions[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }

  /** Each point's share of the say at the query, and the probabilities there. */
  ballot() {
    const found = { weights: Array(this.vote.size).fill(0), shares: [0] };
    this.vote.forward(this.query ? [this.query] : [], (_, shares, attention) => {
      for (const head of attention) head.forEach((weight, point) => (found.weights[point] += weight / HEADS));
      found.shares = [...shares];
    });
    return found;
  }

  /** In the next frame. */
  redraw() {
    this.frameRequest ||= requestAnimationFrame(() => this.draw());
  }

  draw() {
    cancelAnimationFrame(this.frameRequest);
    this.frameRequest = 0;
    const size = [this.canvas.clientWidth, this.canvas.clientHeight];
    if (size[0] === 0) return;
    const { ground, region } = this.field;
    const penOn = (/** @type {HTMLCanvasElement} */ canvas) => Pen.onGround(canvas, size, Math.min(2, devicePixelRatio), this.stock, this.viewing, ground);
    const key = JSON.stringify([size, this.viewing.dark, this.viewing.layers]);
    if (this.rows.key !== key || this.rows.ground !== ground) drawGround(penOn(this.rows.canvas), ground);
    Object.assign(this.rows, { key, ground });
    const pen = (this.pen = penOn(this.canvas));
    const points = this.vote.points();
    if (this.viewing.layers.shading && new Set(points.map((point) => point[2])).size > 1) drawVoteMap(pen, this.vote, region, this.sheet);
    pen.context.drawImage(this.rows.canvas, 0, 0, size[0], size[1]);
    pen.text(this.caption, pen.area.left, pen.area.top - 1.5 * LINE - 2, "left", pen.ink, pen.area.width);
    this.canvas.ariaLabel = `${this.caption}. ${this.query ? "The arrows move the query." : "A adds a point, N selects the next, the arrows move it, L changes its class and Delete removes it."}`;
    const pixels = points.map((point) => this.pixelOf(point));
    pen.clipped(() => this.trails.forEach((trail, point) => pen.line(trail.map((place) => this.pixelOf(place)), pen.colours[points[point][2]], 1.4)));
    const [x, y] = this.pixelOf(this.query ?? [0, 0]);
    if (this.query) this.ballot().weights.forEach((weight, point) => pen.line([[x, y], pixels[point]], pen.accent + "d9", Math.min(12, 30 * weight)));
    pixels.forEach((pixel, point) => {
      pen.mark(pixel[0], pixel[1], points[point][2], "point", pointRadius(points.length));
      if (point === this.selected) pen.ring(pixel[0], pixel[1], 14, pen.accent, 3);
      if (this.query) pen.number(point, pixel[0], pixel[1] - 8);
    });
    for (const radius of this.query ? [9, 3] : []) pen.ring(x, y, radius, pen.ink);
  }
}
