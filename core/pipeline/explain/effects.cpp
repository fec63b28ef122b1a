#include "core/pipeline/explain/effects.h"

#include "core/base/random.h"

#include "core/nn/architectures/vote/vote.h"
#include <utility>

namespace icd {
namespace {

constexpr int queriesPerExplanation = 512;
constexpr std::size_t mostCellsPerPass = 1'000'000;

/// Ways from a point to the row, a cell at a time.
class Walks {
public:
    Walks(const Predict& predict, const Eigen::RowVectorXf& row, RowEffects& sums)
        : m_predict(predict), m_row(row), m_sums(sums)
    {
    }

    void add(Eigen::RowVectorXf cells, const std::vector<int>& order, const StopToken& stop)
    {
        const auto note = [&](int column) {
            m_changed.push_back(column);
            m_cells.insert(m_cells.end(), cells.begin(), cells.end());
        };
        note(-1);
        for (const int column : order) {
            if (std::exchange(cells[column], m_row[column]) != m_row[column])
                note(column);
        }
        if (m_cells.size() > mostCellsPerPass)
            ask(stop);
    }

    void ask(const StopToken& stop)
    {
        if (m_changed.empty())
            return;
        const Eigen::VectorXf answers =
            m_predict(Eigen::Map<const Matrix>(m_cells.data(), std::ssize(m_changed), m_row.size()), stop)
                .outputs()
                .col(m_sums.effectsOn);
        for (int query = 0; query < answers.size(); ++query) {
            if (m_changed[query] < 0)
                m_sums.baseValue += answers[query];
            else
                m_sums.effects[m_changed[query]] += answers[query] - answers[query - 1];
        }
        m_changed.clear();
        m_cells.clear();
    }

private:
    const Predict& m_predict;
    const Eigen::RowVectorXf& m_row;
    RowEffects& m_sums;
    std::vector<float> m_cells; ///< Of the queries that have yet to be asked.
    std::vector<int> m_changed; ///< The column in which each differs from the last, or -1 where a walk starts.
};

} // namespace

RowEffects effectsAt(const Predict& predict, const LabelledRows& points, const Decision& decision,
                     const Eigen::RowVectorXf& row, const StopToken& stop, int fixedClass)
{
    const Answers own = predict(row, stop);
    RowEffects found{own, points.isRegression() ? int{PredictedValue} : decision.classesFor(own.probabilities())[0], 0,
                     Eigen::RowVectorXf::Zero(row.size())};
    found.effectsOn = fixedClass < 0 ? found.predicted : fixedClass;
    const int count = 2 * std::clamp(queriesPerExplanation / 2 / static_cast<int>(row.size()), 5, 24);
    std::vector<int> order = indices(static_cast<int>(row.size()));
    Random random(0, Stream::Sample);
    Walks walks(predict, row, found);
    for (int walk = 0; walk < count; ++walk) {
        // An order and its reverse cancel much of each other's error.
        if (walk % 2 == 0)
            random.shuffle(order);
        else
            std::ranges::reverse(order);
        // Points come class by class, so even steps through them keep the classes' shares.
        walks.add(points.features.row((2 * walk + 1) * points.features.rows() / (2 * count)), order, stop);
    }
    walks.ask(stop);
    found.baseValue /= static_cast<float>(count);
    found.effects /= static_cast<float>(count);
    if (points.isRegression())
        found.effects *= static_cast<float>(points.labels.scale().unit);
    return found;
}

void Importance::add(const RowEffects& row)
{
    if (rows++ == 0)
        ofColumns.setZero(row.effects.size());
    ofColumns += (row.effects.cast<double>().cwiseAbs() - ofColumns) / static_cast<double>(rows);
}

std::vector<float> relianceAt(const Model& model, const Context& context, const Matrix& row, int predictedClass,
                              const StopToken& stop)
{
    if (context.parameters.areForVote()) {
        const Eigen::RowVectorXf weights = ballotAt(context, row).weights;
        return {weights.begin(), weights.end()};
    }
    // The gradient of the error from any other number is a multiple of the prediction's.
    constexpr float farValue = 100;
    const Labels label =
        context.isRegression() ? Labels({farValue}, context.labels.scale()) : context.labels.ofStratum(predictedClass);
    Eigen::VectorXf shares = model.gradient(context, {row, label}, stop).rowwise().norm();
    if (!(shares.sum() > 0))
        return {};
    shares /= shares.sum();
    return {shares.begin(), shares.end()};
}

std::vector<int> largestOf(const std::vector<float>& values, std::size_t count)
{
    std::vector<int> order = indices(static_cast<int>(values.size()));
    std::ranges::stable_sort(order, std::greater(), [&](int place) { return values[place]; });
    order.resize(std::min(count, order.size()));
    return order;
}

} // namespace icd
