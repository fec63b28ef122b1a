#pragma once

#include "core/distill/teacher/teacher.h"

namespace icd {

/// A mixture of a Gaussian process, boosted trees and extra trees. `queries` begin with the validation rows.
TeacherTargets fitNumberTeacher(const LabelledRows& training, const LabelledRows& validation,
                                const std::vector<ColumnCurve>& curves, const Matrix& queries, std::uint64_t seed,
                                const std::optional<TeacherPlan>& plan, const StopToken& stop);

} // namespace icd
