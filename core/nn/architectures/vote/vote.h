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

/// [n, O]: the votes of the labels alone.
Matrix plainVotes(const Labels& labels);

/// With more points, whose votes and masses hardly change any prediction.
Context withQuietPoints(const Context& context, const LabelledRows& added);

} // namespace icd
