#pragma once

#include "core/desktop/geometry/nearby_answers.h"
#include "core/desktop/session/frame.h"

namespace icd {

/// For showing points that are no step of a run.
SnapshotPtr snapshotOf(Context context);

Evaluation evaluate(const Predict& predict, const LabelledRows& rows, const Decision& decision, const StopToken& stop);
/// The rows that get the wrong class, the most confident first, or that lie outside their intervals, the worst first.
/// `labels` may go on beyond the answers.
std::vector<int> mistakesOf(const Answers& answers, const Labels& labels, const Decision& decision);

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

/// Why a real row, with any cells that the view supposes, gets its prediction from `points`.
RowExplanation explainRow(const Run& run, const Context& points, const Predict& predict, const ViewRequest& view,
                          const StopToken& stop);

/// Its losses are on the first thousand validation rows.
PointReport reportOnPoint(const Model& model, const Dataset& data, const Context& context, int point,
                          const StopToken& stop);

} // namespace icd
