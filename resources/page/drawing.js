// Draws the slides that widgets/page/slide_packer.cpp has packed. Nothing here predicts anything.
// Places are whole numbers from 0 to SPAN across and up a picture. A Ref is a place in the pool.
"use strict";

/**
 * @typedef {number} Ref
 * @typedef {[role: number, label: number, twentieths: number]} Ink
 * @typedef {[left: number, bottom: number, right: number, top: number]} Place
 * @typedef {number[]} Marks Across, up and the label of each in turn. A label of -1 is left out.
 * @typedef {number[]} Path Steps across and up, from the origin.
 * @typedef {{label: string, ticks: [number, string][], ends?: [number, number]}} Axis
 * @typedef {{axes: Axis[], classes: string[], colours: string[][], title: string, areBands: boolean, isExact: boolean,
 *            training: Marks, test: Marks, aspect?: number}} Ground `aspect` is its width to its height, if it is drawn to scale.
 * @typedef {{place: Place, boundary: Path[], curves: number[][], side?: number, winners: number[], margins: string}} ClassMap
 * @typedef {{lines: [number, number, number, number, Ink, number, boolean][], dots: [number, number, Ink, number][],
 *            boxes: [Place, Ink, boolean, string][]}} Sketch
 * @typedef {{ground: Ref, caption: string, note: string, points: Marks, sketch: Ref, map?: Ref, mistakes?: Ref,
 *            pushes?: number[], cards?: string[], isNumbered: boolean, moves: boolean, showsPushes: boolean}} Stage
 * @typedef {{name: string, ink: Ink, style: "line" | "dots" | "bars", width: number, path: Path}} Series
 * @typedef {{axes: Axis[], zero: number, series: Ref[]}} Chart
 * @typedef {{place: Place, stage?: Stage, diagram?: Ref, chart?: Chart}} Part
 * @typedef {{moment: string, finding: string, parts: Part[]}} Slide
 * @typedef {{paper: string, inks: string[]}} Theme
 * @typedef {{pool: any[], themes: Theme[], shapes: string[], classColours: string[][]}} Stock
 * @typedef {{dark: number, layers: Record<string, boolean>, selected: number}} Viewing
 */

const SPAN = 2000;
const MARGIN_LEVELS = 50;
const FIRST_MARGIN_SIGN = 40;
const LINE = 18; // Of text, in pixels.

/** @param {Path} path @returns {number[][]} */
function cornersOf(path) {
  const corners = [];
  for (let index = 0, x = 0, y = 0; index < path.length; index += 2)
    corners.push([(x += path[index]), (y += path[index + 1])]);
  return corners;
}

/** @param {ClassMap} map @returns {Uint8Array} Each node's class, from the top row down. */
function winnersOf(map) {
  const winners = new Uint8Array(map.margins.length);
  for (let run = 0, node = 0; run < map.winners.length; run += 2)
    winners.fill(map.winners[run], node, (node += map.winners[run + 1]));
  return winners;
}

/** Draws on one canvas, in CSS pixels. */
class Pen {
  /** @param {HTMLCanvasElement} canvas @param {number[]} size @param {number} density @param {Stock} stock @param {Viewing} viewing */
  constructor(canvas, [width, height], density, stock, viewing) {
    const pixels = [width, height].map((length) => Math.max(1, Math.round(length * density)));
    if (canvas.width !== pixels[0] || canvas.height !== pixels[1]) [canvas.width, canvas.height] = pixels;
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.context.setTransform(density, 0, 0, density, 0, 0);
    this.context.textBaseline = "middle";
    this.context.lineJoin = "round";
    this.width = width;
    this.height = height;
    this.stock = stock;
    this.viewing = viewing;
    this.paper = stock.themes[viewing.dark].paper;
    const { inks } = stock.themes[viewing.dark];
    this.ink = inks[0];
    this.faint = inks[1];
    this.accent = inks[2];
    this.colours = stock.classColours[viewing.dark];
    this.shapes = stock.shapes.map((shape) => new Path2D(shape + "Z"));
    this.margin = 8; // What the upright axis needs.
    this.area = { left: 8, top: 8, width: width - 16, height: height - 16 };
  }

