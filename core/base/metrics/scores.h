#pragma once

#include "core/base/labels.h"

#include <limits>
#include <span>
#include <string>

// A score that the rows leave undefined is NaN: all of them for no rows, and AUC for a single class.

namespace icd {

inline constexpr double undefinedScore = std::numeric_limits<double>::quiet_NaN();

struct ClassScores {
    double auc = undefinedScore; ///< One against the rest, averaged over the classes present.
    double f1 = undefinedScore;  ///< Weighted by class size.
    double accuracy = undefinedScore;
    double logLoss = undefinedScore;          ///< In nats.
    double balancedAccuracy = undefinedScore; ///< The mean of the recalls of the classes present.
};

struct NumberScores {
    double r2 = undefinedScore;
    double rmse = undefinedScore; ///< In the label's units, as is the next.
    double mae = undefinedScore;
    double coverage = undefinedScore;     ///< The share of rows within their intervals.
    double squaredError = undefinedScore; ///< The mean, of the standardised label.
};

/// One score that is reported.
struct Metric {
    enum class Unit : std::uint8_t { Share, Label, Other };

    const char* key; ///< In JSON.
    const char* title;
    Unit unit;
    std::variant<double ClassScores::*, double NumberScores::*> member;
};

/// The first is the primary one, by which learners are ranked: AUC or R².
std::span<const Metric> metricsOf(Task task);

/// The scores of one task. Asking for the other's throws.
class Scores {
public:
    Scores() = default;
    Scores(const ClassScores& scores) : m_scores(scores) {}
    Scores(const NumberScores& scores) : m_scores(scores) {}
    /// All undefined.
    static Scores none(Task task) { return task == Task::Regression ? Scores(NumberScores()) : Scores(); }

    Task task() const
    {
        return std::holds_alternative<NumberScores>(m_scores) ? Task::Regression : Task::Classification;
    }
    bool isRegression() const { return task() == Task::Regression; }
    const ClassScores& classes() const { return std::get<ClassScores>(m_scores); }
    const NumberScores& numbers() const { return std::get<NumberScores>(m_scores); }

    std::span<const Metric> metrics() const { return metricsOf(task()); }
    double operator[](const Metric& metric) const;
    void set(const Metric& metric, double value);
    /// By its key. Undefined for one of the other task.
    double named(std::string_view key) const;

    double primary() const { return (*this)[metrics().front()]; }
    std::string primaryName() const { return metrics().front().title; }
    /// What learning lowers.
    double loss() const { return isRegression() ? numbers().squaredError : classes().logLoss; }

private:
    std::variant<ClassScores, NumberScores> m_scores;
};

/// Of each metric, over one or more scores.
Scores meanOf(const std::vector<Scores>& all);
Scores operator-(Scores first, const Scores& second);

} // namespace icd
