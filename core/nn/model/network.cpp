#include "core/nn/model/network.h"

#include "core/nn/model/number_readout.h"

#include <numeric>

namespace icd {

at::Tensor ContextLayout::outputsOf(const at::Tensor& logits) const
{
    if (isRegression() && !grids.empty())
        return at::cat({logits.narrow(1, 0, 1), (logits.narrow(1, 1, 1).clamp(-8, 8) - 1).exp()}, 1);
    if (isRegression())
        return numbersFrom(logits, parameters.labelKnots, parameters.readout);
    return parameters.classOffsets.defined() ? logits + parameters.classOffsets : logits;
}

Context Network::adopted(Context context) const
{
    if (context.parameters.areForVote())
        context.parameters = {.curves = context.parameters.curves};
    return context;
}

ContextLayout Network::layoutOf(const Context& context) const
{
    std::vector<int> kept;
    std::vector<int> varying;
    for (int column = 0; column < context.columns(); ++column) {
        const Eigen::ArrayXf cells = context.features.col(column);
        const auto missing = cells.isNaN().count();
        const bool varies = cells.maxCoeff<Eigen::PropagateNumbers>() > cells.minCoeff<Eigen::PropagateNumbers>();
        if (varies || (missing > 0 && (missing < cells.size() || readsEmptyColumns()))) {
            kept.push_back(column);
            varying.push_back(varies ? 1 : 0);
        }
    }
    const at::Device device = options().device();
    const int labelSum = std::reduce(context.labels.strata().begin(), context.labels.strata().end());
    const auto onDevice = [&](const Matrix& part) {
        return part.size() > 0 ? toTensor(part, options()) : at::Tensor();
    };
    const ContextParameters& parameters = context.parameters;
    ContextLayout layout{.labels = toIndexTensor(context.labels.strata(), device).to(options()).unsqueeze(0),
                         .columns = toIndexTensor(kept, device),
                         .varying = toIndexTensor(varying, device).to(options()),
                         .classes = context.labels.strataCount(),
                         .meanLabelCeiling = (labelSum + context.size() - 1) / context.size(),
                         .hasMissing = context.features.hasNaN(),
                         .parameters = {onDevice(parameters.classOffsets), onDevice(parameters.labelShifts),
                                        onDevice(parameters.columnWeights)},
                         .grids = parameters.grids};
    if (!parameters.labelKnots.empty()) {
        layout.labels.zero_();
        layout.classes = static_cast<int>(parameters.labelKnots.size());
        layout.parameters.labelKnots = upload(at::tensor(parameters.labelKnots), options());
        layout.parameters.readout = onDevice(parameters.readout);
    }
    layout.constants = constantsOf(layout);
    return layout;
}

ContextMemory Network::remember(const at::Tensor& points, const ContextLayout& layout, const StopToken& stop) const
{
    ContextMemory memory;
    at::Tensor carried = points;
    for (int stage = 0; stage < stages(); ++stage) {
        stop.check();
        StageOutput output = readContext(stage, carried, layout);
        carried = std::move(output.carried);
        memory.push_back(std::move(output.memory));
    }
    return memory;
}

} // namespace icd
