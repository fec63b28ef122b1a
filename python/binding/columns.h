#pragma once

#include "core/base/matrix.h"
#include "icd/context.h"

#include "core/data/interpreting/memory_source.h"
#include "core/pipeline/inputs.h"
#include <deque>
#include <pybind11/pybind11.h>

// Cells and matrices between Python and the engine. Only buffers cross, so no release of NumPy is compiled in.

namespace icd::python {

namespace py = pybind11;

/// A caller's cells, which are borrowed. It must be made and dropped with the GIL.
class Frame {
public:
    /// From tuples of a name, a kind ("number", "date" or "text"), and contiguous doubles, or else 32-bit codes with
    /// the list of strings that they stand for.
    explicit Frame(const py::list& columns);

    bool isEmpty() const { return m_columns.empty(); }
    /// It refers to this frame.
    OpenSource opener() const;

private:
    std::vector<py::buffer_info> m_buffers;
    std::deque<std::vector<std::string>> m_texts;
    std::vector<BorrowedColumn> m_columns;
};

py::list listOf(const v2::Columns& columns);

/// Of floats, row after row.
Matrix matrixFrom(const py::buffer& buffer);
template <typename Number>
py::bytearray bytesOf(const Number* numbers, std::size_t count)
{
    return {reinterpret_cast<const char*>(numbers), count * sizeof(Number)};
}

/// Of a vector or a matrix, in its own order.
py::bytearray bytesOf(const auto& numbers)
{
    return bytesOf(numbers.data(), numbers.size());
}

} // namespace icd::python
