#include "core/desktop/session/edits.h"
#include "widgets/window/run_controller.h"

// The parts of RunController that change the points by hand.

namespace icd {

namespace {

constexpr int mostStridesOfNudge = 30;
constexpr int rowsBehindNewPoint = 10;

} // namespace

void RunController::dragSelected(const Eigen::Vector2f& position)
{
    if (!hasSelection())
        return;
    if (!std::exchange(m_isDragging, true)) {
        m_playAfterDrop = m_frame->playing;
        m_timer.setInterval(dragFrameMilliseconds);
        m_session.send(&Workbench::pause);
    }
    Snapshot moved = withPointDragged(*snapshot(), m_view.selected, m_view.plane, position, m_view.data->encoding);
    if (heightIsLabel())
        moved = withPointRevalued(std::move(moved), m_view.selected, position.y());
    if (moved.context == snapshot()->context) // It has yet to reach another valid value.
        return;
    m_edited = std::make_shared<const Snapshot>(std::move(moved));
    m_session.sendLatest("preview",
                         [data = m_view.data, edited = m_edited](Workbench& bench) { bench.preview(data, *edited); });
    m_frameIsDue = true;
}

void RunController::dropSelected()
{
    m_timer.setInterval(frameMilliseconds);
    if (!std::exchange(m_isDragging, false))
        return;
    if (m_edited)
        commit(*m_edited);
    if (m_playAfterDrop)
        m_session.send(&Workbench::play);
}

void RunController::nudgeSelected(const Eigen::Vector2f& by)
{
    if (!hasSelection())
        return;
    const Context before = snapshot()->context;
    const Eigen::Vector2f place = m_view.plane.project(before).row(m_view.selected).transpose();
    for (int strides = 1; strides <= mostStridesOfNudge && snapshot()->context == before;
         ++strides) // To the next valid value.
        dragSelected(place + static_cast<float>(strides) * by);
    dropSelected();
}

void RunController::addPoint(const Eigen::Vector2f& position, std::optional<int> label)
{
    if (!snapshot())
        return;
    // The rows nearby give the columns that the plane hides their values, which are then no one row's.
    const LabelledRows& rows = m_frame->info->overview->training;
    std::vector<int> nearby;
    for (const Neighbour& neighbour :
         nearestRows(Matrix{{position.x(), position.y()}}, m_frame->info->overview->trainingOn(m_view.plane),
                     std::max(rowsBehindNewPoint, 2 * m_view.data->minGroup)))
        nearby.push_back(neighbour.row);
    const int point = snapshot()->context.size();
    Snapshot added = withPointAdded(*snapshot(), typicalCellsOf(rows.pick(nearby), m_view.data->encoding),
                                    label.value_or(rows.labels.stratum(nearby[0])));
    added = withPointDragged(std::move(added), point, m_view.plane, position, m_view.data->encoding);
    if (rows.isRegression() && !label)
        added = withPointRevalued(std::move(added), point,
                                  heightIsLabel() ? position.y() : rows.labels.pick(nearby).numberColumn().mean());
    commit(added);
    select(snapshot()->context.size() - 1);
}

void RunController::addPointForSelection()
{
    if (m_view.selection)
        m_session.send(
            [data = m_view.data, rows = m_view.selection](Workbench& bench) { bench.addPointFor(data, *rows); });
}

bool RunController::setCell(int point, int feature, const QString& text)
{
    if (!snapshot() || point >= snapshot()->context.size())
        return false;
    const std::optional<Snapshot> edited =
        withCellTyped(*snapshot(), point, feature, text.toStdString(), m_view.data->encoding);
    if (edited)
        commit(*edited);
    else
        emit m_session.failed({"bad-value", fmt::format("{} is no value of that column, so the point is as it was",
                                                        inQuotes(text.toStdString()))},
                              true);
    return edited.has_value();
}

void RunController::removeSelected()
{
    if (hasSelection())
        commit(withPointRemoved(*snapshot(), m_view.selected));
    select(-1);
}

void RunController::relabelSelected(std::optional<int> label)
{
    if (!hasSelection())
        return;
    const LabelledRows& context = snapshot()->context;
    commit(withPointRelabelled(*snapshot(), m_view.selected,
                               label.value_or(context.labels.stratum(m_view.selected) + 1) %
                                   context.labels.strataCount()));
}

void RunController::togglePin()
{
    if (hasSelection())
        commit(withPinToggled(*snapshot(), m_view.selected));
}

void RunController::commit(Snapshot edited)
{
    if (edited.context.size() == 0)
        return;
    m_edited = std::make_shared<const Snapshot>(std::move(edited));
    m_frameIsDue = true;

    m_session.send([this, data = m_view.data, sent = m_edited](Workbench& bench) {
        bench.commit(data, *sent);
        m_session.reply(bench, [this, sent] {
            if (m_edited == sent)
                m_edited.reset();
            m_frameIsDue = true;
        });
    });
}

} // namespace icd
