// The model vote, for two columns and classes. core/nn/architectures/vote/vote.h has the formula, and
// core/distill/vote/vote_optimiser.cpp the update rule. PlaygroundTest holds this file to both.

/**
 * @typedef {[x: number, y: number, label: number]} Row Its cells are standardised.
 * @typedef {{knots: number, first: number, spacing: number}} Grid
 * @typedef {[cells: Float64Array, ofPoints: Float64Array, weights: Float64Array]} Parts
 *          [n, 2]; [n, C + H], the votes and then the masses; and [3 + knots, H], as the engine's columnWeights.
 */

const HEADS = 8;
const PLAIN_VOTE = 2; // In logits.

/**
 * In place.
 * @param {Float64Array} scores
 */
function softmax(scores) {
  let [highest, total] = [-Infinity, 0];
  for (let at = 0; at < scores.length; ++at) highest = Math.max(highest, scores[at]);
  for (let at = 0; at < scores.length; ++at) total += scores[at] = Math.exp(scores[at] - highest);
  for (let at = 0; at < scores.length; ++at) scores[at] /= total;
  return scores;
}

/** @param {ArrayLike<number>} values */
function leaderOf(values, first = 0, count = values.length) {
  let best = 0;
  for (let at = 1; at < count; ++at) if (values[first + at] > values[first + best]) best = at;
  return best;
}

class Vote {
  /** @param {number[]} offsets One for each class. @param {Grid[]} grids @param {Parts} parts */
  constructor(offsets, grids, parts) {
    this.offsets = offsets;
    this.grids = grids;
    this.parts = parts;
    this.classes = offsets.length;
    this.stride = this.classes + HEADS;
  }

  /**
   * Rows that vote as they are, as the engine reads any that were not made for it.
   * @param {Row[]} rows @param {number} classes @param {Grid} grid
   */
  static ofRows(rows, classes, grid = { knots: 2, first: 0, spacing: 1 }) {
    const weights = new Float64Array((3 + 2 * grid.knots) * HEADS).fill(Math.log(3 / Math.SQRT2), 0, 2 * HEADS).fill(Math.LN2, 2 * HEADS, 3 * HEADS);
    const vote = new Vote(Array(classes).fill(0), [grid, grid], [new Float64Array(), new Float64Array(), weights]);
    for (const row of rows) vote.add(row);
    return vote;
  }

  get size() { return this.parts[0].length / 2; }

  /**
   * With the class that it votes for most.
   * @param {number} point @returns {Row}
   */
  pointAt(point) { return [this.parts[0][2 * point], this.parts[0][2 * point + 1], leaderOf(this.parts[1], point * this.stride, this.classes)]; }

  points() { return Array.from({ length: this.size }, (_, point) => this.pointAt(point)); }

  /** @param {Row} row */
  add([x, y, label]) {
    this.parts[0] = Float64Array.of(...this.parts[0], x, y);
    this.parts[1] = Float64Array.of(...this.parts[1], ...new Float64Array(this.stride));
    this.relabel(this.size - 1, label);
  }

  /** @param {number} point */
  remove(point) {
    this.parts[0] = this.parts[0].filter((_, at) => at >> 1 !== point);
    this.parts[1] = this.parts[1].filter((_, at) => Math.floor(at / this.stride) !== point);
  }

  /** @param {number} point @param {number} label */
  relabel(point, label) {
    this.parts[1].fill(0, point * this.stride, point * this.stride + this.classes)[point * this.stride + label] = PLAIN_VOTE;
  }

  /**
   * Where a cell lies among its column's knots: the first weight of the one below, and its share of the way on.
   * @param {number} cell @param {number} column
   */
  locate(cell, column) {
    const { knots, first, spacing } = this.grids[column];
    const place = Math.min(knots - 1, Math.max(0, (cell - first) / spacing));
    const knot = Math.min(Math.floor(place), knots - 2);
    return [(3 + column * this.grids[0].knots + knot) * HEADS, place - knot];
  }

  /** @param {ArrayLike<number>} cells Of one column. @param {number} column @returns {Float64Array} [cells, H] */
  seen(cells, column) {
    const weights = this.parts[2];
    const factors = weights.slice(column * HEADS, (column + 1) * HEADS).map(Math.exp);
    const seen = new Float64Array(cells.length * HEADS);
    for (let at = 0; at < cells.length; ++at) {
      const [below, share] = this.locate(cells[at], column);
      for (let head = 0; head < HEADS; ++head)
        seen[at * HEADS + head] = factors[head] * (cells[at] + (1 - share) * weights[below + head] + share * weights[below + HEADS + head]);
    }
    return seen;
  }

