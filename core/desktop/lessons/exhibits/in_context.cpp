#include "core/desktop/lessons/exhibit.h"
#include "core/desktop/lessons/models/inspection.h"
#include "core/desktop/session/analysis.h"
#include "core/nn/architectures/vote/vote.h"

namespace icd {
namespace {

constexpr int gradientSteps = 60;
constexpr int priorSlides = 12;

std::string answerText(const Eigen::RowVectorXf& probabilities, const Encoding& encoding)
{
    int winner = 0;
    const float share = probabilities.maxCoeff(&winner);
    return fmt::format("{} at {}%", inQuotes(encoding.strata[winner]), decimalText(100 * share, 0));
}

/// With a line to each point that is as thick as its weight.
StagePicture withQuery(StagePicture picture, const Eigen::Vector2f& query, const Eigen::RowVectorXf& weights)
{
    picture.numbersPoints = true;
    for (int point = 0; point < weights.size(); ++point)
        picture.rowSketch.lines.push_back({query,
                                           picture.pane.snapshot->context.features.row(point).transpose(),
                                           {Ink::Accent, 0.85F},
                                           std::min(12.0F, 30 * weights[point])});
    picture.rowSketch.dots = {{query, {}, 9}, {query, {}, 3}};
    return picture;
}

/// One query, and all the attention in its forward pass.
struct ForwardPass {
    ForwardPass(const Material& material, Context rows, const Choices& choices)
        : context(std::move(rows)), query(choices.queryAmong(material.training())),
          attention(attentionIn(material.mini(), context, query.transpose())),
          probabilities(material.mini().prepare(context).answers(query.transpose()).probabilities())
    {
    }

    int layers() const { return static_cast<int>(attention.size()); }

    /// [n + 1, n], with the query last. With no head, the mean of them all.
    Matrix weights(int layer, std::optional<int> head = {}) const
    {
        const std::vector<Matrix>& heads = attention.at(layer);
        return head ? heads.at(*head)
                    : Matrix(std::accumulate(heads.begin() + 1, heads.end(), heads[0]) /
                             static_cast<float>(heads.size()));
    }

    std::string answer(const Encoding& encoding) const { return answerText(probabilities, encoding); }

    StagePicture stage(const Material& material, const Matrix& shown) const
    {
        return withQuery(material.stageOfContext("mini", context), query,
                         shown.size() > 0 ? Eigen::RowVectorXf(shown.bottomRows(1)) : Eigen::RowVectorXf());
    }

