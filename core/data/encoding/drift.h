#pragma once

#include "core/data/encoding/encoding.h"

namespace icd {

/// Compares queries with the rows that a context was made from, and finds what cannot be chance: other units, an
/// impossible value, a blank row, an empty
/// column, or mostly unknown categories or labels.
class DriftWatch {
public:
    DriftWatch(const Encoding& encoding, const Matrix& points);

    void addNumbers(int feature, const std::vector<double>& values);
    /// `feature` is -1 for the label. `unknown` cells are not among the `missing`.
    void addCounts(int feature, std::int64_t cells, std::int64_t gaps, std::int64_t unknown);
    void addBlankRows(int rows) { m_blankRows += rows; }

    /// One for each column that has drifted, with the code "drift".
    Notes notes() const;

private:
    struct Watched {
        std::string name;
        ValueKind kind = ValueKind::Category;
        double usualMissingShare = 0;
        double mean = 0;
        double spread = 0; ///< A standard deviation, or 0 if it is not known.
        double pooledShare = 0;
        double middle = 0; ///< The width of the points' middle half.

        std::int64_t cells = 0, gaps = 0, unknown = 0, numbers = 0, far = 0;
        double sum = 0; ///< In spreads from the mean.
        double low = std::numeric_limits<double>::infinity();
        double high = -std::numeric_limits<double>::infinity();

        std::vector<double> plausible = {};
        std::int64_t strays = 0; ///< Numbers beyond that.
        double firstStray = 0;

        std::string complaint() const;
    };

    std::vector<Watched> m_columns; ///< The label, and then the features.
    std::int64_t m_blankRows = 0;
};

} // namespace icd
