#pragma once

#include "core/base/answers.h"
#include "core/base/context.h"

namespace icd {

// What stands between a network and its answers for a numeric label. docs/regression.md gives the method.

/// Queries within the edges of the training rows, which is where the network is asked.
Matrix withinEdges(const Matrix& queries, const ContextParameters& parameters);

/// From the network's NumberOutputs there to the answers at `queries`, whose intervals hold that share.
Matrix linkedOutputs(Matrix outputs, const Matrix& queries, const ContextParameters& parameters, double interval);

/// How many doubts an interval of that share reaches on either side.
float reachInDoubts(double interval);

/// The context as its network is trained: it answers in logarithms if it has that link.
Context unlinked(Context context);

/// The same labels in the link's logarithms. Without one, as they are.
Labels inLogs(const Labels& labels, const std::vector<float>& logLink);
Eigen::ArrayXf fromLogs(const Eigen::ArrayXf& logs, const std::vector<float>& logLink);

/// A link for labels that are all above `zero` and span many decades. Empty for any others.
std::vector<float> logLinkFor(const Labels& labels, float zero);

/// Beyond the `edges` [2, columns], doubt grows as fast as each column moves the label. The columns among `dates` go
/// on along their trend, if that has been steady.
Matrix extrapolationFor(const LabelledRows& rows, const Matrix& edges, const std::vector<int>& dates);

} // namespace icd
