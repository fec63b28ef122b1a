#include "python/binding/columns.h"

#include <pybind11/stl.h>

namespace icd::python {

Frame::Frame(const py::list& columns)
{
    for (const py::handle column : columns) {
        const auto [name, kind, cells, texts] =
            column.cast<std::tuple<std::string, std::string, py::buffer, std::vector<std::string>>>();
        const py::buffer_info& buffer = m_buffers.emplace_back(cells.request());
        if (buffer.format != (kind == "text" ? "i" : "d") || buffer.ndim != 1 ||
            PyBuffer_IsContiguous(buffer.view(), 'C') == 0)
            throw py::type_error("A column must be one run of doubles or codes.");
        const auto size = static_cast<std::size_t>(buffer.size);
        if (kind == "text") {
            m_columns.push_back({name,
                                 ValueKind::Category,
                                 {},
                                 m_texts.emplace_back(texts),
                                 {static_cast<const int*>(buffer.ptr), size}});
            continue;
        }
        const std::span numbers(static_cast<const double*>(buffer.ptr), size);
        m_columns.push_back({name, kind == "date" ? kindOfDates(numbers) : ValueKind::Number, numbers});
    }
}

OpenSource Frame::opener() const
{
    return [this](const Dialect&) { return memorySource("X", m_columns); };
}

py::list listOf(const v2::Columns& columns)
{
    py::list list;
    for (const v2::Column& column : columns) {
        if (const auto* texts = std::get_if<std::vector<std::string>>(&column.cells))
            list.append(py::make_tuple(column.name, "text", *texts));
        else if (const auto* dates = std::get_if<v2::Dates>(&column.cells))
            list.append(py::make_tuple(column.name, "date", dates->days));
        else
            list.append(py::make_tuple(column.name, "number", std::get<std::vector<double>>(column.cells)));
    }
    return list;
}

Matrix matrixFrom(const py::buffer& buffer)
{
    const py::buffer_info cells = buffer.request();
    if (cells.format != "f" || cells.ndim != 2 || PyBuffer_IsContiguous(cells.view(), 'C') == 0)
        throw py::type_error("A matrix must be floats, row after row.");
    return Eigen::Map<const Matrix>(static_cast<const float*>(cells.ptr), cells.shape[0], cells.shape[1]);
}

} // namespace icd::python
