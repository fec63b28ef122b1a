#include "core/distill/recipe.h"

#include "core/base/random.h"
#include "core/base/text.h"
#include "core/nn/model/model.h"

#include <algorithm>

namespace icd {

bool isDrawable(const LabelledRows& training)
{
    return training.columns() <= 2;
}

std::string recipeName(Recipe recipe)
{
    return recipe == Recipe::Paper ? "paper" : "best";
}

Recipe recipeNamed(const std::string& name)
{
    for (const Recipe recipe : {Recipe::Best, Recipe::Paper}) {
        if (name == recipeName(recipe))
            return recipe;
    }
    throw InputError("unknown-recipe", fmt::format("There is no recipe called {}", inQuotes(name)),
                     "use best or paper");
}

int defaultPoints(const LabelledRows& training)
{
    if (training.isRegression())
        return training.columns() == 1 ? 8 : training.columns() == 2 ? 24 : std::clamp(training.size() / 4, 8, 1000);
    if (isDrawable(training))
        return 8 * training.labels.classCount();
    return std::min(1000,
                    std::max(2, training.size() / 4 / training.labels.classCount()) * training.labels.classCount());
}

int defaultPortablePoints(const LabelledRows& training)
{
    return std::max(training.leastPoints(), std::min({std::max(100, 10 * training.labels.strataCount()),
                                                      training.size() / 2, maxPortablePoints}));
}

DistillSettings defaultSettings(const LabelledRows& training, int points, Recipe recipe, bool portable)
{
    DistillSettings settings;
    settings.portable = portable;
    settings.points = points;
    // A batch about as long as the context shares the cost of a step evenly between the two.
    settings.batch = std::clamp(points, 128, 1024);
    settings.steps = isDrawable(training) ? 400 : 600;
    settings.patience = isDrawable(training) ? 400 : 150;
    settings.recipe = recipe;
    if (recipe == Recipe::Paper)
        return settings;
    settings.rate = bestRecipeRate;
    settings.minutes = 5;
    if (portable) {
        settings.batch = 256;
        settings.steps = 600;
        settings.patience = 0;
    } else if (!isDrawable(training)) {
        // A short table is soon learnt, and its user expects that. A long one repays steadier steps.
        settings.batch = std::max(settings.batch, training.size() < 2000 ? 256 : 512);
        settings.steps = 10'000;
        settings.patience = 60;
    }
    return settings;
}

int mostGroups(const DistillProblem& problem)
{
    const auto subjects = static_cast<int>(problem.group.onePerSubject(indices(problem.training.size())).size());
    return std::max(problem.training.leastPoints(), subjects / (2 * problem.group.size + 2));
}

int defaultVotePoints(const DistillProblem& problem)
{
    const LabelledRows& training = problem.training;
    return isDrawable(training) ? defaultPoints(training)
                                : std::min(std::max(100, 4 * training.labels.classCount()), mostGroups(problem));
}

DistillSettings defaultVoteSettings(int points)
{
    return {.points = points,
            .steps = 10'000,
            .rate = bestRecipeRate,
            .batch = 128,
            .patience = voteCycleSteps,
            .recipe = Recipe::Best,
            .forVote = true};
}

bool voteRepaysAGpu(const DistillSettings& settings, int columns)
{
    constexpr double leastWork = 7e6; // About 10 ms.
    return 1.0 * settings.batch * settings.points * (columns + 10) >= leastWork;
}

int updatesPerStep(const DistillSettings& settings, int columns)
{
    constexpr double mostWork = 1e8; // About a seventh of a second.
    const double work = 1.0 * settings.batch * settings.points * (columns + 10);
    return settings.forVote ? static_cast<int>(std::clamp(mostWork / work, 1.0, 20.0)) : 1;
}

ValidationPlan planValidation(const DistillSettings& settings, int availableRows)
{
    if (settings.forVote)
        return {std::min(availableRows, 2000), voteCycleSteps};
    // A step costs about as much as predicting three times its rows. Fewer than 2,000 would choose steps by chance.
    const int rowsPerStep = std::max(1, 3 * (settings.points + settings.batch));
    const int rows = std::min(availableRows, std::clamp(rowsPerStep, 2000, 10'000));
    return {rows, 10 * std::clamp((rows + rowsPerStep - 1) / rowsPerStep, 1, 5)};
}

void checkSettings(const DistillSettings& settings, const LabelledRows& training)
{
    const int classes = training.leastPoints();
    if (settings.points < classes || settings.points > maxContextRows)
        throw InputError("bad-points",
                         fmt::format("{} points cannot stand for {}", settings.points,
                                     training.isRegression() ? "a numeric label" : fmt::format("{} classes", classes)),
                         fmt::format("choose from {} to {} points", classes, maxContextRows));
    if (settings.portable && settings.points > maxPortablePoints)
        throw InputError("bad-points", fmt::format("There can be at most {} portable rows", maxPortablePoints),
                         "choose fewer");
    if (!(settings.rate > 0) || !std::isfinite(settings.rate))
        throw InputError("bad-rate", "The learning rate must be a positive number", "the paper uses 0.01");
    if (settings.steps < 0 || settings.steps > maxSteps || settings.patience < 0)
        throw InputError("bad-steps", fmt::format("The steps and the patience must be from 0 to {}", maxSteps));
    if (std::isnan(settings.minutes) || settings.minutes < 0 || settings.minutes > maxMinutes)
        throw InputError("bad-minutes", "The minutes must be from 0, which is no limit, to 100000");
    if (settings.batch < 1 || settings.batch > 100'000)
        throw InputError("bad-batch", "The batch must have from 1 to 100000 rows");
}

Context randomContext(const LabelledRows& training, int points, std::uint64_t seed, int draw)
{
    std::vector<int> rows = indices(training.size());
    Random(seed, Stream::RandomRows, draw).shuffle(rows);
    rows.resize(std::min(points, training.size()));
    return Context(training.pick(rows));
}

} // namespace icd
