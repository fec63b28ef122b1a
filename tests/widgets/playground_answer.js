// Prints what resources/page/vote.js makes of the question that PlaygroundTest has written, and named as its argument..json
const { readFileSync } = require("node:fs");

const { Vote, Learner } = new Function(readFileSync(`${__dirname}/../../resources/page/vote.js`, "utf8") + "return { Vote, Learner };")();
const { start, later, training, test, plain, plainTest } = JSON.parse(readFileSync(process.argv[2], "utf8"));

const voteOf = ({ offsets, grids, parts }) => new Vote(offsets, grids, parts.map((part) => Float64Array.from(part.flat())));
const inPairs = (cells) => Array.from({ length: cells.length / 2 }, (_, at) => [cells[2 * at], cells[2 * at + 1]]);
function sharesOf(vote, rows) {
  const all = [];
  vote.forward(rows, (_, shares) => all.push([...shares]));
  return all;
}

const learner = new Learner(voteOf(start), training);
while (learner.updates < 60) learner.update();
console.log(JSON.stringify({
  predicted: sharesOf(voteOf(later), test),
  onGrid: test.map(([x, y]) => [...voteOf(later).onGrid([0, x], [0, y]).slice(9)]),
  plain: sharesOf(Vote.ofRows(plain, 3), plainTest),
  gradient: inPairs(voteOf(later).gradient(test)[0]),
  learnt: sharesOf(learner.vote, test),
  cells: inPairs(learner.vote.parts[0]),
}));
