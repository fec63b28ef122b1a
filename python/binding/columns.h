#pragma once

#include "core/base/matrix.h"
#include "icd/context.h"

#include <pybind11/pybind11.h>

// Cells and matrices between Python and the engine. Only buffers cross, so no release of NumPy is compiled in.

namespace icd::python {

namespace py = pybind11;

/// From tuples of a name, a kind ("number", "date" or "text") and a buffer of doubles or a list of strings.
v2::Columns columnsFrom(const py::list& columns);
py::list listOf(const v2::Columns& columns);

/// Of floats, row after row.
Matrix matrixFrom(const py::buffer& buffer);
py::bytearray bytesOf(const float* numbers, std::size_t count);

} // namespace icd::python
