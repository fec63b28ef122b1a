#pragma once

#include "core/distill/problem.h"
#include "core/learners/ensemble/ensemble.h"
#include "core/nn/model/model.h"

namespace icd {

/// Rows with a teacher's soft targets: the probabilities [rows, classes] that the points are to give there, or the
/// number and the variance of the labels around it, [rows, 2].
struct SoftLabelledRows {
    Matrix rows;
    Matrix targets;
    std::vector<float> weights = {}; ///< Of the first rows. Any others count as 1.
};

/// Knowledge distillation's teacher, as a plain value: what it says at the rows that the points are to learn from.
struct Teacher {
    SoftLabelledRows learnt;  ///< The training rows, and then mixup rows.
    SoftLabelledRows heldOut; ///< Other such rows, by which steps are judged.
    Answers atAsked = {};
    SoftLabelledRows unlearnt =
        {}; ///< Where it cannot be asked: rows of its own that play no part, with its Answers' outputs.

    /// There was no time for one, so the points learn the labels alone.
    bool isEmpty() const { return learnt.rows.rows() == 0; }
};

enum class Effort : std::uint8_t {
    Sketch, ///< A draft that answers at few mixup rows.
    Draft,  ///< One fit of each member, which the validation rows stop and weigh.
    Bagged, ///< One for each of several folds of the training rows. The validation rows play no part.
};

struct TeacherWishes {
    Effort effort = Effort::Bagged;
    std::uint64_t seed = 0;
    Matrix synthetic = {};             ///< Rows that the points are to learn too, but the teacher is not.
    Matrix asked = {};                 ///< Rows that neither learns.
    std::optional<Model> network = {}; ///< A frozen one, to add to the ensemble.
};

Teacher fitTeacher(const DistillProblem& problem, const TeacherWishes& wishes, const StopToken& stop);

/// From another model's `answers` at the problem's first `real` training rows and at `others` after them, to the
/// targets there.
Matrix softTargetsFrom(const DistillProblem& problem, int real, const Matrix& others, const Answers& answers,
                       const StopToken& stop);

/// Of a longer table, only so many rows are taught by a teacher.
inline constexpr int mostTeacherRows = 100'000;

/// For a problem whose rows are all synthetic: where to ask, with no targets yet.
Teacher unansweredTeacher(const DistillProblem& problem, std::uint64_t seed, const StopToken& stop);

/// The problem's training rows, for a draft its validation rows, and then `others`, as an ensemble takes them.
EnsembleProblem ensembleProblemOf(const DistillProblem& problem, const Matrix& others, Effort effort,
                                  std::uint64_t seed);

} // namespace icd
