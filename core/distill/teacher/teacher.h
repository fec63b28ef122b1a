#pragma once

#include "core/distill/problem.h"
#include "core/nn/model/model.h"

#include <array>

namespace icd {

/// Rows with a teacher's soft targets: the probabilities [rows, classes] that the points are to give there, or the
/// number and the variance of the labels around it, [rows, 2].
struct SoftLabelledRows {
    Matrix rows;
    Matrix targets;
};

/// What validation rows decide about a teacher.
struct TeacherPlan {
    int boostingRounds = 0;
    std::array<float, 3> weights{};           ///< Of the network, the boosted trees and the extra trees.
    std::optional<int> correctionRounds = {}; ///< Of the boosting on what an updated export gets wrong.
    // For a numeric label, whose first member is a Gaussian process in place of the network.
    int roundsInLogs = 0;
    std::array<float, 2>
        weightsInLogs{}; ///< Of the first two members, fitted again to the logarithm of a skewed label.
    float meanSquaredError = 0;
};

/// Knowledge distillation's teacher, as a plain value: what it says at the rows that the points are to learn from.
struct Teacher {
    SoftLabelledRows learnt;  ///< The training rows, and then mixup rows.
    SoftLabelledRows heldOut; ///< More mixup rows, by which steps are judged.
    TeacherPlan plan;
    std::array<Scores, 4> validation; ///< Of each member, and then of their mixture.
    int leastPoints = 0;              ///< Fewer could not hold what it knows, whatever trials on its targets suggest.

    /// There was no time for one, so the points learn the labels alone.
    bool isEmpty() const { return learnt.rows.rows() == 0; }
};

/// What a kind of teacher gives.
struct TeacherTargets {
    Matrix atTraining;
    Matrix atQueries;
    TeacherPlan plan;
    std::array<Scores, 4> validation;
};

/// Fits a teacher to the problem's training rows: `network` with them as its context, boosted trees and extra trees.
/// With a `plan`, the validation rows decide nothing. It answers at any `synthetic` rows too, without learning from
/// them.
Teacher fitTeacher(const DistillProblem& problem, const Model& network, std::uint64_t seed,
                   const std::optional<TeacherPlan>& plan, const StopToken& stop, const Matrix& synthetic = {});

/// For a problem whose rows are all synthetic: where to ask, with no targets yet.
Teacher unansweredTeacher(const DistillProblem& problem, std::uint64_t seed, const StopToken& stop);

} // namespace icd