    Context context;
    Eigen::Vector2f query;
    AttentionWeights attention;
    Eigen::RowVectorXf probabilities;
};

/// Where a row's token is in the diagram after that many layers. The query's is below the context's.
Eigen::Vector2f tokenPlace(const ForwardPass& pass, int row, int layers)
{
    const auto rows = static_cast<float>(pass.context.size());
    return {0.26F + 0.68F * static_cast<float>(layers) / static_cast<float>(pass.layers()),
            row == pass.context.size() ? 0.15F : 0.89F - 0.68F * static_cast<float>(row) / (rows - 1)};
}

/// The first `reached` layers, with a line wherever one row attends to another.
Sketch networkDiagram(const ForwardPass& pass, int reached, float opacity)
{
    const int rows = pass.context.size();
    Sketch sketch{.boxes = {{{0, 0.24F, 0.93F, 1}, "context"}, {{0, 0.23F, 0.12F, 0.18F}, "query"}}};
    for (int row = 0; row < rows; ++row) // As the points are numbered on the stage.
        sketch.boxes.push_back({Sketch::around(tokenPlace(pass, row, 0) - Eigen::Vector2f(0.06F, 0), 0.075F, 0.046F),
                                fmt::to_string(row + 1)});
    for (int layer = 0; layer < pass.layers(); ++layer) {
        const Eigen::Vector2f middle = (tokenPlace(pass, 0, layer) + tokenPlace(pass, 0, layer + 1)) / 2;
        sketch.boxes.push_back({Sketch::around({middle.x(), 0.965F}, 0.16F, 0.06F),
                                fmt::format("layer {}", layer + 1),
                                {Ink::Faint, layer < reached ? 0.25F : 0},
                                true});
        const Matrix weights = pass.weights(layer);
        for (int reader = 0; reader <= rows && layer < reached; ++reader) {
            const bool isQuery = reader == rows;
            for (int source = 0; source < rows; ++source) {
                const float weight = weights(reader, source);
                sketch.lines.push_back(
                    {tokenPlace(pass, source, layer),
                     tokenPlace(pass, reader, layer + 1),
                     {isQuery ? Ink::Accent : Ink::Faint, opacity * std::min(1.0F, (isQuery ? 8 : 3) * weight)},
                     (isQuery ? 1 : 0.5F) + 6 * weight});
            }
        }
    }
    for (int layers = 0; layers <= reached; ++layers) {
        for (int row = 0; row <= rows; ++row)
            sketch.dots.push_back({tokenPlace(pass, row, layers),
                                   row < rows ? Ink::ofClass(pass.context.labels.classes()[row]) : Ink(), 6});
    }
    return sketch;
}

Reel showVote(Material& material, const Choices& choices)
{
    const auto slide = [&](int) {
        const Context points = withPlainVotes(material.distilledTo(0)->at(0)->context);
        const Eigen::Vector2f query = choices.queryAmong(material.training());
        const Predict predict = predictionOf(voteModel(Device::cpu()).prepare(points));
        const Matrix row{{query.x(), query.y()}};
        const Eigen::RowVectorXf weights = ballotAt(points, row).weights;
        int nearest = 0;
        const float say = weights.maxCoeff(&nearest);
        return Slide{"",
                     fmt::format("Point {} has {}% of the say. The vote gives {}.", nearest + 1,
                                 decimalText(100 * say, 0),
                                 answerText(predict(row, {}).probabilities(), material.encoding())),
                     {withQuery(material.stageOf("vote", predict, points), query, weights)}};
    };
    return {1, 1, slide};
}

Reel passForward(Material& material, const Choices& choices)
{
    const ForwardPass pass(material, material.distilledTo(0)->at(0)->context, choices);
    const auto slide = [&material, pass](int reached) {
        Slide made{fmt::format("layer {} of {}", reached, pass.layers()),
                   reached == 0
                       ? "Each row has become a token. The context's carry their labels, and the query's has none."
                       : fmt::format("In layer {} every token reads the context, and none reads the query.", reached),
                   {pass.stage(material, reached == 0 ? Matrix() : pass.weights(reached - 1))},
                   networkDiagram(pass, reached, 1)};
        if (reached == pass.layers()) {
            made.finding = fmt::format("The query's last token is read out as {}.", pass.answer(material.encoding()));
            made.diagram->boxes.push_back(
                {{0.55F, 1, 0.01F, 0.09F}, pass.answer(material.encoding()), {Ink::Accent, 0.25F}, true});
        }
        return made;
    };
    return {pass.layers() + 1, 1, slide};
}

Reel showAttention(Material& material, const Choices& choices)
{
    const auto slide = [&](int) {
        const ForwardPass pass(material, material.distilledTo(0)->at(0)->context, choices);
        const int head = choices.options[1];
        const Matrix weights = pass.weights(choices.options[0], head == 0 ? std::nullopt : std::optional(head - 1));
        const Eigen::RowVectorXf shares = weights.bottomRows(1);
        const Eigen::VectorXf distances = (pass.context.features.rowwise() - pass.query.transpose()).rowwise().norm();
        std::vector<int> order = indices(pass.context.size());
        std::ranges::sort(order, {}, [&](int point) { return distances[point]; });
        Chart chart{"the points, nearest first", "attention"};
        for (const int point : order) {
            chart.series.push_back({{},
                                    Ink::ofClass(pass.context.labels.classes()[point]),
                                    Series::Style::Bars,
                                    {static_cast<double>(chart.series.size())},
                                    {shares[point]}});
            chart.categories.push_back(fmt::to_string(point + 1));
        }
        return Slide{"",
                     fmt::format("Point {} is the nearest, and gets {}% of the attention here. The answer is {}.",
                                 order[0] + 1, decimalText(100 * shares[order[0]], 0),
                                 pass.answer(material.encoding())),
                     {pass.stage(material, weights)},
                     {},
                     {chart}};
    };
    return {1, 1, slide};
}

Reel passBackward(Material& material, const Choices& choices)
{
    const auto slide = [&](int index) {
        StagePicture picture = material.stageOfStep(index + 1);
        picture.showsGradients = picture.numbersPoints = true;
        const Snapshot& now = *picture.pane.snapshot;
        const ForwardPass pass(material, now.context, choices);
        Sketch diagram = networkDiagram(pass, pass.layers(), 0.35F);
        const Eigen::VectorXf sizes = now.gradient.rowwise().norm();
        for (int point = 0; point < sizes.size(); ++point) {
            const Eigen::Vector2f start = tokenPlace(pass, point, 0) - Eigen::Vector2f(0.1F, 0);
            const float length = 0.02F + 0.13F * sizes[point] / std::max(sizes.maxCoeff(), 1e-20F);
            diagram.lines.push_back({start, start - Eigen::Vector2f(length, 0), {}, 2, true});
        }
        diagram.lines.push_back({{0.72F, 0.08F}, {0.06F, 0.08F}, {}, 3, true});
        diagram.boxes.push_back({{0.06F, 0.72F, 0, 0.06F}, "gradient, past frozen weights"});
        const std::string loss = decimalText(now.loss.value_or(0));
        diagram.boxes.push_back({{0.74F, 1, 0.03F, 0.11F}, "loss " + loss, {Ink::Accent, 0.25F}, true});
        return Slide{
            fmt::format("step {} of {}", now.step, gradientSteps),
            fmt::format("The batch's loss is {}. Its gradient moves {} numbers, and none of the network's {} weights.",
                        loss, now.gradient.size(), material.mini().info().weights),
            {picture},
            diagram};
    };
    return {gradientSteps, 8, slide};
}

Reel drawFromPrior(Material& material, const Choices& /*choices*/)
{
    const auto slide = [&material](int index) {
        Slide made{fmt::format("draw {} of {}", index + 1, priorSlides),
                   "Four made-up tables, and what mini makes of each in one forward pass."};
        for (int place = 0; place < 4; ++place) {
            const LabelledRows rows = tableFromPrior(200, std::max(2, place + 1), material.seed(), 4 * index + place);
            Encoding encoding{{"x", "y", "class"}, 2, {"A", "B", "C", "D"}, {}, {{.column = 0}, {.column = 1}}};
            encoding.strata.resize(rows.labels.classCount());
            StagePicture& picture = made.stages.emplace_back(stageOfRows(encoding, rows.head(0), rows));
            picture.isMadeUp = true;
            picture.pane.map =
                std::make_shared<const DecisionMap>(mapOf(predictionOf(material.mini().prepare(Context(rows))),
                                                          Plane::ofColumns(0, 1, 2), picture.region, liveMap, {}));
        }
        return made;
    };
    return {priorSlides, 0.5, slide};
}

} // namespace

Exhibits inContextExhibits()
{
    const Dial layer{"Layer", "Which of mini's layers to look into.", {"1", "2", "3", "4"}, 0, true};
    const Dial head{"Head", "Each head shares out its own attention.", {"mean of all", "1", "2", "3", "4"}};
    return {{"vote", showVote, {}, Exhibit::Pointer::MovesQuery},
            {"forward-pass", passForward, {}, Exhibit::Pointer::MovesQuery},
            {"attention", showAttention, {layer, head}, Exhibit::Pointer::MovesQuery},
            {"backward-pass", passBackward},
            {"prior", drawFromPrior}};
}

} // namespace icd
