#include "core/findings/slices.h"

#include "core/base/metrics/uncertainty.h"

namespace icd {

namespace {

/// For each row 1 if it gets its class, or else the size of its error in the label's units.
Eigen::ArrayXd rowScoresOf(const Answers& answers, const Labels& labels, const Decision& decision)
{
    if (answers.isRegression())
        return labels.scale().unit * (answers.numbers() - labels.numberColumn()).cast<double>().array().abs();
    const std::vector<int> predicted = decision.classesFor(answers.probabilities());
    return Eigen::ArrayXd::NullaryExpr(
        labels.size(), [&](Eigen::Index row) { return predicted[row] == labels.classes()[row] ? 1.0 : 0.0; });
}

} // namespace

SliceScore scoreSlice(const Findings& findings, const Decision& decision, const std::vector<int>& rows)
{
    SliceScore found{static_cast<int>(rows.size()), findings.outputFor(rows)};
    const RealRows real(*findings.data);
    double labels = 0;
    double predictions = 0;
    double answered = 0;
    double all = 0;
    for (const int row : rows) {
        const double weight = real.weight(row);
        all += weight;
        labels += weight * real.target(row, found.output);
        if (row < findings.answers.size()) {
            predictions += weight * findings.answers.outputs()(row, found.output);
            answered += weight;
        }
    }
    found.real = rows.empty() ? undefinedScore : labels / all;
    found.predicted = answered == 0 ? undefinedScore : predictions / answered;

    const AnsweredRows heldOut = findings.heldOutAmong(rows);
    found.heldOutRows = heldOut.size();
    if (heldOut.size() == 0)
        return found;
    const Eigen::ArrayXd scores = rowScoresOf(heldOut.answers, heldOut.labels, decision);
    const Eigen::ArrayXd weights = heldOut.labels.weightColumn().cast<double>();
    const auto weightedMean = [&](const Eigen::ArrayXd& values) { return (weights * values).sum() / weights.sum(); };
    // Kish's effective number of rows.
    const double independent =
        static_cast<double>(heldOut.independentPlaces().size()) * weights.mean() / weightedMean(weights);
    found.score = weightedMean(scores);
    if (!heldOut.answers.isRegression()) {
        std::tie(found.low, found.high) = intervalOfShare(found.score, independent);
    } else if (independent > 1) {
        const double reach = 1.96 * std::sqrt(weightedMean((scores - found.score).square()) / (independent - 1));
        std::tie(found.low, found.high) = std::pair(std::max(0.0, found.score - reach), found.score + reach);
    }
    if (heldOut.ofTeacher.size() > 0)
        found.teacher = weightedMean(rowScoresOf(heldOut.ofTeacher, heldOut.labels, decision));
    return found;
}

std::vector<Slice> slicesOf(const Findings& findings, const Decision& decision, const Binning& binning)
{
    std::vector<Slice> slices;
    slices.reserve(binning.size());
    for (const std::vector<int>& rows : binning.sort(findings.unveiled(indices(RealRows(*findings.data).count()))))
        slices.push_back({binning.nameOf(static_cast<int>(slices.size())), rows, scoreSlice(findings, decision, rows)});
    std::erase_if(slices, [](const Slice& slice) { return slice.rows.empty(); });
    return slices;
}

std::vector<Slice> importantSlicesOf(const Findings& findings, const Decision& decision, const StopToken& stop)
{
    std::vector<Slice> slices;
    for (int rank = 0; rank < findings.importantFeatures(); ++rank) {
        stop.check();
        std::ranges::move(slicesOf(findings, decision, findings.ranked[rank].binning), std::back_inserter(slices));
    }
    return slices;
}

std::string amountIn(const Encoding& encoding, double amount)
{
    // Three digits of the label's spread, so that all its figures have the same decimals.
    const int decimals =
        std::clamp(2 - static_cast<int>(std::floor(std::log10(encoding.predictedLabel().scale))), 0, 12);
    return std::isfinite(amount) ? decimalText(amount, decimals) : "–";
}

std::string outputText(const Encoding& encoding, double value)
{
    if (!std::isfinite(value))
        return "–";
    if (!encoding.label)
        return decimalText(100 * value, 0) + "%";
    const double number = encoding.label->decode(static_cast<float>(value));
    return encoding.label->kind == ValueKind::Number ? amountIn(encoding, number)
                                                     : quantityText(number, encoding.label->kind);
}

std::string outputName(const Findings& findings)
{
    const Encoding& encoding = findings.data->encoding;
    const std::string label = printable(encoding.columns[encoding.labelColumn], 24);
    if (encoding.isRegression())
        return "mean " + label;
    return encoding.strata.size() > 2
               ? "share of each class"
               : fmt::format("share with {} = {}", label, printable(encoding.strata[findings.outputFor({})], 24));
}

} // namespace icd
