#include "core/findings/finding_table.h"

#include <array>

namespace icd {

namespace {

constexpr int mostAlignedDecimals = 3;

FindingCell outcomeCell(const Findings& findings, double value, int output, bool namesClass)
{
    const Encoding& encoding = findings.data->encoding;
    FindingCell cell{
        outputText(encoding, value), std::isnan(value) ? -1e30 : value, {}, 0, colourOfOutput(encoding, output)};
    if (std::isnan(value))
        return cell;
    if (namesClass && encoding.classes().size() > 2)
        cell.text = fmt::format("{} {}", printable(encoding.strata[output], 20), cell.text);
    cell.bar =
        encoding.isRegression() ? std::clamp((value + 1.5) / 4.5, 0.02, 1.0) : value; // Most labels lie in that span.
    return cell;
}

/// What all the cells of a column of points need, or -1 where they are no plain numbers.
int decimalsOf(const FeatureEncoding& feature, const Eigen::VectorXf& cells)
{
    if (feature.kind != ValueKind::Number || feature.notation.digits > 0 || feature.part != DatePart::Whole ||
        feature.scale < 1e-6 || feature.scale > 1e12)
        return -1;
    const int most = std::max(0, mostAlignedDecimals - static_cast<int>(std::floor(std::log10(feature.scale))));
    int decimals = 0;
    for (const float cell : cells.head(std::min<Eigen::Index>(cells.size(), 200))) {
        const std::string text = feature.exactText(cell);
        if (const std::size_t point = text.find('.'); point != std::string::npos)
            decimals = std::max(decimals, static_cast<int>(text.size() - point) - 1);
    }
    return std::min(decimals, most);
}

FindingCell valueCell(const FeatureEncoding& feature, float cell, int decimals)
{
    const double value = feature.cellValue(cell);
    const std::string text =
        decimals >= 0 && !std::isnan(value) ? decimalText(value, decimals) : printable(feature.exactText(cell));
    return {text.empty() ? "missing" : text, feature.isCategorical() ? std::nullopt : std::optional<double>(cell)};
}

class PointCells {
public:
    PointCells(std::shared_ptr<const Dataset> data, Context points, std::shared_ptr<const Findings> findings)
        : m_data(std::move(data)), m_points(std::move(points)), m_findings(std::move(findings)),
          m_order(m_findings ? m_findings->order : indices(m_points.columns())), m_decimals(m_order.size() + 1)
    {
        if (!m_findings)
            return;
        for (const PointSummary& summary : m_findings->result.summaries)
            m_mostRows = std::max(m_mostRows, static_cast<double>(summary.rows));
        for (const EffectCurve& curve : m_findings->curves) {
            const Matrix known = curve.effect.array().isNaN().select(0, curve.effect);
            const Eigen::VectorXf weights = curve.effect.col(0).array().isNaN().select(0, curve.rows);
            const Matrix lifts = curve.effect.rowwise() - weights.transpose() * known / std::max(1.0F, weights.sum());
            m_mostLift =
                std::fmax(m_mostLift, m_lifts.emplace_back(lifts).cwiseAbs().maxCoeff<Eigen::PropagateNumbers>());
        }
    }

    std::vector<std::string> headings() const
    {
        const Encoding& encoding = m_data->encoding;
        std::vector<std::string> all{"point", "rows", "real", "predicted",
                                     printable(encoding.columns[encoding.labelColumn])};
        for (const int feature : m_order)
            all.push_back(printable(encoding.featureName(feature)));
        return all;
    }

    FindingCell operator()(int point, int column) const
    {
        const Encoding& encoding = m_data->encoding;
        if (column == PointNumber)
            return {fmt::to_string(point + 1), point};
        if (column == PointLabel && encoding.label)
            return numberOrName(*encoding.label, m_points.labels.numberColumn(), point, m_decimals.back());
        if (column == PointLabel)
            return {printable(encoding.strata[m_points.labels.stratum(point)])};
        if (column >= FirstPointCell)
            return featureCell(point, column - FirstPointCell);
        if (!m_findings)
            return {"", 0, 0};
        const auto rows = static_cast<double>(m_findings->result.summaries[point].rows);
        if (column == GroupRows)
            return {decimalText(rows, 0), rows, rows / m_mostRows};
        const SliceScore& score = scoreOf(point);
        return outcomeCell(*m_findings, column == GroupReal ? score.real : score.predicted, score.output,
                           column == GroupReal);
    }

private:
    static FindingCell numberOrName(const FeatureEncoding& feature, const Eigen::VectorXf& cells, int point,
                                    std::optional<int>& decimals)
    {
        if (!decimals)
            decimals = decimalsOf(feature, cells);
        return valueCell(feature, cells[point], *decimals);
    }

    const SliceScore& scoreOf(int point) const { return m_findings->groupScores[point]; }