  /**
   * On a cleared canvas, with a stage's frame and colours.
   * @param {HTMLCanvasElement} canvas @param {number[]} size @param {number} density @param {Stock} stock @param {Viewing} viewing @param {Ground} [ground]
   */
  static onGround(canvas, size, density, stock, viewing, ground) {
    const pen = new Pen(canvas, size, density, stock, viewing);
    pen.context.clearRect(0, 0, size[0], size[1]);
    if (!ground) return pen;
    pen.frame(ground.axes, 2);
    const { area } = pen;
    const width = Math.min(area.width, area.height * (ground.aspect ?? Infinity));
    pen.area = { ...area, left: area.left + (area.width - width) / 2, width, height: Math.min(area.height, width / (ground.aspect ?? 0)) };
    pen.colours = ground.colours[viewing.dark];
    if (ground.areBands) pen.shapes = pen.shapes.slice(0, 1);
    return pen;
  }

  /** @param {number} across */
  x(across) { return this.area.left + (across * this.area.width) / SPAN; }
  /** @param {number} up */
  y(up) { return this.area.top + (1 - up / SPAN) * this.area.height; }

  /** @param {Ink} ink */
  colourOf([role, label, twentieths]) {
    const colour = [this.ink, this.faint, this.accent, this.colours[label % this.colours.length]][role];
    return colour + Math.round(12.75 * twentieths).toString(16).padStart(2, "0");
  }

  /** @param {string} text */
  measure(text, size = 13) {
    this.context.font = `${size}px system-ui, sans-serif`;
    return this.context.measureText(text).width;
  }

  /**
   * It shrinks to fit `room`.
   * @param {string} text @param {number} x @param {number} y @param {CanvasTextAlign} align
   */
  text(text, x, y, align, colour = this.ink, room = this.width, size = 13) {
    const width = this.measure(text, size);
    if (width > room) this.measure(text, Math.max(7, (size * room) / width));
    this.context.textAlign = align;
    this.context.fillStyle = colour;
    this.context.fillText(text, x, y, Math.max(1, room));
  }

  /** @param {number[][]} corners In pixels. @param {string} colour @param {number} width */
  line(corners, colour, width) {
    this.context.beginPath();
    for (const [x, y] of corners) this.context.lineTo(x, y);
    this.context.strokeStyle = colour;
    this.context.lineWidth = width;
    if (width > 0) this.context.stroke();
  }

  /** @param {number[][]} corners */
  inPixels(corners) { return corners.map(([across, up]) => [this.x(across), this.y(up)]); }

  /** @param {number[][]} ends In pixels. @param {string} colour @param {number} width */
  arrow([from, to], colour, width) {
    const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
    const head = Math.min(5 + 2 * width, Math.hypot(to[0] - from[0], to[1] - from[1]));
    const back = (/** @type {number} */ turn) => [to[0] - head * Math.cos(angle + turn), to[1] - head * Math.sin(angle + turn)];
    this.line([from, back(0)], colour, width);
    this.line([to, back(0.45), back(-0.45)], colour, 0);
    this.context.fillStyle = colour;
    this.context.fill();
  }

  /** @param {number} x @param {number} y @param {number} radius @param {string} colour */
  ring(x, y, radius, colour, width = 1.6) {
    this.context.beginPath();
    this.context.arc(x, y, radius, 0, 2 * Math.PI);
    this.context.strokeStyle = colour;
    this.context.lineWidth = width;
    this.context.stroke();
  }

  /** @param {number} x @param {number} y @param {number} label @param {"training" | "test" | "point"} kind @param {number} radius */
  mark(x, y, label, kind, radius) {
    const context = this.context;
    const shape = this.shapes[(label + Math.floor(label / this.shapes.length)) % this.shapes.length];
    const rim = (/** @type {string} */ colour, /** @type {number} */ width) => {
      context.strokeStyle = colour;
      context.lineWidth = width;
      context.stroke(shape);
    };
    context.save();
    context.transform(radius / 100, 0, 0, radius / 100, x, y);
    if (kind === "point") rim("#000a", 58);
    context.fillStyle = this.colours[label % this.colours.length] + (kind === "training" ? "8c" : "");
    context.fill(shape);
    if (kind !== "training") rim(kind === "point" ? "#fff" : "#000", 30);
    context.restore();
  }

  /**
   * Above `y`.
   * @param {number} point @param {number} x @param {number} y
   */
  number(point, x, y) {
    this.context.fillStyle = this.paper;
    this.context.fillRect(x - 9, y - 16, 18, 14);
    this.text(String(point + 1), x, y - 8, "center");
  }

  /** @param {() => void} draw */
  clipped(draw) {
    this.context.save();
    this.context.beginPath();
    this.context.rect(this.area.left, this.area.top, this.area.width, this.area.height);
    this.context.clip();
    draw();
    this.context.restore();
  }

