#pragma once

#include "core/nn/model/model.h"

// One layer of attention with nothing pretrained: Nadaraya and Watson's estimator on learned points, in H heads.
//
//   outputs(q) = Σ_h gain_h / H · Σ_j softmax_j(mass_hj − |seen_h(q) − seen_h(point_j)|² / 2) · vote_j
//   seen_hf(x) = weight_hf · (x + bend_hf(x)), or weight_hf · place_hf(x) for a category
//
// There are O outputs: the classes' logits, or a number and the logarithm of its spread. A context holds the rest:
//
//   grids          for each of the F columns, the knots between which its bend is straight, or its categories
//   labelShifts    [n, O + H]: what each point's vote has beyond that of its plain label, and then its masses
//   columnWeights  [F + 1 + knots, H]: the logs of the columns' weights, those of the gains, and then each column's
//                  bends or places

namespace icd {

Model voteModel(Device device);

/// Rows that were not made for it vote as they are, by a distance that counts every column alike.
Context withPlainVotes(Context context);

/// With more points, whose votes and masses hardly change any prediction.
Context withQuietPoints(const Context& context, const LabelledRows& added);
/// With one more, which has half of the say where it stands.
Context withHeardPoint(const Context& context, const LabelledRows& added);

/// How some rows' outputs come about. For one row they are exactly `weights` · `votes`.
struct Ballot {
    Eigen::RowVectorXf weights; ///< [n]: each point's share of the say, as a mean over the rows.
    Matrix votes;               ///< [n, O]: the outputs if that point alone were heard.
    float gain = 1;             ///< By how much a label shift moves a vote.
};
Ballot ballotAt(const Context& context, const Matrix& rows);

} // namespace icd
