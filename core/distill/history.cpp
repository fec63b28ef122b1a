#include "core/distill/history.h"

#include <algorithm>

namespace icd {
namespace {

constexpr std::size_t maxEntries = 1500;
constexpr std::int64_t maxHistoryBytes = 32 << 20;
constexpr std::size_t minSnapshots = 4; // However large each one is.

int stepOf(const SnapshotPtr& snapshot)
{
    return snapshot->step;
}

/// Each stride divides the next, and round steps survive the longest.
int wider(int stride)
{
    int leading = stride;
    while (leading >= 10)
        leading /= 10;
    return stride * (leading == 1 ? 2 : 5);
}

} // namespace

History::History(std::vector<SnapshotPtr> snapshots, std::vector<CurvePoint> curve, int snapshotStride, int curveStride)
    : m_snapshots(std::move(snapshots)), m_curve(std::move(curve)), m_snapshotStride(snapshotStride),
      m_curveStride(curveStride)
{
}

SnapshotPtr History::bestBeforeEdit(const Snapshot& latest, bool needsRounding) const
{
    int lastEdit = latest.edited ? latest.step : 0;
    for (const SnapshotPtr& earlier : m_snapshots) {
        if (earlier->edited && earlier->step <= latest.step)
            lastEdit = std::max(lastEdit, earlier->step);
    }
    const bool wantsRounded = needsRounding && std::ranges::any_of(m_snapshots, [&](const SnapshotPtr& earlier) {
                                  return earlier->isRounded && earlier->step < lastEdit;
                              });
    SnapshotPtr best;
    for (const SnapshotPtr& earlier : m_snapshots) {
        const bool counts = earlier->step < lastEdit && (!wantsRounded || earlier->isRounded || earlier->edited);
        if (counts && (!best || isBetter(*earlier, *best)))
            best = earlier;
    }
    return best;
}

void History::add(Snapshot snapshot, const Snapshot& bestSinceEdit, bool needsRounding)
{
    if (const SnapshotPtr earlier = bestBeforeEdit(snapshot, needsRounding);
        earlier && isBetter(*earlier, bestSinceEdit))
        m_best = earlier;
    else if (!m_best || m_best->step != bestSinceEdit.step || m_best->step >= snapshot.step)
        m_best = std::make_shared<const Snapshot>(bestSinceEdit);
    const int bestStep = m_best->step;
    const int step = snapshot.step;
    const auto isSurplus = [&](int other, int stride) {
        return other > step || (other % stride != 0 && other != bestStep && other != step);
    };
    const auto thinSnapshots = [&](bool keepEdits) {
        std::erase_if(m_snapshots, [&](const SnapshotPtr& other) {
            return isSurplus(other->step, keepEdits && (other->edited || other->twin) ? 1 : m_snapshotStride);
        });
    };
    const auto thinCurve = [&] {
        std::erase_if(m_curve, [&](const CurvePoint& point) { return isSurplus(point.step, m_curveStride); });
    };

    std::erase_if(m_curve, [&](const CurvePoint& point) { return point.step == step; });
    thinCurve();
    m_curve.push_back({step, snapshot.loss, snapshot.validation});
    while (m_curve.size() > maxEntries) {
        m_curveStride = wider(m_curveStride);
        thinCurve();
    }

    std::erase_if(m_snapshots, [&](const SnapshotPtr& other) { return other->step == step; });
    thinSnapshots(true);
    m_snapshots.push_back(std::make_shared<const Snapshot>(std::move(snapshot)));
    while (m_snapshots.size() > maxEntries || (bytes() > maxHistoryBytes && m_snapshots.size() > minSnapshots)) {
        m_snapshotStride = wider(m_snapshotStride);
        thinSnapshots(false);
    }
}

void History::conclude(Snapshot snapshot)
{
    const auto best = std::make_shared<const Snapshot>(snapshot);
    add(std::move(snapshot), *best);
    m_best = best;
}

void History::reopen(const Snapshot& current, const Snapshot& bestSinceEdit, bool needsRounding)
{
    if (!m_snapshots.empty() && last()->twin)
        m_best = m_best ? m_best : last();
    else
        add(current, bestSinceEdit, needsRounding);
}

const SnapshotPtr& History::at(int step) const
{
    const auto later = std::ranges::upper_bound(m_snapshots, step, {}, stepOf);
    return later == m_snapshots.begin() ? *later : *std::prev(later);
}

const SnapshotPtr& History::after(int step) const
{
    const auto later = std::ranges::upper_bound(m_snapshots, step, {}, stepOf);
    return later == m_snapshots.end() ? last() : *later;
}

bool History::isEditedBy(int step) const
{
    return std::ranges::any_of(m_snapshots, [&](const SnapshotPtr& own) { return own->edited && own->step <= step; });
}

std::int64_t History::bytes() const
{
    if (m_snapshots.empty())
        return 0;
    const Context& context = last()->context;
    std::int64_t numbers =
        2 * context.features.size() + context.parameters.labelShifts.size() + context.parameters.columnWeights.size();
    for (const ColumnCurve& curve : context.parameters.curves)
        numbers += 2 * std::ssize(curve.from);
    return numbers * std::int64_t{sizeof(float)} * std::ssize(m_snapshots);
}

} // namespace icd