  /**
   * Makes room for the axes, and for some lines of text above.
   * @param {Axis[]} axes @param {number} lines
   */
  frame(axes, lines) {
    const left = 30 + Math.min(90, Math.max(16, ...axes[1].ticks.map(([, text]) => this.measure(text, 12))));
    this.margin = left;
    this.area = { left, top: 6 + LINE * lines, width: this.width - left - 14, height: this.height - 50 - LINE * lines };
  }

  /** @param {Axis[]} axes */
  axes([across, up]) {
    const { left, top, width, height } = this.area;
    this.line([[left, top], [left, top + height], [left + width, top + height]], this.faint, 1);
    const stride = Math.ceil((16 * across.ticks.length) / width);
    across.ticks.forEach(([place, text], index) => {
      this.line([[this.x(place), top + height], [this.x(place), top + height + 4]], this.faint, 1);
      if (index % stride === 0)
        this.text(text, this.x(place), top + height + 13, "center", this.faint, (stride * width) / across.ticks.length - 3, 12);
    });
    for (const [place, text] of up.ticks) {
      this.line([[left - 4, this.y(place)], [left, this.y(place)]], this.faint, 1);
      this.text(text, left - 7, this.y(place), "right", this.faint, 90, Math.min(12, height / up.ticks.length));
    }
    this.text(across.label, left + width / 2, top + height + 32, "center", this.ink, width);
    this.context.save();
    this.context.translate(left - this.margin + 10, top + height / 2);
    this.context.rotate(-Math.PI / 2);
    this.text(up.label, 0, 0, "center", this.ink, height);
    this.context.restore();
  }

  /**
   * In the line above the area.
   * @param {[string, ((x: number, y: number) => void)?][]} entries
   */
  legend(entries) {
    let x = this.area.left;
    const y = this.area.top - LINE / 2 - 2;
    for (const [index, [name, drawSign]] of entries.entries()) {
      const width = Math.min(140, this.measure(name)) + (drawSign ? 18 : 0);
      if (x + width > this.width - (index + 1 < entries.length ? 60 : 0)) {
        this.text(`+${entries.length - index} more`, x, y, "left", this.faint);
        return;
      }
      drawSign?.(x + 7, y);
      this.text(name, x + (drawSign ? 18 : 0), y, "left", this.ink, 140);
      x += width + 10;
    }
  }

  /** @param {Sketch} sketch */
  sketch({ lines, boxes, dots }) {
    const context = this.context;
    for (const [x, y, across, up, ink, tenths, isArrow] of lines)
      this[isArrow ? "arrow" : "line"](this.inPixels([[x, y], [x + across, y + up]]), this.colourOf(ink), tenths / 10);
    for (const [[left, bottom, right, top], ink, isFramed, text] of boxes) {
      const [x, y, width, height] = [this.x(left), this.y(top), this.x(right) - this.x(left), this.y(bottom) - this.y(top)];
      for (context.fillStyle of isFramed ? [this.paper, this.colourOf(ink)] : [this.colourOf(ink)]) context.fillRect(x, y, width, height);
      if (isFramed && width > 6)
        this.line([[x, y], [x + width, y], [x + width, y + height], [x, y + height], [x, y]], this.faint, 1);
      this.text(text, x + width / 2, y + height / 2, "center", this.ink, width - 4, Math.min(14, 0.85 * height));
    }
    for (const [x, y, ink, radius] of dots) {
      if (ink[0] === 3) this.mark(this.x(x), this.y(y), ink[1], "point", radius);
      else this.ring(this.x(x), this.y(y), radius, this.colourOf(ink));
    }
  }

  /** @param {Chart} chart */
  chart({ axes, zero, series }) {
    const all = series.map((ref) => /** @type {Series} */ (this.stock.pool[ref]));
    const dash = (/** @type {Ink} */ ink) => this.context.setLineDash(ink[0] === 1 && ink[2] === 20 ? [2, 3] : []);
    this.frame(axes, 1);
    this.axes(axes);
    this.legend(all.filter(({ name }) => name).map(({ name, ink }) => [name, (x, y) => {
      dash(ink);
      this.line([[x - 7, y], [x + 7, y]], this.colourOf(ink), 2);
    }]));
    this.clipped(() => all.forEach(({ ink, style, width, path }) => {
      const corners = this.inPixels(cornersOf(path));
      const colour = (this.context.fillStyle = this.colourOf(ink));
      const thickness = (width * this.area.width) / SPAN;
      const radius = corners.length > 20 ? 0.8 : 2;
      dash(style === "line" && corners.length > 1 ? ink : [0, 0, 0]);
      if (style === "bars") corners.forEach(([x, y]) => this.context.fillRect(x - thickness / 2, y, thickness, this.y(zero) - y));
      else if (style === "line" && corners.length > 1) this.line(corners, colour, ink[2] < 20 ? 1 : 2);
      else corners.forEach(([x, y]) => this.ring(x, y, radius, colour, 2 * radius));
    }));
    this.context.setLineDash([]);
  }
}

