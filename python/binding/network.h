#pragma once

#include "core/nn/catalogue/catalogue.h"

#include "core/pipeline/teachers/callers_teacher.h"
#include <pybind11/pybind11.h>

namespace icd::python {

/// A model that asks `bridge`, a `Bridge` of icd/_network.py, from any thread. Empty for None.
std::optional<NamedModel> modelAsking(const pybind11::object& bridge);

/// The same for a `Teacher` of icd/_teacher.py.
std::shared_ptr<const CallersTeacher> teacherAsking(const pybind11::object& bridge);

} // namespace icd::python
