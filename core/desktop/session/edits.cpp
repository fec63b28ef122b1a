#include "core/desktop/session/edits.h"

#include "core/base/metrics/metrics.h"
#include "core/base/number_link.h"
#include "core/data/encoding/queries.h"
#include "core/data/interpreting/column_builder.h"
#include "core/findings/real_rows.h"
#include "core/nn/architectures/vote/vote.h"
#include "core/pipeline/explain/point_summaries.h"
#include <Eigen/Cholesky>
#include <functional>

namespace icd {
namespace {

/// What was measured of the old points says nothing about the new ones.
Snapshot changed(Snapshot snapshot, const std::function<void(Context&)>& change)
{
    change(snapshot.context);
    if (snapshot.twin)
        change(*snapshot.twin);
    snapshot.gradient = Matrix::Zero(snapshot.context.size(), snapshot.context.columns());
    snapshot.loss.reset();
    snapshot.validation.reset();
    snapshot.edited = true;
    return snapshot;
}

Eigen::RowVectorXf validCells(const Eigen::RowVectorXf& row, const Labels& like, const Encoding& encoding)
{
    return asExported(Context({row, like.pick({0})}), encoding).features;
}

/// Has the last point of a context of vote say what brings the mean prediction for `rows` to their mean label.
void tuneLastVote(Context& context, const LabelledRows& rows)
{
    constexpr int rounds = 4;
    constexpr float leastSay = 0.1F; // Or a point that is hardly heard would shout.
    const Ballot ballot = ballotAt(context, rows.features);
    const float reach = ballot.gain * std::max(leastSay, ballot.weights[context.size() - 1]);
    const Model model = voteModel(Device::cpu());
    const int outputs = rows.labels.targetCount();
    const auto asLogits = [&](const Matrix& values) -> Matrix {
        const Matrix mean = values.colwise().mean();
        if (rows.isRegression())
            return inLogs(rows.labels.withNumbers(mean.col(0)), context.parameters.logLink).targets();
        const Matrix logs = (mean.array() + 1.0F / static_cast<float>(rows.size())).log();
        return logs.array() - logs.mean();
    };
    for (int round = 0; round < rounds; ++round) {
        const Matrix predicted = model.prepare(context).answers(rows.features).outputs().leftCols(outputs);
        context.parameters.labelShifts.bottomLeftCorner(1, outputs) +=
            (asLogits(rows.labels.targets()) - asLogits(predicted)) / reach / 2;
    }
}

} // namespace

Snapshot withPointMoved(Snapshot snapshot, int point, const Eigen::RowVectorXf& row, const Encoding& encoding)
{
    const Eigen::RowVectorXf old = snapshot.context.features.row(point);
    const Eigen::RowVectorXf valid = validCells(row, snapshot.context.labels, encoding);
    // Only those cells and any that are tied to them, so that a twin keeps its others.
    const Eigen::Array<bool, 1, Eigen::Dynamic> moves =
        row.array() != old.array() || valid.array() != validCells(old, snapshot.context.labels, encoding).array();
    return changed(std::move(snapshot), [&](Context& context) {
        context.features.row(point) = moves.select(valid, context.features.row(point));
    });
}

Snapshot withPointDragged(Snapshot snapshot, int point, const Plane& plane, const Eigen::Vector2f& position,
                          const Encoding& encoding)
{
    Eigen::RowVectorXf row = snapshot.context.features.row(point);
    const Eigen::Vector2f way = position - plane.project(snapshot.context).row(point).transpose();
    Matrix axes = Matrix::Zero(2, row.size());
    for (const int axis : {0, 1}) {
        for (const int column : plane.isFlat() ? plane.namedColumns(axis) : std::vector<int>()) {
            const FeatureEncoding& feature = encoding.features[column];
            if (plane.kind() == Plane::Kind::Columns || (!feature.isCategorical() && feature.landmarks.size() != 2))
                axes.col(column) << plane.weights(0)[column], plane.weights(1)[column];
        }
    }
    // Least squares. The ridge keeps columns that hardly move the point from going far.
    const float ridge = plane.kind() == Plane::Kind::Columns ? 1e-12F : 0.01F;
    const Eigen::Matrix2f gram = axes * axes.transpose() + ridge * Eigen::Matrix2f::Identity();
    row += (axes.transpose() * gram.ldlt().solve(way)).transpose();
    return withPointMoved(std::move(snapshot), point, row, encoding);
}

Snapshot withPointAdded(Snapshot snapshot, const Eigen::RowVectorXf& row, int label)
{
    snapshot.pinned.push_back(false);
    return changed(std::move(snapshot),
                   [&](Context& context) { context = context.with({row, context.labels.ofStratum(label)}); });
}

Snapshot withPointRemoved(Snapshot snapshot, int point)
{
    snapshot.pinned.erase(snapshot.pinned.begin() + point);
    return changed(std::move(snapshot), [&](Context& context) { context = context.without(point); });
}

Snapshot withPointRelabelled(Snapshot snapshot, int point, int label)
{
    return changed(std::move(snapshot), [&](Context& context) {
        context.labels.assign(point, context.labels.ofStratum(label));
        if (Matrix& shifts = context.parameters.labelShifts; shifts.size() > 0) // vote's masses stay.
            shifts.row(point).head(context.labels.targetCount()).setZero();
    });
}

Snapshot withPointRevalued(Snapshot snapshot, int point, float value)
{
    return changed(std::move(snapshot), [&](Context& context) {
        const std::vector<float>& knots = context.parameters.labelKnots;
        const float within = knots.empty() ? value : std::clamp(value, knots.front(), knots.back());
        context.labels.assign(point, {{within}, context.labels.scale()});
    });
}

std::optional<Snapshot> withCellTyped(const Snapshot& snapshot, int point, int feature, const std::string& text,
                                      const Encoding& encoding)
{
    if (feature < 0 && !encoding.label) {
        const auto label = std::ranges::find(encoding.strata, text) - encoding.strata.begin();
        return label == std::ssize(encoding.strata)
                   ? std::nullopt
                   : std::optional(withPointRelabelled(snapshot, point, static_cast<int>(label)));
    }
    Encoding asFeature = encoding;
    if (feature < 0)
        asFeature.features = {*encoding.label};
    const std::map<int, float> cells = cellsOfText(asFeature, std::max(0, feature), text);
    if (cells.empty() || (feature < 0 && text.empty()))
        return {};
    if (feature < 0)
        return withPointRevalued(snapshot, point, cells.at(0));
    Eigen::RowVectorXf row = snapshot.context.features.row(point);
    for (const auto& [part, value] : cells)
        row[part] = value;
    return withPointMoved(snapshot, point, row, encoding);
}

Snapshot withPointForRows(Snapshot snapshot, const Dataset& data, std::vector<int> rows)
{
    // Held-out rows must teach it nothing, or the scores would flatter it.
    std::erase_if(
        rows, [&](int row) { return row >= data.training.size() || data.isVeiled(data.training.labels.stratum(row)); });
    if (!data.groupOfTraining.isMetBy(rows))
        throw InputError(
            "too-few-rows",
            fmt::format("A point must stand for at least {}, or it would disclose them",
                        counted(data.minGroup, data.subject.empty() ? "training row" : "training subject")),
            "select more rows");
    const LabelledRows members = RealRows(data).pick(rows, 2000);
    const Eigen::RowVectorXf mean = members.labels.targets().colwise().mean();
    const LabelledRows point{typicalCellsOf(members, data.encoding),
                             members.isRegression() ? members.labels.withNumbers(mean)
                                                    : members.labels.ofStratum(predictedClasses(mean)[0])};
    snapshot.pinned.push_back(false);
    return changed(std::move(snapshot), [&](Context& context) {
        const bool isVote = context.parameters.areForVote();
        context = isVote ? withHeardPoint(context, point) : context.with(point);
        if (isVote)
            tuneLastVote(context, members);
    });
}

std::map<int, float> cellsOfText(const Encoding& encoding, int feature, const std::string& text)
{
    const std::vector<FeatureEncoding>& all = encoding.features;
    const auto first =
        static_cast<int>(std::ranges::find(all, all[feature].column, &FeatureEncoding::column) - all.begin());
    Encoding one = encoding;
    std::erase_if(one.features, [&](const FeatureEncoding& own) { return own.column != all[feature].column; });
    QueryReader reader(one); // As a query's cell would be read.
    std::map<int, float> cells;
    try {
        const Matrix values =
            reader.features(makeSheet("the value", {one.featureName(0)}, 1, [&](int) { return std::vector{text}; }));
        const std::vector<std::string>& names = all[feature].categories; // A pool would take any text.
        const bool isKnown = std::ranges::count(reader.notes(), "unknown-cells", &Note::code) == 0 &&
                             (names.empty() || std::ranges::count(names, text) > 0);
        for (int part = 0; part < values.cols() && isKnown; ++part)
            cells[first + part] = values(part);
    } catch (const InputError&) {
        cells.clear();
    }
    return cells;
}

Eigen::RowVectorXf typicalCellsOf(const LabelledRows& rows, const Encoding& encoding)
{
    Eigen::RowVectorXf typical(rows.columns());
    for (int column = 0; column < rows.columns(); ++column)
        typical[column] = usualCellOf(rows.features.col(column), encoding.features[column]);
    return validCells(typical, rows.labels, encoding);
}

Snapshot withPinToggled(Snapshot snapshot, int point)
{
    snapshot.pinned[point].flip();
    return changed(std::move(snapshot), [](Context&) {});
}

} // namespace icd