/** One part of a slide on a canvas. What stays the same from frame to frame is drawn once, and copied. */
class Picture {
  /** @param {Stock} stock */
  constructor(stock) {
    this.stock = stock;
    this.canvas = document.createElement("canvas");
    this.canvas.setAttribute("role", "img");
    /** @type {Record<string, {key: string, canvas: HTMLCanvasElement}>} */
    this.sheets = {};
    /** @type {{part: Part, pen: Pen} | undefined} */
    this.shown = undefined;
  }

  /**
   * @param {Part[]} parts This part of every slide so far. The last is drawn, and the others give its trails.
   * @param {Viewing} viewing @param {number[]} size @param {number} density
   * @param {number} glide How far the points have come from the slide before.
   */
  draw(parts, viewing, size, density, glide = 1) {
    const part = parts[parts.length - 1];
    const { stage, chart, diagram } = part;
    const pool = this.stock.pool;
    const penOn = (/** @type {HTMLCanvasElement} */ canvas) => Pen.onGround(canvas, size, density, this.stock, viewing, stage && pool[stage.ground]);
    const sheet = (/** @type {string} */ name, /** @type {unknown} */ subject, /** @type {(pen: Pen) => void} */ paint) => {
      const key = JSON.stringify([subject, size, density, viewing.dark, viewing.layers]);
      const kept = (this.sheets[name] ??= { key: "", canvas: document.createElement("canvas") });
      if (kept.key !== key) paint(penOn(kept.canvas));
      kept.key = key;
      return kept.canvas;
    };
    const pen = penOn(this.canvas);
    this.shown = { part, pen };
    if (!stage) {
      const whole = sheet("whole", part, (own) => (chart ? own.chart(chart) : own.sketch(pool[diagram ?? 0])));
      pen.context.drawImage(whole, 0, 0, size[0], size[1]);
      return;
    }
    const rows = sheet("rows", stage.ground, (own) => drawGround(own, pool[stage.ground]));
    const backdrop = sheet("backdrop", [stage.ground, stage.map, stage.sketch, stage.mistakes, stage.caption, stage.note],
      (own) => drawBackdrop(own, stage, rows));
    pen.context.drawImage(backdrop, 0, 0, size[0], size[1]);
    const past = parts.map((earlier) => earlier?.stage?.points ?? []).filter((marks) => marks.length === stage.points.length);
    pen.clipped(() => drawPoints(pen, stage, past, glide));
  }
}

/** @param {Pen} pen @param {Ground} ground */
function drawGround(pen, ground) {
  pen.axes(ground.axes);
  pen.legend([
    ...(ground.title ? [/** @type {[string]} */ ([ground.title])] : []),
    ...ground.classes.map((name, label) => /** @type {[string, (x: number, y: number) => void]} */ ([name, (x, y) => pen.mark(x, y, label, "point", 5)])),
  ]);
  pen.clipped(() => {
    for (const kind of /** @type {const} */ (["training", "test"])) {
      const marks = pen.viewing.layers[kind] ? ground[kind] : [];
      for (let at = 0; at < marks.length; at += 3)
        pen.mark(pen.x(marks[at]), pen.y(marks[at + 1]), marks[at + 2], kind, kind === "test" ? 2.9 : 2.1);
    }
  });
}

/** @param {Pen} pen @param {ClassMap} map @param {number} side */
function drawShading(pen, map, side) {
  const image = new ImageData(side, side);
  const channels = pen.colours.map((colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16)));
  winnersOf(map).forEach((label, node) => {
    const strength = pen.viewing.layers.hard ? 1 : (map.margins.charCodeAt(node) - FIRST_MARGIN_SIGN) / MARGIN_LEVELS;
    for (let channel = 0; channel < 3; ++channel) image.data[4 * node + channel] = channels[label][channel];
    image.data[4 * node + 3] = 92 * strength;
  });
  const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  const [left, bottom, right, top] = map.place;
  // The outer nodes lie on the edges, so half of each outer pixel is beyond them.
  pen.context.drawImage(canvas, 0.5, 0.5, side - 1, side - 1, pen.x(left), pen.y(top), pen.x(right) - pen.x(left), pen.y(bottom) - pen.y(top));
}

