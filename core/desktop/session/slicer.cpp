#include "core/desktop/session/slicer.h"

#include "core/desktop/session/analysis.h"
#include "core/findings/weak_slices.h"

namespace icd {

namespace {

constexpr std::size_t mostRocCorners = 300;

std::vector<RocPoint> thinned(const std::vector<RocPoint>& curve)
{
    std::vector<RocPoint> kept;
    for (std::size_t corner = 0; corner < curve.size(); ++corner) {
        if (corner % (1 + curve.size() / mostRocCorners) == 0 || corner + 1 == curve.size())
            kept.push_back(curve[corner]);
    }
    return kept;
}

Focus focusOf(const Slicer::Scope& scope, const Selection& selection, const StopToken& stop)
{
    const Findings& findings = *scope.findings;
    Focus focus{scope.findings, selection};
    focus.heldOut = selection ? findings.heldOutAmong(*selection) : findings.heldOut;
    for (int label = 0; label < focus.heldOut.labels.classCount(); ++label) {
        stop.check();
        focus.roc.push_back(
            thinned(rocCurve(focus.heldOut.answers.probabilities(), focus.heldOut.labels.classes(), label)));
    }
    if (!selection)
        return focus;
    focus.score = scoreSlice(findings, scope.decision, *selection);
    focus.scoreOfAll = scoreSlice(findings, scope.decision, indices(RealRows(*findings.data).count()));
    focus.curves = effectCurvesOf(findings, findings.importantFeatures(), *selection, stop);
    for (const std::vector<int>& group : findings.groups)
        focus.selectedOfPoint.push_back(static_cast<int>(
            std::ranges::count_if(group, [&](int row) { return std::ranges::binary_search(*selection, row); })));
    return focus;
}

Weaknesses weaknessesOf(const Slicer::Scope& scope, const StopToken& stop)
{
    const Findings& findings = *scope.findings;
    Weaknesses found{std::make_shared<const std::vector<Slice>>(weakSlicesOf(findings, scope.decision, stop)),
                     mistakesOf(findings.heldOut.answers, findings.heldOut.labels, scope.decision),
                     {}};
    for (int& mistake : found.mistakes)
        mistake = findings.heldOut.rows[mistake];
    if (scope.beforeEdit)
        found.ofEdit = outcomeOfEdit(*findings.data, *scope.beforeEdit, findings.answers, scope.decision);
    return found;
}

} // namespace

bool Slicer::work(const Scope& scope, const StopToken& stop)
{
    const ViewRequest& view = scope.view;
    const Of& findings = scope.findings;
    const auto binned = [&](int column) { return binningOf(*view.data, RealRows(*view.data).minGroup(), column); };
    const Selection several = view.selection && view.selection->size() > 1 ? view.selection : nullptr;
    const RowQuery query = view.rowQuery.value_or(RowQuery());
    const Selection listed = query.which == RowQuery::Selected ? view.selection : nullptr;
    const auto list = [&] {
        const std::vector<int> none;
        const std::vector<int>& mistakes = m_weaknesses.value ? m_weaknesses.value->mistakes : none;
        return listRows(view.data, findings, scope.decision,
                        query.which == RowQuery::All        ? indices(RealRows(*view.data).count())
                        : query.which == RowQuery::Mistakes ? mistakes
                        : listed                            ? *listed
                                                            : none,
                        query, stop);
    };
    const int sliced = view.slicedColumn.value_or(-1);
    const bool hasFindings = findings != nullptr;
    return m_colouring.update([&] { return binned(view.colouredColumn); }, view.colouredColumn >= 0, view.data,
                              view.colouredColumn) ||
           m_focus.update([&] { return focusOf(scope, several, stop); }, hasFindings, findings, scope.decision,
                          several) ||
           m_weaknesses.update([&] { return weaknessesOf(scope, stop); }, hasFindings, findings, scope.decision,
                               scope.beforeEdit) ||
           m_slices.update(
               [&] {
                   return sliced < 0 ? importantSlicesOf(*findings, scope.decision, stop)
                                     : slicesOf(*findings, scope.decision, binned(sliced));
               },
               hasFindings && view.slicedColumn, findings, scope.decision, sliced) ||
           m_rowList.update(list, view.rowQuery.has_value(), view.data, findings, scope.decision, listed, query);
}

void Slicer::describe(Frame& frame) const
{
    frame.colouring = m_colouring.value;
    frame.focus = m_focus.value;
    frame.weaknesses = m_weaknesses.value;
    frame.slices = m_slices.value;
    frame.rowList = m_rowList.value;
}

} // namespace icd
