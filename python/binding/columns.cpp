#include "python/binding/columns.h"

#include <pybind11/stl.h>

namespace icd::python {

v2::Columns columnsFrom(const py::list& columns)
{
    v2::Columns converted;
    for (const py::handle column : columns) {
        const auto [name, kind, cells] = column.cast<std::tuple<std::string, std::string, py::object>>();
        if (kind == "text") {
            converted.push_back({name, cells.cast<std::vector<std::string>>()});
            continue;
        }
        const py::buffer_info buffer = cells.cast<py::buffer>().request();
        if (buffer.format != "d" || buffer.ndim != 1)
            throw py::type_error("Numbers must be one row of doubles.");
        std::vector<double> numbers(buffer.size);
        for (py::ssize_t row = 0; row < buffer.size; ++row)
            std::memcpy(&numbers[row], static_cast<const char*>(buffer.ptr) + row * buffer.strides[0], sizeof(double));
        converted.push_back(kind == "date" ? v2::Column{name, v2::Dates{std::move(numbers)}}
                                           : v2::Column{name, std::move(numbers)});
    }
    return converted;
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

py::bytearray bytesOf(const float* numbers, std::size_t count)
{
    return {reinterpret_cast<const char*>(numbers), count * sizeof(float)};
}

} // namespace icd::python