  /** @param {number} column */
  cellsOf(column) { return this.parts[0].filter((_, at) => at % 2 === column); }

  /**
   * Calls `visit` for each row with its probabilities, its attention [H][n] and its heads' tallies [H, C].
   * @param {number[][]} rows
   * @param {(row: number, shares: Float64Array, attention: Float64Array[], tallies: Float64Array) => void} visit
   */
  forward(rows, visit) {
    const { size, classes, stride } = this;
    const ofPoints = this.parts[1];
    const [keysX, keysY] = [0, 1].map((column) => this.seen(this.cellsOf(column), column));
    const [seenX, seenY] = [0, 1].map((column) => this.seen(rows.map((row) => row[column]), column));
    const gains = this.gains();
    const attention = Array.from({ length: HEADS }, () => new Float64Array(size));
    const [tallies, logits] = [new Float64Array(HEADS * classes), new Float64Array(classes)];
    for (let row = 0; row < rows.length; ++row) {
      logits.set(this.offsets);
      for (let head = 0; head < HEADS; ++head) {
        const own = attention[head];
        for (let point = 0; point < size; ++point) {
          const across = seenX[row * HEADS + head] - keysX[point * HEADS + head];
          const up = seenY[row * HEADS + head] - keysY[point * HEADS + head];
          own[point] = ofPoints[point * stride + classes + head] - (across * across + up * up) / 2;
        }
        softmax(own);
        for (let label = 0; label < classes; ++label) {
          let tally = 0;
          for (let point = 0; point < size; ++point) tally += own[point] * ofPoints[point * stride + label];
          logits[label] += gains[head] * (tallies[head * classes + label] = tally);
        }
      }
      visit(row, softmax(logits), attention, tallies);
    }
  }

  gains() { return this.parts[2].slice(2 * HEADS, 3 * HEADS).map((log) => Math.exp(log) / HEADS); }

  /** @param {Row[]} rows */
  accuracy(rows) {
    let right = 0;
    this.forward(rows, (row, shares) => (right += Number(leaderOf(shares) === rows[row][2])));
    return right / rows.length;
  }

  /**
   * The probabilities [ys, xs, C] on a grid. A Gaussian is a product over the columns, so no node needs an exponential
   * for each point.
   * @param {number[]} xs @param {number[]} ys
   */
  onGrid(xs, ys) {
    const { size, classes, stride } = this;
    const ofPoints = this.parts[1];
    const gains = this.gains();
    const logits = new Float64Array(xs.length * ys.length * classes);
    const keys = [0, 1].map((column) => this.seen(this.cellsOf(column), column));
    const seen = [this.seen(xs, 0), this.seen(ys, 1)];
    const votes = new Float64Array(size);
    for (let head = 0; head < HEADS; ++head) {
      const [across, up] = [xs, ys].map((cells, column) => cells.map((_, at) => softmax(new Float64Array(size).map((__, point) =>
        column * ofPoints[point * stride + classes + head] - (seen[column][at * HEADS + head] - keys[column][point * HEADS + head]) ** 2 / 2))));
      const totals = new Float64Array(xs.length);
      for (let y = 0; y < ys.length; ++y) {
        // Probabilities need only the logits' differences from the first class's.
        for (let label = 0; label < classes; ++label) {
          for (let point = 0; point < size; ++point)
            votes[point] = up[y][point] * (label ? ofPoints[point * stride + label] - ofPoints[point * stride] : 1);
          for (let x = 0; x < xs.length; ++x) {
            const own = across[x];
            let sum = 0;
            for (let point = 0; point < size; ++point) sum += own[point] * votes[point];
            if (label) logits[(y * xs.length + x) * classes + label] += (gains[head] * sum) / totals[x];
            else totals[x] = Math.max(sum, Number.MIN_VALUE);
          }
        }
      }
    }
    const shares = new Float64Array(classes);
    for (let at = 0; at < logits.length; at += classes) {
      for (let label = 0; label < classes; ++label) shares[label] = logits[at + label] + this.offsets[label];
      logits.set(softmax(shares), at);
    }
    return logits;
  }

