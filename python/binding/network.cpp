#include "python/binding/network.h"

#include "core/nn/architectures/foreign.h"
#include "python/binding/columns.h"

#include <pybind11/stl.h>

namespace icd::python {
namespace {

/// The engine copies and drops this without the GIL.
std::shared_ptr<py::object> shared(py::object object)
{
    return {new py::object(std::move(object)), [](const py::object* own) {
                const py::gil_scoped_acquire gil;
                delete own;
            }};
}

py::bytearray bytesOfAll(const Matrix& matrix)
{
    return bytesOf(matrix.data(), matrix.size());
}

ForeignAnswer ask(const py::object& bridge, const ForeignQuestion& question)
{
    const py::gil_scoped_acquire gil;
    const py::tuple answer = bridge(bytesOfAll(question.rows), question.labels, bytesOfAll(question.queries),
                                    question.isCategory, question.needsBackward);
    return {matrixFrom(answer[0]), [backward = shared(answer[1])](const Matrix& ofLogits) {
                const py::gil_scoped_acquire again;
                return matrixFrom((*backward)(bytesOfAll(ofLogits)));
            }};
}

} // namespace

std::optional<NamedModel> modelAsking(const py::object& bridge)
{
    if (bridge.is_none())
        return {};
    const auto title = bridge.attr("name").cast<std::string>();
    return NamedModel{
        foreignModel([own = shared(bridge)](const ForeignQuestion& question) { return ask(*own, question); }),
        foreignModelPrefix + title, title, ""};
}

} // namespace icd::python
