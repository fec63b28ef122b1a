#include "core/compare/baselines/boosted_trees.h"

#include "core/base/random.h"

#include <map>
#include <xgboost/c_api.h>

namespace icd {
namespace {

constexpr int tunedPatience = 50; // Early stopping, after this many rounds with no lower validation loss.
constexpr int tunedValidationRows = 20'000;

using Handle = std::shared_ptr<void>;
using Parameters = std::map<std::string, std::string>;

void checkXgboost(int status)
{
    if (status != 0) // After its first line comes a stack trace, which `noteOf` leaves out.
        throw std::runtime_error(XGBGetLastError());
}

Handle matrixOf(const Matrix& features)
{
    DMatrixHandle handle = nullptr;
    checkXgboost(XGDMatrixCreateFromMat_omp(features.data(), features.rows(), features.cols(), std::nanf(""), &handle,
                                            computeThreads()));
    return {handle, XGDMatrixFree};
}

Handle matrixOf(const LabelledRows& rows)
{
    const Handle matrix = matrixOf(rows.features);
    const std::vector<float> labels = rows.labels.values();
    checkXgboost(XGDMatrixSetFloatInfo(matrix.get(), "label", labels.data(), labels.size()));
    if (const RowWeights weights = rows.labels.weights(); !weights.empty())
        checkXgboost(XGDMatrixSetFloatInfo(matrix.get(), "weight", weights.data(), weights.size()));
    return matrix;
}

Parameters parametersOf(TreeRecipe recipe, const LabelledRows& training, std::uint64_t seed)
{
    // Histograms are the default from XGBoost 2 on.
    Parameters parameters{{"tree_method", "hist"},
                          {"verbosity", "0"},
                          {"seed", fmt::to_string(seed)},
                          {"nthread", fmt::to_string(computeThreads())},
                          {"objective", training.labels.classCount() > 2 ? "multi:softprob" : "binary:logistic"}};
    if (training.isRegression()) {
        parameters["objective"] = "reg:squarederror";
        parameters["base_score"] = fmt::to_string(training.labels.numberColumn().mean());
    }
    if (training.labels.classCount() > 2)
        parameters["num_class"] = fmt::to_string(training.labels.classCount());
    if (recipe == TreeRecipe::Tuned)
        parameters.insert({{"max_depth", "11"}, {"alpha", "0.000238703"}, {"eta", "0.155574"}, {"lambda", "0.604609"}});
    if (recipe == TreeRecipe::Forest) {
        // As near as XGBoost comes to Breiman's: a bootstrap's share of rows, √F columns at each node or for a number
        // half of them, and leaves that may hold one row.
        parameters.insert({{"num_parallel_tree", "100"},
                           {"eta", "1"},
                           {"subsample", "0.632"},
                           {"colsample_bynode", fmt::to_string(std::max(1 / std::sqrt(training.columns()),
                                                                        training.isRegression() ? 0.5 : 0))},
                           {"max_depth", "16"},
                           {"min_child_weight", "0"},
                           {"lambda", "0.00001"}});
        // Its one round starts from even odds, unless a number has its mean. XGBoost 2 and later would start from the
        // classes' shares, and take far too long a step for a rare one.
        parameters.try_emplace("base_score", "0.5");
    }
    return parameters;
}

/// With the first `rounds` rounds, or with all for 0.
Answers boostedAnswers(const Handle& booster, const Handle& rows, int rounds, Task task)
{
    const std::string request = fmt::format(
        "{}{}}}", R"({"type": 0, "training": false, "strict_shape": true, "iteration_begin": 0, "iteration_end": )",
        rounds);
    const bst_ulong* shape = nullptr;
    bst_ulong axes = 0;
    const float* numbers = nullptr;
    checkXgboost(XGBoosterPredictFromDMatrix(booster.get(), rows.get(), request.c_str(), &shape, &axes, &numbers));
    const Eigen::Map<const Matrix> answers(numbers, static_cast<Eigen::Index>(shape[0]),
                                           static_cast<Eigen::Index>(shape[1]));
    if (answers.cols() > 1 || task == Task::Regression)
        return {task, answers};
    Matrix both(answers.rows(), 2);
    both << 1 - answers.array(), answers;
    return {task, both};
}

std::vector<Predict> boostRounds(TreeRecipe recipe, const Parameters& parameters, const LabelledRows& training,
                                 const LabelledRows& validation, const StopToken& stop)
{
    const bool stopsEarly = recipe == TreeRecipe::Tuned;
    const LabelledRows watched = validation.head(tunedValidationRows);
    const Handle trainingRows = matrixOf(training);
    const Handle watchedRows = matrixOf(watched);
    // For these two it keeps its answers, and adds only each new round's trees.
    const std::array cached{trainingRows.get(), watchedRows.get()};
    BoosterHandle handle = nullptr;
    checkXgboost(XGBoosterCreate(cached.data(), cached.size(), &handle));
    const Handle booster(handle, XGBoosterFree);
    for (const auto& [name, value] : parameters)
        checkXgboost(XGBoosterSetParam(handle, name.c_str(), value.c_str()));

    const int mostRounds = stopsEarly ? 1000 : recipe == TreeRecipe::Forest ? 1 : 100;
    int bestRounds = 0;
    double bestLoss = std::numeric_limits<double>::infinity();
    for (int round = 0; round < mostRounds && round < bestRounds + tunedPatience; ++round) {
        stop.check();
        checkXgboost(XGBoosterUpdateOneIter(handle, round, trainingRows.get()));
        const double loss =
            stopsEarly ? score(boostedAnswers(booster, watchedRows, 0, watched.task()), watched.labels).loss() : 0;
        if (!stopsEarly || loss < bestLoss) {
            bestLoss = loss;
            bestRounds = round + 1;
        }
    }
    std::vector<Predict> stages;
    for (int rounds = 1; rounds <= std::max(1, bestRounds); ++rounds)
        stages.emplace_back([booster, rounds, task = training.task()](const Matrix& rows, const StopToken& token) {
            token.check();
            return boostedAnswers(booster, matrixOf(rows), rounds, task);
        });
    return stages;
}

Parameters withRandomSetting(Parameters parameters, Random& random)
{
    parameters["max_depth"] = fmt::to_string(2 + random.below(10));
    parameters["eta"] = fmt::to_string(random.logUniform(0.03, 0.3));
    parameters["min_child_weight"] = fmt::to_string(random.logUniform(0.3, 10));
    parameters["subsample"] = fmt::to_string(random.uniform(0.6, 1));
    parameters["colsample_bytree"] = fmt::to_string(random.uniform(0.5, 1));
    parameters["lambda"] = fmt::to_string(random.logUniform(0.1, 10));
    parameters["alpha"] = fmt::to_string(random.logUniform(1e-4, 1));
    return parameters;
}

} // namespace

Matrix withColumnPerCategory(const Matrix& rows, const std::vector<CategoryGrid>& grids)
{
    Matrix wide = rows;
    for (const CategoryGrid& grid : grids) {
        if (grid.count > mostOneHotColumns)
            continue;
        const Eigen::Index first = wide.cols();
        wide.conservativeResizeLike(Matrix::Zero(rows.rows(), first + grid.count));
        for (Eigen::Index row = 0; row < rows.rows(); ++row)
            wide(row, first + std::clamp<long>(std::lround((rows(row, grid.column) - grid.first) / grid.spacing), 0,
                                               grid.count - 1)) = 1;
        wide.col(grid.column).setZero();
    }
    return wide;
}

Predict fitTrees(TreeRecipe recipe, const LabelledRows& training, const LabelledRows& validation, std::uint64_t seed,
                 const StopToken& stop)
{
    return fitTreeRounds(recipe, training, validation, seed, stop).back();
}

std::vector<Predict> fitTreeRounds(TreeRecipe recipe, const LabelledRows& training, const LabelledRows& validation,
                                   std::uint64_t seed, const StopToken& stop)
{
    return boostRounds(recipe, parametersOf(recipe, training, seed), training, validation, stop);
}

Predict fitBestTrees(const LearningProblem& problem, int randomSettings, const StopToken& stop)
{
    Predict best;
    double bestLoss = std::numeric_limits<double>::infinity();
    const auto improves = [&](const Parameters& parameters, const std::vector<CategoryGrid>& spread) {
        const auto widened = [&](LabelledRows rows) {
            rows.features = withColumnPerCategory(rows.features, spread);
            return rows;
        };
        const Predict trees =
            boostRounds(TreeRecipe::Tuned, parameters, widened(problem.training), widened(problem.validation), stop)
                .back();
        const Predict predict = [trees, spread](const Matrix& rows, const StopToken& token) {
            return trees(withColumnPerCategory(rows, spread), token);
        };
        const double loss = score(predict(problem.validation.features, stop), problem.validation.labels).loss();
        const bool isBetter = !best || loss < bestLoss;
        if (isBetter)
            std::tie(best, bestLoss) = std::pair(predict, loss);
        return isBetter;
    };
    const Parameters paper = parametersOf(TreeRecipe::Tuned, problem.training, problem.seed);
    improves(paper, {});
    std::vector<CategoryGrid> spread = problem.categories;
    std::erase_if(spread, [](const CategoryGrid& grid) { return grid.count < 3 || grid.count > 64; });
    if (!spread.empty() && !improves(paper, spread))
        spread.clear();
    Random random(problem.seed, Stream::Sample);
    for (int setting = 0; setting < randomSettings; ++setting)
        improves(withRandomSetting(paper, random), spread);
    return best;
}

} // namespace icd
