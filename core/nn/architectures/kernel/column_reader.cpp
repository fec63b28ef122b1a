#include "core/nn/architectures/kernel/column_reader.h"

#include "core/nn/architectures/kernel/neighbour_relevance.h"
#include "core/nn/tensors/interruption.h"

namespace icd {
namespace {

/// The layer whose outputs are `gains` times this one's, plus `shifts`.
Linear rescaled(const Linear& layer, const at::Tensor& gains, const at::Tensor& shifts)
{
    return {layer.weight * gains.unsqueeze(1), layer.bias * gains + shifts};
}

/// Exact matches among codes reward ever sharper heads, until rounding swamps the distances. So the logarithms of
/// the scales stay softly within these.
constexpr double largestSharpness = 9;
constexpr double largestRidgeScale = 4;

/// The layout's constants.
enum ReaderConstant : std::uint8_t {
    OneHotClasses, ///< [B, C, n]
    ClassPrior,    ///< [B, C, 1]
    InversePrior,
    CentredLabels, ///< One-hot less the prior.
    RidgeTargets,  ///< [B, n, C]
    RidgePenalty,  ///< [F, F]
    PriorOffsets,  ///< [B, C, E]: what the prior adds to the tokens.
    FactFloors,    ///< [5]
    FactGains,
    TableSizes, ///< [3]
    WarpWeights,
    OfRelevance
};

struct Ridge {
    at::Tensor slopes;     ///< [B, F, C]
    at::Tensor redundancy; ///< [B, F, 1]: about how many columns say the same as each.
};

Ridge fitRidge(const at::Tensor& scores, const Tensors& constants)
{
    const at::Tensor correlation = stoppable(scores.bmm(scores.mT())) / static_cast<double>(scores.size(2));
    // Unlike linalg_solve, this does not wait for a GPU to report on a matrix that cannot be singular.
    return {stoppable(std::get<0>(
                at::linalg_solve_ex(correlation + constants[RidgePenalty], scores.bmm(constants[RidgeTargets])))),
            (correlation * correlation).sum(2, true)};
}

/// What each column's token starts from: [B × F, 8].
at::Tensor factsOf(const at::Tensor& counts, const BinCounts& bins, const Ridge& ridge, const Tensors& constants)
{
    const std::int64_t tables = counts.size(0);
    const std::int64_t columns = ridge.slopes.size(1);
    const auto perColumn = [&](const at::Tensor& perBin) {
        return perBin.view({tables, perBin.size(1), columns, -1}).sum({1, 3});
    };
    const at::Tensor information = perColumn(counts * bins.evidence).relu(); // With the class, times n.
    const at::Tensor measured = at::stack({information, (ridge.slopes * ridge.slopes).sum(2), information,
                                           ridge.redundancy.squeeze(2), perColumn(bins.totals * bins.totals)},
                                          2)
                                    .view({-1, 5});
    const Tensors scaled =
        at::addcmul(constants[FactFloors], measured, constants[FactGains]).split_with_sizes({2, 2, 1}, 1);
    return at::cat({scaled[0].sqrt(), scaled[1].log(), scaled[2], constants[TableSizes].expand({tables * columns, -1})},
                   1);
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

ColumnReader::ColumnReader(const Checkpoint& checkpoint, const KernelDesign& design)
    : m_design(design), m_warp(checkpoint, design),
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

Tensors ColumnReader::constantsOf(const ContextLayout& layout) const
{
    const at::TensorOptions options = layout.labels.options();
    const std::int64_t columns = std::max<std::int64_t>(1, layout.columns.numel());
    const auto rows = static_cast<double>(layout.labels.size(1));
    const double freedom = std::max(1, layout.classes - 1);
    const auto numbers = [&](std::initializer_list<double> values) { return upload(at::tensor(values), options); };
    Tensors constants(OfRelevance + 2);
    constants[RidgePenalty] = at::eye(columns, options) * (0.01 + static_cast<double>(1 + columns) / rows);
    constants[FactFloors] = numbers({9e-4, 9e-4, 1, 0.1, 0});
    constants[FactGains] = numbers({9 / rows, 9, 1 / freedom, 1, 3 / rows / rows});
    constants[TableSizes] = numbers({(std::log(rows) - 4) / 1.5, std::log(columns) - 2, std::log(layout.classes) - 1});
    constants[WarpWeights] = m_warp.factWeights(layout.labels.size(1));
    constants[OfRelevance + 1] = NeighbourRelevance::gainsFor(layout.labels, KernelDesign::relevanceRows);
    if (!layout.isRegression())
        setClasses(constants,
                   (layout.labels.unsqueeze(1) == at::arange(layout.classes, options).unsqueeze(1)).to(options));
    return constants;
}

void ColumnReader::setClasses(Tensors& constants, const at::Tensor& classes) const
{
    const auto count = static_cast<double>(classes.size(1));
    const auto rows = static_cast<double>(classes.size(2));
    const at::Tensor prior = (classes.sum(2, true) + 0.5) / (rows + 0.5 * count);
    constants[OneHotClasses] = classes;
    constants[ClassPrior] = prior;
    constants[InversePrior] = prior.reciprocal();
    constants[CentredLabels] = classes - prior;
    constants[RidgeTargets] = constants[CentredLabels].mT() * (std::sqrt(count) / rows);
    constants[PriorOffsets] = (prior * count).log() * m_embedPrior;
    constants[OfRelevance] = NeighbourRelevance::sameClassOf(classes.detach(), KernelDesign::relevanceRows);
}

EmbeddedContext ColumnReader::readContext(const at::Tensor& rows, const ContextLayout& layout) const
{
    ScaledCells cells;
    const ColumnScaling scaling(rows, layout, cells);
    const std::int64_t tables = cells.scores.size(0);
    const std::int64_t columns = cells.scores.size(1);
    const std::int64_t points = layout.labels.size(1);
    const Tensors& constants = layout.constants;
    const ScaledCells own{firstRows(cells.scores, points), firstRows(cells.even, points)};

    // Two closed-form learners: naive Bayes on soft bins, and ridge regression.
    constexpr double pseudoRows = 2;
    const at::Tensor bins = binsOf(cells);
    const at::Tensor counts = stoppable(constants[OneHotClasses].bmm(firstRows(bins, points).mT()));
    const at::Tensor totals = counts.sum(1, true);
    const BinCounts binned{totals, (counts * constants[InversePrior] + pseudoRows).log() - (totals + pseudoRows).log(),
                           constants[ClassPrior], points};
    const Ridge ridge = fitRidge(own.scores, constants);

    const at::Tensor tokens = columnTokens(factsOf(counts, binned, ridge, constants), own, layout);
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
    const at::Tensor trust = gates / at::threshold(ridge.redundancy, 1, 1).mT();

    const auto bounded = [](const at::Tensor& values, double limit) { return limit * (values / limit).tanh(); };
    const at::Tensor contrasts = stoppable(binned.evidence - binned.evidence.mean(1, true)).unflatten(2, {columns, -1});
    const ColumnReading reading{.slopes = ridge.slopes.mT(),
                                .evidence = (contrasts * trust.narrow(1, 0, 1).unsqueeze(3)).flatten(2),
                                .offsets =
                                    (constants[PriorOffsets] + ofTable[3].mT()).view({tables * layout.classes, -1, 1}),
                                .levels = m_warp.levels(binned, tokens, constants[WarpWeights]),
                                .keep = gates.select(1, -1).unsqueeze(2),
                                .scaling = scaling.steps()};
    const at::Tensor& shifts = layout.parameters.labelShifts;
    const at::Tensor labels = shifts.defined() ? constants[CentredLabels] + shifts.mT() : constants[CentredLabels];
    return {reading,
            embed(cells.scores, bins, reading, at::stack({labels, at::ones_like(labels)}, 2)),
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
                                      const ContextLayout& layout) const
{
    const NeighbourRelevance relevance(0.5 * (cells.scores + cells.even),
                                       at::TensorList(layout.constants).slice(OfRelevance),
                                       KernelDesign::relevanceRows);
    const at::Tensor equalWeights =
        (m_firstSharpness / std::sqrt(cells.scores.size(1))).expand({cells.scores.size(0), cells.scores.size(1), 1});
    const at::Tensor tokens = m_column(at::cat({facts, relevance(equalWeights)}, 1));
    const at::Tensor guessed = m_firstGuess(tokens).view({cells.scores.size(0), -1, 1}).softmax(1) * m_secondSharpness;
    const at::Tensor revised = tokens + m_secondLook(at::cat({tokens, relevance(guessed)}, 1));
    // Softly within ±4, so that an unusual table cannot drive what they steer to extremes.
    return 4 * (revised / 4).tanh();
}

EmbeddedRows ColumnReader::embed(const at::Tensor& scores, const at::Tensor& bins, const ColumnReading& columns,
                                 const at::Tensor& labels) const
{
    const at::Tensor ridge = stoppable(columns.slopes.bmm(scores));
    at::Tensor facts = at::stack({stoppable(columns.evidence.bmm(bins)).asinh(), ridge}, 2); // [B, C, 2, R]
    if (labels.defined())
        facts = at::cat({facts, at::pad(labels, {0, scores.size(2) - labels.size(3)})}, 2);
    const at::Tensor embedded = onTokens(m_embedFacts.narrow(1, 0, facts.size(2)), facts.flatten(0, 1));
    const at::Tensor places = (bins.unflatten(1, {-1, m_design.bins}) * columns.levels).sum(2) + scores * columns.keep;
    return {embedded + columns.offsets, at::cat({places, ridge}, 1), bins};
}

} // namespace icd
