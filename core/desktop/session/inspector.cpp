#include "core/desktop/session/inspector.h"

#include "core/desktop/session/analysis.h"

namespace icd {
namespace {

constexpr int mostCountedRows = 20'000;
constexpr int mostFrozenCountedRows = 4000;
constexpr int importanceRows = 100;
constexpr int mostAnsweredSelection = 2000;

/// Of two, the threshold's or else the rarer, so that the signs of effects compare. Otherwise -1.
int fixedClassOf(const Run& run)
{
    const Labels& labels = run.data()->training.labels;
    if (labels.classCount() != 2)
        return -1;
    const int chosen = run.decision().thresholdClass;
    return chosen >= 0 ? chosen : labels.targets().col(0).mean() < 0.487F ? 0 : 1;
}

} // namespace

void Inspector::outdate(bool isResized)
{
    m_explanationIsFresh = m_cardsAreFresh = m_countsAreFresh = false;
    m_loss.reset();
    m_importanceSoFar = {};
    m_selectionAnswers.reset();
    if (isResized) {
        m_explanation.reset();
        m_cards.reset();
    }
}

void Inspector::request(const ViewRequest& old, const ViewRequest& view)
{
    if (view.row != old.row)
        m_explanation.reset();
    if (view.row != old.row || view.whatIf != old.whatIf)
        m_explanationIsFresh = false;
    if (view.selection != old.selection) {
        m_cardsAreFresh = m_countsAreFresh = false;
        m_selectionAnswers.reset();
    }
    if (view.cardsInView != old.cardsInView)
        m_cardsAreFresh = false;
}

void Inspector::explainRow(const Scope& scope, const StopToken& stop)
{
    const ViewRequest& view = scope.view;
    Eigen::RowVectorXf cells = RealRows(*scope.run.data()).pick({view.row}).features;
    const Answers unchanged = scope.predict(cells, stop);
    for (const auto& [feature, value] : view.whatIf)
        cells[feature] = value;
    const RowEffects found =
        effectsAt(scope.predict, scope.context, scope.run.decision(), cells, stop, fixedClassOf(scope.run));
    m_explanation = std::make_shared<const RowExplanation>(
        RowExplanation{found, view.row, cells, unchanged,
                       relianceAt(scope.run.model().model, scope.context, cells, found.predicted, stop)});
    m_explanationIsFresh = true;
}

void Inspector::makeCards(const Scope& scope, const StopToken& stop)
{
    const Dataset& data = *scope.run.data();
    const Context& context = scope.context;
    std::vector<PointCard> cards = m_countsAreFresh ? *m_cards : std::vector<PointCard>(context.size());
    if (!m_countsAreFresh) {
        const std::vector<int> selection = scope.view.selection ? *scope.view.selection : std::vector<int>();
        const int most = scope.run.settings().forVote ? mostCountedRows : mostFrozenCountedRows;
        const Matrix asked = RealRows(data).pick(selection, most).features;
        // As an export counts them.
        const bool countsAll = scope.run.settings().learnsAllRows && data.table->rows <= most;
        const std::vector<PointSummary> summaries =
            summariesOf(scope.run, countsAll ? std::make_shared<const Dataset>(withAllRows(data)) : scope.run.data(),
                        context, most, stop, asked);
        for (int point = 0; point < context.size(); ++point) {
            cards[point] = {.summary = summaries[point], .need = m_loss ? (*m_cards)[point].need : std::nullopt};
            int& selected = cards[point].summary.askedRows;
            selected = static_cast<int>(selected * std::ssize(selection) / std::max<Eigen::Index>(1, asked.rows()));
        }
    }
    for (const int point : scope.view.cardsInView) {
        stop.check();
        if (point >= context.size() || !cards[point].nearest.empty())
            continue;

        cards[point].nearest = nearestRows(context.features.row(point), data.training.features, 3);
    }
    m_cards = std::make_shared<const std::vector<PointCard>>(std::move(cards));
    m_cardsAreFresh = m_countsAreFresh = true;
}

bool Inspector::refine(const Scope& scope, const StopToken& stop)
{
    const Dataset& data = *scope.run.data();
    const ViewRequest& view = scope.view;
    if (view.listsRows && view.selection && !m_selectionAnswers) {
        const std::vector<int> first(view.selection->begin(),
                                     view.selection->begin() +
                                         std::min<std::ptrdiff_t>(std::ssize(*view.selection), mostAnsweredSelection));
        m_selectionAnswers = std::make_shared<const Answers>(scope.predict(RealRows(data).pick(first).features, stop));
        return true;
    }
    const int wanted = std::min(importanceRows, data.test.size());
    if (!view.listsRows || m_importanceSoFar.rows >= wanted)
        return measureNeed(scope, stop);
    m_importanceSoFar.add(effectsAt(scope.predict, scope.context, scope.run.decision(),
                                    data.test.features.row(m_importanceSoFar.rows), stop));
    if (m_importanceSoFar.rows % 10 == 0 || m_importanceSoFar.rows == wanted)
        m_importance = std::make_shared<const Importance>(m_importanceSoFar);
    return true;
}

bool Inspector::measureNeed(const Scope& scope, const StopToken& stop)
{
    if (scope.view.cardsInView.empty() || !m_cardsAreFresh)
        return false;
    std::vector<int> wanted = scope.view.cardsInView;
    if (scope.view.wantsEveryNeed)
        std::ranges::copy(indices(scope.context.size()), std::back_inserter(wanted));
    const auto next = std::ranges::find_if(
        wanted, [&](int point) { return point < scope.context.size() && !(*m_cards)[point].need; });
    if (next == wanted.end())
        return false;
    const Model& model = scope.run.model().model;
    if (!m_loss)
        m_loss = validationLoss(model, *scope.run.data(), scope.context, stop);
    std::vector<PointCard> cards = *m_cards;
    cards[*next].need = validationLoss(model, *scope.run.data(), scope.context.without(*next), stop) - *m_loss;
    m_cards = std::make_shared<const std::vector<PointCard>>(std::move(cards));
    return true;
}

void Inspector::describe(Frame& frame) const
{
    frame.explanation = m_explanation;
    frame.cards = m_cards;
    frame.importance = m_importance;
    frame.selectionAnswers = m_selectionAnswers;
}

} // namespace icd
