#pragma once

#include "core/base/answers.h"
#include "core/base/metrics/metrics.h"
#include "core/data/encoding/dataset.h"
#include "core/distill/problem.h"
#include "core/nn/model/model.h"

#include <span>

namespace icd {

/// What every learner is given. There is no place for test rows.
struct LearningProblem {
    const LabelledRows& training;
    const LabelledRows& validation;
    Model model;    ///< For plain rows.
    int points = 0; ///< For those that stand on a few rows.
    std::uint64_t seed = 0;
    Context distilled = {}; ///< As exported. Only learners that say so need it.
    std::vector<CategoryGrid> categories = {};
    std::optional<Model> distilledFor = {}; ///< If that is another model.
};

struct FittedLearner {
    Predict predict;
    Context points = {}; ///< The few rows that it stands on, if any.
};

struct Learner {
    enum class Kind : std::uint8_t {
        Baseline,   ///< Stands beside a run in the window.
        Further,    ///< The same, but only if it is asked for by name.
        Costly,     ///< Only if it is asked for by name, on the command line.
        RandomRows, ///< Needs no distillation either, but the window has its own place for it.
        Distilled,  ///< Needs LearningProblem::distilled.
    };

    std::string name;
    std::string title; ///< As it reads within a sentence.
    Kind kind;
    /// Empty where the learner cannot take the problem.
    std::optional<FittedLearner> (*fit)(const LearningProblem& problem, const StopToken& stop);
    std::string limit = {}; ///< Why that would be, as it reads after "since".
};

struct LearnerResult {
    Scores scores;
    double seconds = 0; ///< To fit and to predict.
};

struct Trial {
    FittedLearner fitted;
    LearnerResult result;
};

/// Every learner, in the order in which results are shown.
std::span<const Learner> learners();

/// Throws InputError for an unknown name.
const Learner& learnerNamed(const std::string& name);

/// Fits a learner, and scores it on `test`. Empty where it cannot take the problem.
std::optional<Trial> tryLearner(const Learner& learner, const LearningProblem& problem, const LabelledRows& test,
                                const StopToken& stop = {});

} // namespace icd
