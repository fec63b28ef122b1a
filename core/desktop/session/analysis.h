#pragma once

#include "core/desktop/geometry/nearby_answers.h"
#include "core/desktop/session/frame.h"

namespace icd {

/// For showing points that are no step of a run.
SnapshotPtr snapshotOf(Context context);

/// All but the random rows' scores and the intervals.
Evaluation evaluate(const Predict& predict, const LabelledRows& rows, const Decision& decision, const StopToken& stop);
/// Redoes the parts that follow from a decision. `labels` may go on beyond the evaluated rows.
void applyDecision(Evaluation& evaluation, const Labels& all, const Decision& decision);

/// With everything that the plane hides at its mean.
DecisionMap mapOf(const Predict& predict, const Plane& plane, const Region& region, const MapDetail& detail,
                  const StopToken& stop);

/// Whether a view's map is made from the answers to nearby rows, rather than as a slice.
bool usesNearbyRows(const ViewRequest& view);
NearbyAnswers nearbyAnswersOf(const Predict& predict, const Overview& overview, const Plane& plane, int rows,
                              const StopToken& stop);
/// The map that a view asks for. Where its plane hides columns, it comes with its agreement.
DecisionMap mapOfView(const Predict& predict, const Overview& overview, const ViewRequest& view,
                      const Decision& decision, const MapDetail& detail, const StopToken& stop);

/// On the first thousand validation rows.
double validationLoss(const Model& model, const Dataset& data, const Context& context, const StopToken& stop);
PointReport reportOnPoint(const Model& model, const Dataset& data, const Context& context, int point,
                          const StopToken& stop);

} // namespace icd
