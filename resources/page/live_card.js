// The cards of a lesson that work in the page: a challenge, and the weighted vote at a query.

/**
 * @typedef {{ground: Ref, region: Region, training: Row[], test: Row[], points: Row[], query?: number[],
 *            mostPoints: number, goal: number | null, bar: number}} Live `bar` is the goal, or the optimiser's accuracy.
 */

class LiveCard {
  /** @param {Page} page @param {Viewing} viewing @param {Card} card @param {Live} live */
  constructor(page, viewing, card, live) {
    this.title = { lesson: page.title, card: card.title };
    this.live = live;
    const ground = /** @type {Ground} */ (page.pool[live.ground]);
    this.stage = new LiveStage(page, viewing, { ...live, ground }, Vote.ofRows(live.points, ground.classes.length), () => this.describe());
    Object.assign(this.stage, { query: live.query, mostPoints: live.mostPoints });
  }

  controls() {
    if (this.live.query) return [make("p", { className: "aside" }, "Click or drag on the stage to move the query. The arrow keys move it too.")];
    return [
      make("p", { className: "aside" }, "Click the stage to place a point, and drag one to move it. By keyboard, on the stage: A adds, N selects, the arrows move, L relabels and Del removes. In this page the points vote, with the model vote."),
      make("div", { className: "row" }, ...this.stage.buttons(), make("button", { id: "save", type: "button", onclick: () => this.save() }, "Save my attempt")),
    ];
  }

  describe() {
    const { vote, field: { ground } } = this.stage;
    const { goal, bar, mostPoints, test, query } = this.live;
    if (query) {
      const { weights, shares } = this.stage.ballot();
      const percent = (/** @type {number} */ share) => `${Math.round(100 * share)}%`;
      this.stage.caption = "vote";
      byId("finding").textContent = `Point ${leaderOf(weights) + 1} has ${percent(Math.max(...weights))} of the say. The vote gives "${ground.classes[leaderOf(shares)]}" at ${percent(Math.max(...shares))}.`;
      return;
    }
    const hasBoundary = new Set(vote.points().map((point) => point[2])).size > 1;
    const own = hasBoundary ? vote.accuracy(test) : 0;
    const scores = `${own.toFixed(3)} against ${bar.toFixed(3)}.`;
    const left = mostPoints - vote.size;
    this.stage.caption = hasBoundary ? `Yours · test accuracy ${own.toFixed(3)}` : "Yours: start with two classes";
    byId("finding").textContent = (!hasBoundary ? `${goal === null ? "The optimiser has" : "The goal is"} a test accuracy of ${bar.toFixed(3)}.`
      : goal !== null ? (own >= goal ? "You have reached the goal: " : "Not there yet: you have ") + scores
      : own > bar || own === 1 ? `You have won: ${scores}` : `Not ahead yet: you have ${scores}`) + (left > 0 ? ` ${left} point${left > 1 ? "s" : ""} left to place.` : "");
  }

  /** As core/user_data/attempt.cpp reads it. */
  save() {
    const { vote, field: { ground } } = this.stage;
    if (vote.size === 0) return void (byId("finding").textContent = "There is no attempt to save yet. Place some points first.");
    const attempt = { format: "icd-attempt", version: 1, ...this.title, goal: this.live.goal, most_points: this.live.mostPoints,
      model: "vote", model_sha256: "", classes: ground.classes, points: vote.points(), test_rows: this.live.test };
    const href = URL.createObjectURL(new Blob([JSON.stringify(attempt)], { type: "application/octet-stream" }));
    return make("a", { href, download: "attempt.icdattempt" }).click();
  }
}
