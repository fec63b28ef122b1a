#pragma once

#include "core/data/encoding/encoding.h"

namespace icd {

/// Target encoding, of which only the order is kept: how each category's class shares, among some rows, differ from the
/// table's.
struct CategoryShares {
    CategoryShares(const Table& table, const Column& column, const std::vector<int>& rows);

    /// The one, among the classes, in which the categories differ most. A numeric label's bands have their own order.
    Eigen::VectorXd direction() const;
    Eigen::VectorXd positionsAlong(const Eigen::VectorXd& direction) const { return excess * direction; }

    Eigen::VectorXd sizes;  ///< [categories]
    Eigen::MatrixXd excess; ///< [categories, classes]
    bool areBands;
};

/// Cross-fitting. A rare category's place in the order comes largely from the very rows that have it, so it gives their
/// labels away. This is `encoded`, which is of `rows`, with each such cell at the place that other rows alone would
/// have given it. Empty if no column has many rare categories.
std::optional<LabelledRows> crossFitted(const LabelledRows& encoded, const Table& table, const Encoding& encoding,
                                        const std::vector<int>& rows);

} // namespace icd
