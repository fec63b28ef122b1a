#pragma once

#include "core/distill/teacher/teacher.h"
#include "core/pipeline/run.h"

namespace icd {

// Teachers that are not ours. The points learn their answers alone.

/// Asks the caller's model at the training rows, at mixup rows and at the test rows.
Teacher askedTeacher(const RunSetup& setup, const StopToken& stop);

/// Of the rows in a file of answers. It leaves out those that are held-out rows of the table.
Teacher teacherOfAnswers(const RunSetup& setup, const StopToken& stop);

/// Throws InputError unless that file has the features, and usable answers. Returns the notes on reading it.
Notes checkAnswers(const RunSetup& setup);

/// The last columns of a table, if they are what `icd predict` adds.
std::vector<std::string> answerColumnsAmong(const Sheet& sheet);

} // namespace icd