/** @param {Pen} pen @param {Stage} stage @param {HTMLCanvasElement} rows */
function drawBackdrop(pen, stage, rows) {
  const { pool } = pen.stock;
  const ground = /** @type {Ground} */ (pool[stage.ground]);
  const map = /** @type {ClassMap | undefined} */ (pen.viewing.layers.shading && stage.map !== undefined ? pool[stage.map] : undefined);
  const [curve, lower, upper] = (map?.curves ?? []).map((heights) => {
    const [left, , right] = map?.place ?? [0, 0, SPAN];
    return pen.inPixels(heights.map((up, node) => [left + ((right - left) * node) / (heights.length - 1), up]));
  });
  pen.clipped(() => {
    if (map?.side) drawShading(pen, map, map.side);
    if (!upper) return;
    pen.line([...lower, ...upper.reverse()], pen.accent, 0);
    pen.context.fillStyle = pen.accent + (pen.viewing.dark ? "59" : "33");
    pen.context.fill();
  });
  pen.context.drawImage(rows, 0, 0, pen.width, pen.height);
  pen.clipped(() => {
    for (const row of pen.viewing.layers.mistakes && stage.mistakes !== undefined ? pool[stage.mistakes] : []) {
      const [x, y] = [pen.x(ground.test[3 * row]), pen.y(ground.test[3 * row + 1])];
      for (const slant of [5, -5]) pen.line([[x - 5, y - slant], [x + 5, y + slant]], pen.ink, 1.5);
    }
    for (const path of map?.boundary ?? []) pen.line(pen.inPixels(cornersOf(path)), pen.ink, ground.areBands ? 0.9 : 1.8);
    if (curve) pen.line(curve, pen.ink, 2.4);
    pen.sketch(pool[stage.sketch]);
  });
  const { left, top, width, height } = pen.area;
  pen.text(stage.caption, left, top - 1.5 * LINE - 2, "left", pen.ink, width);
  pen.context.fillStyle = pen.paper;
  if (stage.note) pen.context.fillRect(left + 1, top + height - LINE, Math.min(width, pen.measure(stage.note) + 8), LINE - 1);
  pen.text(stage.note, left + 4, top + height - LINE / 2, "left", pen.faint, width - 8);
}

/** @param {number} count */
function pointRadius(count) {
  return count <= 50 ? 7.5 : count <= 120 ? 6 : count <= 300 ? 5 : 3.5;
}

/** @param {Pen} pen @param {Stage} stage @param {Marks[]} past With the stage's own last. @param {number} glide */
function drawPoints(pen, stage, past, glide) {
  const { layers, selected } = pen.viewing;
  const count = stage.points.length / 3;
  const radius = pointRadius(count) * Math.min(1, 0.4 + pen.area.width / 700);
  const before = past[stage.moves ? Math.max(0, past.length - 2) : past.length - 1];
  const pixelOf = (/** @type {Marks} */ marks, /** @type {number} */ point) => [pen.x(marks[3 * point]), pen.y(marks[3 * point + 1])];
  // Points come class by class. In that order, the last class would be painted over the rest.
  const order = [...Array(count).keys()].filter((point) => stage.points[3 * point + 2] >= 0).sort((a, b) => (a % 7) - (b % 7));
  const places = order.map((point) => {
    const [from, to] = [before[3 * point + 2] < 0 ? stage.points : before, stage.points].map((marks) => pixelOf(marks, point));
    return to.map((end, axis) => end + (1 - glide) * (from[axis] - end));
  });
  order.forEach((point, index) => {
    const [x, y] = places[index];
    if (layers.trails && stage.moves && count <= 100) {
      const earlier = past.slice(0, -1).filter((marks) => marks[3 * point + 2] >= 0).map((marks) => pixelOf(marks, point));
      pen.line([...earlier, [x, y]], pen.colours[stage.points[3 * point + 2]], 1.6);
    }
    if (stage.pushes && (layers.gradients || stage.showsPushes)) {
      const [across, up] = stage.pushes.slice(2 * point, 2 * point + 2);
      const angle = Math.atan2(-up * pen.area.height, across * pen.area.width);
      const length = radius * (2 + 0.0045 * Math.hypot(across, up));
      if (across || up) pen.arrow([[x, y], [x + length * Math.cos(angle), y + length * Math.sin(angle)]], pen.ink, 1.4);
    }
  });
  order.forEach((point, index) => pen.mark(places[index][0], places[index][1], stage.points[3 * point + 2], "point", radius));
  order.forEach((point, index) => {
    const [x, y] = places[index];
    if (point === selected) pen.ring(x, y, radius + 7, pen.accent, 3);
    if (stage.isNumbered) pen.number(point, x, y - radius);
  });
}
