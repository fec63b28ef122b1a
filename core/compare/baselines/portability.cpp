#include "core/compare/baselines/portability.h"

#include "core/base/metrics/scores_json.h"
#include "core/base/neighbours.h"
#include "core/compare/baselines/boosted_trees.h"

#include "core/learners/neural/neural_learners.h"

namespace icd {
namespace {

constexpr int randomDraws = 3;
constexpr int votingNeighbours = 5;
constexpr int mostScoredRows = 10'000;

Answers neighbourVotes(const LabelledRows& known, const Matrix& queries, const StopToken& stop)
{
    const Eigen::MatrixXi nearest = nearestAmong(queries, known.features, votingNeighbours, stop);
    const Matrix targets = known.labels.targets();
    Matrix votes = Matrix::Zero(queries.rows(), targets.cols());
    for (Eigen::Index query = 0; query < queries.rows(); ++query) {
        for (const int row : nearest.row(query))
            votes.row(query) += targets.row(row) / static_cast<float>(nearest.cols());
    }
    return {known.task(), votes};
}

/// In the order of measurePortability's.
std::vector<Scores> scoresAfterLearning(const LabelledRows& given, const Run& run, const StopToken& stop)
{
    LabelledRows rows = given;
    LabelledRows test = run.data()->test.head(mostScoredRows);
    const std::vector<CategoryGrid> grids = run.setup().problem().categories;
    for (int column = 0; column < rows.columns(); ++column) {
        const float mean = rows.features.col(column).mean();
        const float spread = std::sqrt((rows.features.col(column).array() - mean).square().mean());
        if (std::ranges::count(grids, column, &CategoryGrid::column) > 0 || spread < 1e-6F)
            continue;
        for (Matrix* cells : {&rows.features, &test.features})
            cells->col(column) = (cells->col(column).array() - mean) / spread;
    }
    for (Matrix* cells : {&rows.features, &test.features})
        *cells = withColumnPerCategory(*cells, grids);
    const std::uint64_t seed = run.settings().seed;
    const NeuralProblem problem{rows, rows, seed, stop};
    const auto scoresOf = [&](const Predict& predict) { return score(predict(test.features, stop), test.labels); };
    return {scoresOf(fitLinearModel(problem)), score(neighbourVotes(rows, test.features, stop), test.labels),
            scoresOf(fitTrees(TreeRecipe::Forest, rows, rows, seed, stop)), scoresOf(fitMlp(problem)),
            scoresOf(fitTrees(TreeRecipe::Defaults, rows, rows, seed, stop))};
}

} // namespace

std::vector<ServedLearner> measurePortability(const Run& run, const LabelledRows& rows, const StopToken& stop)
{
    if (run.data()->test.size() == 0)
        return {};
    std::vector<ServedLearner> served{{"logistic_regression", "logistic regression"},
                                      {"nearest_neighbours", "nearest neighbours"},
                                      {"random_forest", "random forest"},
                                      {"mlp", "MLP"},
                                      {"xgboost", "XGBoost"}};
    if (rows.isRegression())
        served[0] = {"ridge_regression", "ridge regression"};
    try {
        const std::vector<Scores> own = scoresAfterLearning(rows, run, stop);
        std::vector<std::vector<Scores>> drawn(served.size());
        for (int draw = 0; draw < randomDraws; ++draw) {
            const std::vector<Scores> ofDraw = scoresAfterLearning(run.randomRowsFor(rows, draw, stop), run, stop);
            for (std::size_t learner = 0; learner < served.size(); ++learner)
                drawn[learner].push_back(ofDraw[learner]);
        }
        for (std::size_t learner = 0; learner < served.size(); ++learner) {
            served[learner].distilled = own[learner];
            served[learner].random = meanOf(drawn[learner]);
        }
    } catch (const Cancelled&) {
        return {}; // The export itself is done, and is still to be reported.
    }
    return served;
}

Json toJson(const std::vector<ServedLearner>& served)
{
    Json json = Json::object();
    for (const ServedLearner& learner : served)
        json[learner.key] = {{"distilled", toJson(learner.distilled)}, {"random", toJson(learner.random)}};
    return json;
}

std::string portabilitySentence(const std::vector<ServedLearner>& served)
{
    if (served.empty())
        return "How well these rows serve other learners was not measured.";
    std::string text =
        served[0].distilled.primaryName() + " when trained on these rows, and in brackets on as many random ones:";
    for (const ServedLearner& learner : served)
        text += fmt::format(" {} {} ({}{}", learner.title, decimalText(learner.distilled.primary()),
                            decimalText(learner.random.primary()), &learner == &served.back() ? ")." : "),");
    return text;
}

} // namespace icd
