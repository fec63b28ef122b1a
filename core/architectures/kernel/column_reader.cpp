#include "core/architectures/kernel/column_reader.h"

#include "core/architectures/kernel/neighbour_relevance.h"
#include "core/tensors/interruption.h"

namespace icd {
namespace {

/// The layer whose outputs are `gains` times this one's, plus `shifts`.
Linear rescaled(const Linear& layer, const at::Tensor& gains, const at::Tensor& shifts)
{
    return {layer.weight * gains.unsqueeze(1), layer.bias * gains + shifts};
}

/// Exact matches among codes reward ever sharper heads, until rounding swamps the distances. A refined design keeps the
/// logarithms of its scales softly within these.
constexpr double largestSharpness = 9;
constexpr double largestRidgeScale = 4;

struct Ridge {
    at::Tensor slopes;     ///< [B, F, C]
    at::Tensor redundancy; ///< [B, F, 1]: about how many columns say the same as each.
};

/// `labels` is one-hot less the classes' shares, [B, C, n].
Ridge fitRidge(const at::Tensor& scores, const at::Tensor& labels)
{
    const std::int64_t columns = scores.size(1);
    const auto rows = static_cast<double>(scores.size(2));
    const at::Tensor correlation = stoppable(scores.bmm(scores.mT())) / rows;
    const at::Tensor penalised = correlation.add(at::eye(columns, scores.options()), 0.01 + (1 + columns) / rows);
    const at::Tensor covariance = scores.bmm(labels.mT() * (std::sqrt(labels.size(1)) / rows));
    // Unlike linalg_solve, this does not wait for a GPU to report on a matrix that cannot be singular.
    return {stoppable(std::get<0>(at::linalg_solve_ex(penalised, covariance))),
            (correlation * correlation).sum(2, true)};
}

/// What each column's token starts from: [B × F, 8].
at::Tensor factsOf(const at::Tensor& counts, const BinCounts& bins, const Ridge& ridge)
{
    const std::int64_t tables = counts.size(0);
    const std::int64_t classes = counts.size(1);
    const std::int64_t columns = ridge.slopes.size(1);
    const auto rows = static_cast<double>(bins.rows);
    const auto perColumn = [&](const at::Tensor& perBin) {
        return perBin.view({tables, perBin.size(1), columns, -1}).sum({1, 3});
    };
    const auto constants = [&](std::initializer_list<double> values) {
        return upload(at::tensor(values), counts.options());
    };
    const at::Tensor information = perColumn(counts * bins.evidence).clamp_min(0); // With the class, times n.
    const at::Tensor measured = at::stack({information, (ridge.slopes * ridge.slopes).sum(2), information,
                                           ridge.redundancy.squeeze(2), perColumn(bins.totals * bins.totals)},
                                          2)
                                    .view({-1, 5});
    const double freedom = std::max<std::int64_t>(1, classes - 1);
    const Tensors scaled = at::addcmul(constants({9e-4, 9e-4, 1, 0.1, 0}), measured,
                                       constants({9 / rows, 9, 1 / freedom, 1, 3 / rows / rows}))
                               .split_with_sizes({2, 2, 1}, 1);
    const at::Tensor sizes = constants({(std::log(rows) - 4) / 1.5, std::log(columns) - 2, std::log(classes) - 1});
    return at::cat({scaled[0].sqrt(), scaled[1].log(), scaled[2], sizes.expand({tables * columns, -1})}, 1);
}

} // namespace

void ColumnReading::appendTo(Tensors& memory) const
{
    memory.insert(memory.end(), {slopes, evidence, offsets, levels, keep});
    memory.insert(memory.end(), scaling.begin(), scaling.end());
}

ColumnReading ColumnReading::from(at::TensorList memory)
{
    return {memory[0], memory[1], memory[2], memory[3], memory[4], memory.slice(5).vec()};
}

at::Tensor HeadSettings::scales() const
{
    return at::cat({(0.5 * (focus.log_softmax(2) + sharpness)).exp(), ridgeScales}, 2);
}

ColumnReader::ColumnReader(const Checkpoint& checkpoint, const KernelDesign& design)
    : m_design(design), m_warp(design.refined ? std::optional(ColumnWarp(checkpoint, design)) : std::nullopt),
      m_column(Mlp::from(checkpoint, "column", KernelDesign::columnFacts, design.width, design.width)),
      m_secondLook(Mlp::from(checkpoint, "second_look", design.width + 2, design.width, design.width)),
      m_columnHead(
          Mlp::from(checkpoint, "column_head", 3 * design.width, design.width, design.allHeads() + design.gates())),
      m_tableHead(
          Mlp::from(checkpoint, "table_head", 2 * design.width, design.width, 3 * design.allHeads() + design.width)),
      m_firstGuess(Linear::from(checkpoint, "first_guess", 1, design.width))
{
    const at::TensorOptions options = m_firstGuess.weight.options();
    const auto filled = [&](std::int64_t count, double value) { return at::full({count}, value, options); };
    const std::int64_t heads = design.allHeads();

    // softmax(-a (z - c)²) over the bins' centres c is softmax(2 a c z - a c²).
    const at::Tensor centres = at::linspace(-2, 2, design.bins, options).unsqueeze(1);
    const double tightness = 2.5 * std::pow((design.bins - 1) / 7.0, 2);
    m_binSlopes = 2 * tightness * centres;
    m_binOffsets = -tightness * centres.square();

    // The file lists the significance of the information, a half logarithm, before the slopes' length.
    const Tensors facts = m_column.up.weight.split_with_sizes({1, 1, 1, KernelDesign::columnFacts - 3}, 1);
    m_column.up.weight = at::cat({facts[0], facts[2], 0.5 * facts[1], facts[3]}, 1);
    m_firstGuess = rescaled(m_firstGuess, filled(1, 2), filled(1, 0));
    const at::Tensor relevanceSharpness = checkpoint.tensor("relevance_sharpness", {2});
    m_firstSharpness = (relevanceSharpness[0] + 1).exp();
    m_secondSharpness = (relevanceSharpness[1] + 1.5).exp();

    const Linear embedding = Linear::from(checkpoint, "embed", design.width, KernelDesign::rowFacts);
    const Tensors directions = embedding.weight.unbind(1);
    m_embedFacts = at::stack({directions[2], 2 * directions[3], 3 * directions[0], directions[1]}, 1);
    m_embedPrior = directions[4];

    const at::Tensor selective = at::arange(design.heads, options).clamp_max(1).repeat(design.layers);
    m_selective = selective.unsqueeze(1);
    m_columnHead.down = rescaled(m_columnHead.down, at::cat({3 * selective, filled(design.gates(), 1)}), filled(1, 0));
    // The table's outputs are each head's sharpness, sink and log ridge scale, and then every token's offset.
    m_tableHead.down = rescaled(
        m_tableHead.down, at::cat({filled(heads, 2), filled(heads, 3), filled(heads, 2), filled(design.width, 1)}),
        at::cat({checkpoint.tensor("sharpness", {heads}) + 1, filled(heads, -2), filled(heads, 0), embedding.bias}));
}

EmbeddedContext ColumnReader::readContext(const at::Tensor& points, const ContextLayout& layout) const
{
    ScaledCells cells;
    const ColumnScaling scaling(points, layout, m_design.refined, cells);
    const std::int64_t tables = cells.scores.size(0);
    const std::int64_t columns = cells.scores.size(1);
    const std::int64_t rows = cells.scores.size(2);
    const at::TensorOptions options = cells.scores.options();
    const at::Tensor classes =
        (layout.labels.unsqueeze(1) == at::arange(layout.classes, options).unsqueeze(1)).to(options);
    const at::Tensor prior = (classes.sum(2, true) + 0.5) / (rows + 0.5 * layout.classes);
    const at::Tensor labels = classes - prior;

    // Two closed-form learners: naive Bayes on soft bins, and ridge regression.
    const at::Tensor bins = binsOf(cells);
    const at::Tensor counts = stoppable(classes.bmm(bins.mT()));
    const at::Tensor totals = counts.sum(1, true);
    const at::Tensor pseudoRows = at::full({}, 2, options);
    const BinCounts binned{totals, (at::addcdiv(pseudoRows, counts, prior) / (totals + pseudoRows)).log(), prior, rows};
    const Ridge ridge = fitRidge(cells.scores, labels);

    const at::Tensor tokens = columnTokens(factsOf(counts, binned, ridge), cells, classes);
    const at::Tensor byTable = tokens.view({tables, columns, -1});
    const at::Tensor summary = at::cat({byTable.mean(1), byTable.amax(1)}, 1);
    const std::int64_t heads = m_design.allHeads();
    const Tensors ofColumns =
        m_columnHead(at::cat({byTable, summary.unsqueeze(1).expand({-1, columns, -1})}, 2).flatten(0, 1))
            .view({tables, columns, -1})
            .mT()
            .split_with_sizes({heads, m_design.gates()}, 1);
    const Tensors ofTable =
        m_tableHead(summary).unsqueeze(2).split_with_sizes({heads, heads, heads, m_design.width}, 1);
    const at::Tensor gates = ofColumns[1].sigmoid();
    const at::Tensor trust = gates / ridge.redundancy.clamp_min(1).mT();

    const auto bounded = [&](const at::Tensor& values, double limit) {
        return m_design.refined ? limit * (values / limit).tanh() : values;
    };
    const at::Tensor contrasts = stoppable(binned.evidence - binned.evidence.mean(1, true)).unflatten(2, {columns, -1});
    const ColumnReading reading{
        .slopes = ridge.slopes.mT(),
        .evidence = (contrasts * trust.narrow(1, 0, 1).unsqueeze(3)).flatten(2),
        .offsets =
            ((prior * layout.classes).log() * m_embedPrior + ofTable[3].mT()).view({tables * layout.classes, -1, 1}),
        .levels = m_warp ? m_warp->levels(binned, tokens) : at::Tensor(),
        .keep = m_warp ? gates.select(1, -1).unsqueeze(2) : at::Tensor(),
        .scaling = scaling.steps()};
    const at::Tensor& shifts = layout.tuning.labelShifts;
    return {reading,
            embed(cells.scores, bins, reading, shifts.defined() ? labels + shifts.mT() : labels),
            {ofColumns[0], bounded(ofTable[0], largestSharpness),
             (bounded(ofTable[2], largestRidgeScale).exp() * m_selective).expand({-1, -1, layout.classes})},
            ofTable[1].squeeze(2),
            trust,
            totals};
}

EmbeddedRows ColumnReader::readQueries(const at::Tensor& queries, const ColumnReading& columns,
                                       const ContextLayout& layout) const
{
    const ScaledCells cells = ColumnScaling(columns.scaling).apply(queries, layout);
    return embed(cells.scores, binsOf(cells), columns, {});
}

at::Tensor ColumnReader::binsOf(const ScaledCells& cells) const
{
    return stoppable((cells.even.unsqueeze(2) * m_binSlopes).add_(m_binOffsets).softmax(2)).flatten(1, 2);
}

/// [B × F, E]. Relevance is measured twice: with equal weights, and then with those that the first look suggests.
at::Tensor ColumnReader::columnTokens(const at::Tensor& facts, const ScaledCells& cells,
                                      const at::Tensor& classes) const
{
    const NeighbourRelevance relevance(m_design.refined ? 0.5 * (cells.scores + cells.even) : cells.scores, classes,
                                       m_design.relevanceRows());
    const at::Tensor equalWeights = m_firstSharpness / std::sqrt(cells.scores.size(1));
    const at::Tensor tokens = m_column(at::cat({facts, relevance(equalWeights)}, 1));
    const at::Tensor guessed = m_firstGuess(tokens).view({classes.size(0), -1, 1}).softmax(1) * m_secondSharpness;
    const at::Tensor revised = tokens + m_secondLook(at::cat({tokens, relevance(guessed)}, 1));
    // Softly within ±4, so that an unusual table cannot drive what they steer to extremes.
    return m_design.refined ? 4 * (revised / 4).tanh() : revised;
}

EmbeddedRows ColumnReader::embed(const at::Tensor& scores, const at::Tensor& bins, const ColumnReading& columns,
                                 const at::Tensor& labels) const
{
    const at::Tensor ridge = stoppable(columns.slopes.bmm(scores));
    Tensors facts{stoppable(columns.evidence.bmm(bins)).asinh(), ridge}; // Each [B, C, R].
    if (labels.defined())
        facts.insert(facts.end(), {labels, at::ones_like(labels)});
    const at::Tensor embedded =
        onTokens(m_embedFacts.narrow(1, 0, std::ssize(facts)), at::stack(facts, 2).flatten(0, 1));
    const at::Tensor places =
        m_warp ? (bins.unflatten(1, {-1, m_design.bins}) * columns.levels).sum(2) + scores * columns.keep : scores;
    return {embedded + columns.offsets, at::cat({places, ridge}, 1), bins};
}

} // namespace icd