    FindingCell featureCell(int point, int rank) const
    {
        const int feature = m_order[rank];
        const Encoding& encoding = m_data->encoding;
        FindingCell cell =
            numberOrName(encoding.features[feature], m_points.features.col(feature), point, m_decimals[rank]);
        if (rank >= std::ssize(m_lifts))
            return cell;
        const std::vector<float>& cells = m_findings->ranked[rank].cells;
        const auto gap = [&](float middle) { return std::abs(middle - m_points.features(point, feature)); };
        const int output = scoreOf(point).output;
        const float lift = m_lifts[rank](std::ranges::min_element(cells, {}, gap) - cells.begin(), output);
        cell.shade = std::isnan(lift) ? 0 : std::pow(std::abs(lift) / m_mostLift, 0.75F);
        const int more = colourOfOutput(encoding, output);
        cell.colour = lift > 0 ? more : encoding.classes().size() > 2 ? -1 : 1 - more;
        return cell;
    }

    std::shared_ptr<const Dataset> m_data;
    Context m_points;
    std::shared_ptr<const Findings> m_findings;
    std::vector<int> m_order;
    mutable std::vector<std::optional<int>> m_decimals; ///< By rank, and then the label's. Found when first needed.
    std::vector<Matrix> m_lifts;                        ///< Each curve's effects, less their mean.
    double m_mostRows = 1;
    float m_mostLift = 1e-6F;
};

} // namespace

int colourOfOutput(const Encoding& encoding, int output)
{
    return encoding.isRegression() ? 1 : output;
}

FindingTable tableOfPoints(const std::shared_ptr<const Dataset>& data, const Context& points,
                           std::shared_ptr<const Findings> findings)
{
    if (findings && (findings->data != data || findings->points().size() != points.size()))
        findings.reset();
    const auto cells = std::make_shared<const PointCells>(data, points, std::move(findings));
    return {cells->headings(), points.size(), [cells](int row, int column) { return (*cells)(row, column); }};
}

std::string keyToPoints(const Findings& findings)
{
    const Encoding& encoding = findings.data->encoding;
    if (encoding.classes().size() > 2)
        return "Real and predicted are the share of its commonest class. A coloured value raises that, and a grey one "
               "lowers it.";
    const bool isOrange = colourOfOutput(encoding, findings.outputFor({})) == 1;
    return fmt::format("Real and predicted are its {}. {} values raise that, and {} ones lower it.",
                       outputName(findings), isOrange ? "Orange" : "Blue", isOrange ? "blue" : "orange");
}

std::string keyToSlices(const Findings& findings)
{
    const Encoding& encoding = findings.data->encoding;
    return fmt::format("Real and predicted: the {}. The {} is on held-out rows.",
                       encoding.classes().size() > 2 ? "share of its commonest class" : outputName(findings),
                       sliceScoreName(encoding));
}

std::string sliceScoreText(const Encoding& encoding, double score)
{
    return encoding.isRegression() ? amountIn(encoding, score) : outputText(encoding, score);
}

std::string sliceScoreName(const Encoding& encoding)
{
    return encoding.isRegression() ? "mean error" : "accuracy";
}

std::string metricText(const Encoding& encoding, const Scores& scores, const Metric& metric, int rows)
{
    const double value = scores.named(metric.key);
    // Of fewer than 100 rows, one more or less would change the third decimal.
    return metric.unit == Metric::Unit::Label || !std::isfinite(value) ? amountIn(encoding, value)
                                                                       : decimalText(value, rows < 100 ? 2 : 3);
}

FindingTable tableOfSlices(const std::shared_ptr<const Findings>& findings,
                           const std::shared_ptr<const std::vector<Slice>>& slices)
{
    const auto cellAt = [findings, slices](int row, int column) {
        const Encoding& encoding = findings->data->encoding;
        const SliceScore& own = (*slices)[row].score;
        const auto scored = [&](double score) {
            return FindingCell{sliceScoreText(encoding, score), std::isnan(score) ? -1 : score};
        };
        const double share = 1.0 * own.rows / RealRows(*findings->data).count();
        return std::array<FindingCell, 9>{
            {{(*slices)[row].name},
             {fmt::to_string(own.rows), own.rows, 0},
             {decimalText(100 * share, 0) + "%", share, share},
             outcomeCell(*findings, own.real, own.output, true),
             outcomeCell(*findings, own.predicted, own.output, false),
             {fmt::to_string(own.heldOutRows), own.heldOutRows},
             scored(own.score),
             {std::isnan(own.low)
                  ? "–"
                  : fmt::format("{} to {}", sliceScoreText(encoding, own.low), sliceScoreText(encoding, own.high)),
              scored(own.low).number},
             scored(own.teacher)}}
            .at(column);
    };
    return {{"slice", "rows", "of all", "real", "predicted", "held out", sliceScoreName(findings->data->encoding),
             "95% interval", "teacher's"},
            static_cast<int>(slices->size()),
            cellAt};
}

} // namespace icd