  /**
   * Of the rows' mean log loss.
   * @param {Row[]} rows @returns {Parts}
   */
  gradient(rows) {
    const { size, classes, stride } = this;
    const [, ofPoints, weights] = this.parts;
    const slopes = /** @type {Parts} */ (this.parts.map((part) => new Float64Array(part.length)));
    const cells = [0, 1].map((column) => [this.cellsOf(column), rows.map((row) => row[column])]);
    const seen = cells.map((both, column) => both.map((own) => this.seen(own, column)));
    const ofSeen = seen.map((both) => both.map((own) => new Float64Array(own.length)));
    const gains = this.gains();
    this.forward(rows, (row, errors, attention, tallies) => {
      errors[rows[row][2]] -= 1;
      for (let head = 0; head < HEADS; ++head) {
        const gain = gains[head] / rows.length;
        let mean = 0;
        for (let label = 0; label < classes; ++label) mean += gain * errors[label] * tallies[head * classes + label];
        slopes[2][2 * HEADS + head] += mean;
        for (let point = 0; point < size; ++point) {
          let pull = -mean;
          for (let label = 0; label < classes; ++label) {
            slopes[1][point * stride + label] += gain * errors[label] * attention[head][point];
            pull += gain * errors[label] * ofPoints[point * stride + label];
          }
          pull *= attention[head][point];
          slopes[1][point * stride + classes + head] += pull;
          for (let column = 0; column < 2; ++column) {
            const push = pull * (seen[column][1][row * HEADS + head] - seen[column][0][point * HEADS + head]);
            ofSeen[column][0][point * HEADS + head] += push;
            ofSeen[column][1][row * HEADS + head] -= push;
          }
        }
      }
    });
    cells.forEach((both, column) => both.forEach((own, side) => own.forEach((cell, at) => {
      const [below, share] = this.locate(cell, column);
      const { knots, first, spacing } = this.grids[column];
      const density = cell >= first && cell <= first + (knots - 1) * spacing ? 1 / spacing : 0;
      for (let head = 0; head < HEADS; ++head) {
        const slope = ofSeen[column][side][at * HEADS + head];
        const ofBend = slope * Math.exp(weights[column * HEADS + head]);
        slopes[2][column * HEADS + head] += slope * seen[column][side][at * HEADS + head];
        slopes[2][below + head] += ofBend * (1 - share);
        slopes[2][below + HEADS + head] += ofBend * share;
        if (side === 0) slopes[0][2 * at + column] += ofBend * (1 + density * (weights[below + HEADS + head] - weights[below + head]));
      }
    })));
    return slopes;
  }
}

const BATCH = 128;
const UPDATES_PER_STEP = 20;
const STEPS_PER_CYCLE = 10;

/** Adam on all of a vote, with a rate that falls over each cycle. It learns the labels, with no teacher. */
class Learner {
  /** @param {Vote} vote @param {Row[]} rows In random order. */
  constructor(vote, rows) {
    this.vote = vote;
    this.rows = rows;
    this.updates = 0;
    this.travelled = 0; // The sum of this step's rates.
    this.means = vote.parts.map((part) => new Float64Array(part.length));
    this.squares = this.means.map((part) => part.slice());
    this.ranges = [0, 1].map((column) => [Math.min, Math.max].map((end) => end(...rows.map((row) => row[column]))));
  }

  /**
   * The factor on the rate of one value, and its decay.
   * @param {number} part @param {number} at
   */
  paceOf(part, at) {
    if (part === 1) return at % this.vote.stride < this.vote.classes ? [3, 0.01] : [2, 0];
    return part === 0 || at < 2 * HEADS ? [1, 0] : at < 3 * HEADS ? [0.1, 0] : [0.3, 0.02];
  }

  update() {
    const turn = this.updates % UPDATES_PER_STEP;
    const slopes = this.vote.gradient(Array.from({ length: BATCH }, (_, at) => this.rows[(at * UPDATES_PER_STEP + turn) % this.rows.length]));
    const cycle = (((this.updates + 0.5) / UPDATES_PER_STEP) % STEPS_PER_CYCLE) / STEPS_PER_CYCLE;
    const stride = 0.03 * Math.min(1, 1.5 - 1.4 * cycle) * Math.min(1, ++this.updates / 10);
    const gain = Math.sqrt(1 - 0.99 ** this.updates) / (1 - 0.95 ** this.updates);
    const decaying = turn + 1 === UPDATES_PER_STEP ? this.travelled + stride : 0;
    this.travelled += stride - decaying;
    this.vote.parts.forEach((values, part) => values.forEach((value, at) => {
      const [rate, decay] = this.paceOf(part, at);
      const mean = (this.means[part][at] += 0.05 * (slopes[part][at] - this.means[part][at]));
      const square = (this.squares[part][at] += 0.01 * (slopes[part][at] ** 2 - this.squares[part][at]));
      const moved = (value - (stride * gain * rate * mean) / Math.sqrt(square + 1e-20)) * Math.exp(-decay * rate * decaying);
      // A point that was dragged out of the rows' range may stay where it was put.
      const [least, greatest] = part === 0 ? this.ranges[at % 2] : [-Infinity, Infinity];
      values[at] = Math.min(Math.max(greatest, value), Math.max(Math.min(least, value), moved));
    }));
  }
}
