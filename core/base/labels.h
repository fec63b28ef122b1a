#pragma once

#include "core/base/matrix.h"
#include "core/base/task.h"

#include <algorithm>
#include <cstdint>
#include <variant>
#include <vector>

namespace icd {

/// The most that any model takes.
inline constexpr int mostClasses = 250;

/// Of two classes with these shares, or the second if they are about equally common. Otherwise -1.
inline int rarerClassOf(const Matrix& shares)
{
    return shares.size() != 2 ? -1 : shares(0) < 0.95F * shares(1) ? 0 : 1;
}

/// What rows must know of a numeric label, whose values they hold standardised.
struct LabelScale {
    double unit = 1;               ///< What a value of 1 is in the user's units.
    std::vector<float> edges = {}; ///< Each band's upper end, but the last's.

    int bandOf(float value) const { return static_cast<int>(std::ranges::lower_bound(edges, value) - edges.begin()); }
    bool operator==(const LabelScale&) const = default;
};

/// One label for each of some rows: all classes, or all numbers. Asking for the other task's throws.
///
/// Code that splits, groups or colours rows needs only their *strata*: the class, or the band that a number falls in.
class Labels {
public:
    Labels() = default;
    /// From 0 to `classes` - 1. A query without a known label has -1.
    Labels(std::vector<int> classOfRow, int classes) : m_strata(std::move(classOfRow)), m_kind(Classes{classes}) {}
    /// Standardised. A query without a label has NaN, and the stratum -1.
    Labels(std::vector<float> numbers, LabelScale scale);

    Task task() const { return std::holds_alternative<Numbers>(m_kind) ? Task::Regression : Task::Classification; }
    int size() const { return static_cast<int>(m_strata.size()); }

    const std::vector<int>& strata() const { return m_strata; }
    int stratum(int row) const { return m_strata[row]; }
    int strataCount() const;
    /// How much each row counts, with a mean of about 1. Empty if all count alike.
    const std::vector<float>& weights() const { return m_weights; }
    float weight(int row) const { return m_weights.empty() ? 1 : m_weights[row]; }
    Eigen::ArrayXf weightColumn() const;
    void setWeights(std::vector<float> weights) { m_weights = std::move(weights); }
    /// [1, targets]: the weighted mean of `targets`.
    Eigen::RowVectorXf meanTargets() const;

    /// Each row's class or number.
    std::vector<float> values() const;
    /// What a learner is to give: one-hot rows [rows, classes], or the numbers [rows, 1].
    Matrix targets() const;
    float target(int row, int output) const
    {
        const auto* own = std::get_if<Numbers>(&m_kind);
        return own != nullptr ? own->values[row] : static_cast<float>(m_strata[row] == output);
    }
    int targetCount() const { return std::max(1, classCount()); }

    const std::vector<int>& classes() const;
    /// 0 for numbers.
    int classCount() const;

    const std::vector<float>& numbers() const { return std::get<Numbers>(m_kind).values; }
    Eigen::Map<const Eigen::VectorXf> numberColumn() const { return {numbers().data(), size()}; }
    const LabelScale& scale() const { return std::get<Numbers>(m_kind).scale; }
    /// It keeps the weights, if there are as many rows.
    Labels withNumbers(const Eigen::VectorXf& numbers) const;

    Labels pick(const std::vector<int>& rows) const;
    /// One label of this kind: that class, or the middle of that band.
    Labels ofStratum(int stratum) const;
    // Both take labels of the same kind.
    void append(const Labels& more);
    void assign(int row, const Labels& one);

    bool operator==(const Labels&) const = default;

private:
    struct Classes {
        int count;
        bool operator==(const Classes&) const = default;
    };
    struct Numbers {
        std::vector<float> values;
        LabelScale scale;
        bool operator==(const Numbers&) const = default;
    };

    std::vector<int> m_strata;
    std::vector<float> m_weights;
    std::variant<Classes, Numbers> m_kind = Classes{0};
};

} // namespace icd
