#include "core/nn/architectures/foreign.h"

#include "core/base/text.h"
#include "core/nn/fused/bridge.h"
#include "core/nn/model/network.h"

namespace icd {
namespace {

/// While they learn, the context's cells lie between categories, and keep their offset from the nearest.
void numberCategories(ForeignQuestion& question, int index, const ForeignColumn& column)
{
    const auto codeOf = [&](float cell) { return std::clamp<long>(std::lround(cell), 0, column.categories - 1); };
    std::vector<float> places(column.categories, -1);
    for (const float cell : question.rows.col(index))
        places[codeOf(cell)] = 0;
    float next = 0;
    for (float& place : places)
        place = place < 0 ? place : next++;
    if (column.missingCode >= 0)
        places[column.missingCode] = std::nanf("");
    for (float& cell : question.rows.col(index)) {
        const float offset = cell - static_cast<float>(codeOf(cell));
        cell = places[codeOf(cell)] + (std::abs(offset) < 1e-3F ? 0 : offset);
    }
    for (float& cell : question.queries.col(index))
        cell = places[codeOf(cell)];
}

class Foreign final : public Network {
public:
    Foreign(ForeignNetwork network, std::vector<ForeignColumn> columns)
        : m_network(std::move(network)), m_columns(std::move(columns))
    {
    }

    const ForeignNetwork& function() const { return m_network; }

    ModelInfo info() const override { return {"foreign", mostFeatures, mostClasses, 0, {}}; }
    at::TensorOptions options() const override { return floatsOn(Device::cpu()); }
    bool readsEmptyColumns() const override { return true; }
    int stages() const override { return 1; }
    /// It reads the context again for each chunk of queries, so those are long: 2,048 to predict.
    std::int64_t activationsPerRow(const ContextLayout& /*layout*/) const override { return 1024; }

    StageOutput readContext(int /*stage*/, const at::Tensor& input, const ContextLayout& /*layout*/) const override
    {
        return {{}, {input}};
    }

    at::Tensor logits(const ContextMemory& memory, const at::Tensor& queries,
                      const ContextLayout& layout) const override
    {
        const at::Tensor& points = memory[0][0];
        const Matrix labels = toMatrix(layout.labels);
        ForeignQuestion question{toMatrix(points[0]),
                                 {labels.data(), labels.data() + labels.size()},
                                 toMatrix(queries[0]),
                                 {},
                                 fused::needsGradient({points})};
        Eigen::RowVectorXf scales(m_columns.size());
        for (int index = 0; index < scales.size(); ++index) {
            const ForeignColumn& column = m_columns[index];
            for (Matrix* cells : {&question.rows, &question.queries})
                cells->col(index) =
                    (cells->col(index).cast<double>().array() * column.scale + column.mean).cast<float>();
            if (column.categories > 0)
                numberCategories(question, index, column);
            question.isCategory.push_back(column.categories > 0);
            scales[index] = static_cast<float>(column.scale);
        }
        const ForeignAnswer answer = m_network(question);
        Interruption::check();
        if (answer.logits.rows() != question.queries.rows() || answer.logits.cols() < layout.classes)
            throw InputError("bad-logits",
                             fmt::format("The model gave {} × {} logits for {} queries and {} classes",
                                         answer.logits.rows(), answer.logits.cols(), question.queries.rows(),
                                         layout.classes),
                             "return a row for each query and a column for each class");
        const at::Tensor all =
            fused::withBackward(toTensor(answer.logits, options()), {points},
                                [backward = answer.backward, scales](const at::Tensor& gradient) {
                                    const Matrix ofPoints =
                                        backward(toMatrix(gradient)).array().rowwise() * scales.array();
                                    return Tensors{toTensor(ofPoints, gradient.options()).unsqueeze(0)};
                                });
        return all.narrow(1, 0, layout.classes).unsqueeze(0);
    }

private:
    ForeignNetwork m_network;
    std::vector<ForeignColumn> m_columns;
};

} // namespace

Model foreignModel(ForeignNetwork network)
{
    return Model(std::make_shared<const Foreign>(std::move(network), std::vector<ForeignColumn>()));
}

Model inUnits(const Model& foreign, std::vector<ForeignColumn> columns)
{
    return Model(std::make_shared<const Foreign>(dynamic_cast<const Foreign&>(foreign.network()).function(),
                                                 std::move(columns)));
}

} // namespace icd
