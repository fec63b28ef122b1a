#pragma once

#include "core/pipeline/export/audit.h"
#include "core/pipeline/run.h"

namespace icd {

/// What a run's points, and what they are compared with, predict at rows that none of them has learnt.
struct HeldOutAnswers {
    Labels labels;
    std::vector<int> bundles = {}; ///< As for comparePaired.
    Answers own = {};
    std::vector<Answers> random = {}; ///< Of as many random training rows, for each draw.
    std::optional<Scores> teacher = {};
    int folds = 0; ///< 0 for the run's test rows.
    MembershipAttack attack = {};
    std::vector<int> rows = {}; ///< Of the table, if there are folds.
    Answers ofTeacher = {};     ///< Empty if it is no longer at hand.
};

/// Takes a run's points to those that an export would hold.
using AsWritten = std::function<Context(const Run&, const Context&)>;

/// Once `isLate`, it makes no more draws.
HeldOutAnswers answersAtTestRows(const Run& run, const Context& written, const std::function<bool()>& isLate,
                                 const StopToken& stop);

/// A tenth of a small table is too few rows to score on. So each fifth is held out in turn from a brief run of that
/// size. Empty for a longer table, for one whose split matters, for a frozen network, for a teacher that was asked for,
/// or once `isLate`.
std::optional<HeldOutAnswers> crossValidated(const Run& run, int points, const AsWritten& asWritten,
                                             const std::function<bool()>& isLate, const StopToken& stop);

} // namespace icd
