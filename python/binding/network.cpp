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

ForeignAnswer ask(const py::object& bridge, const ForeignQuestion& question)
{
    const py::gil_scoped_acquire gil;
    const py::tuple answer = bridge(bytesOf(question.rows), question.labels, bytesOf(question.queries),
                                    question.isCategory, question.needsBackward);
    return {matrixFrom(answer[0]), [backward = shared(answer[1])](const Matrix& ofLogits) {
                const py::gil_scoped_acquire again;
                return matrixFrom((*backward)(bytesOf(ofLogits)));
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

std::shared_ptr<const CallersTeacher> teacherAsking(const py::object& bridge)
{
    if (bridge.is_none())
        return {};
    const auto askOwn = [own = shared(bridge)](const TeacherQuestion& question) -> Eigen::MatrixXd {
        const py::gil_scoped_acquire gil;
        const py::buffer_info reply = (*own)(bytesOf(question.learnt), question.classes, bytesOf(question.donors),
                                             bytesOf(question.numbers), question.donors.rows())
                                          .cast<py::buffer>()
                                          .request();
        if (reply.format != "d" || reply.ndim != 2 || PyBuffer_IsContiguous(reply.view(), 'F') == 0)
            throw py::type_error("A teacher's reply must be doubles, column after column.");
        return Eigen::Map<const Eigen::MatrixXd>(static_cast<const double*>(reply.ptr), reply.shape[0], reply.shape[1]);
    };
    return std::make_shared<const CallersTeacher>(CallersTeacher{askOwn, bridge.attr("is_fitted").cast<bool>()});
}

} // namespace icd::python
