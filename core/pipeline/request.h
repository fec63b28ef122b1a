#pragma once

#include "core/base/json.h"
#include "core/base/min_group.h"
#include "core/data/encoding/split.h"
#include "core/distill/recipe.h"
#include "core/nn/catalogue/catalogue.h"

namespace icd {

/// How the rows are to be split. Columns are given by name or position.
struct SplitRequest {
    std::string group = {};
    std::string order = {};
    std::string test = {};          ///< The path of the user's own test rows.
    std::optional<Split> rows = {}; ///< The caller's own split of the source's rows, in place of the three above.
    bool keepsRareClasses = false;  ///< A class with too few rows to split is learnt from, and not tested.
    bool ignoresRepeats = false;    ///< Equal rows may be parted, as they are in some stored benchmark results.

    bool isRandom = false; ///< Even where the rows seem to be grouped, or in time order.

    // Whose split it is, if not the request's own. So runs with other seeds or recipes can be compared.
    std::optional<std::uint64_t> seed = {};
    std::optional<Recipe> recipe = {};

    bool operator==(const SplitRequest&) const = default;
};

/// All that was asked of a run, as it was given. Whatever is unset gets a value that suits the data, and stays unset
/// here, so a copy with one field changed is the same problem in every other way.
struct Request {
    std::string source = {}; ///< A path, or the name of a table in memory. A merge has none.
    ReadOptions reading = {};
    SplitRequest split = {};
    std::vector<std::string> parents = {}; ///< The paths of exports to bring up to date, or to merge.
    std::string model = automaticModel;

    std::optional<int> points = {};
    std::optional<int> steps = {};
    std::optional<int> batch = {};
    std::optional<int> patience = {};
    std::optional<double> rate = {};
    std::uint64_t seed = 0;
    std::optional<double> minutes = {}; ///< If this is unset and the steps are set, they alone limit the run.
    Recipe recipe = Recipe::Best;
    bool realistic = false; ///< Points are groups even on a stage, or under the paper's recipe.
    bool portable = false;
    bool free = false; ///< Points need be no groups, nor their numbers round.
    bool randomStart = false;

    std::optional<bool> allRows = {}; ///< Whether the result learns from the held-out rows too. The best recipe's does.
    bool noCopies = false;
    std::optional<int> minGroup = {};
    std::string teacher =
        {}; ///< A frozen network to add to our own teacher, or the name of a caller's model, in its place.
    std::string answers = {}; ///< The path of rows with another model's answers, in its place.
    // For the export, as parseDecision takes them.
    std::optional<std::string> threshold = {};
    std::optional<std::string> costs = {};

    bool namesTeacher() const { return !teacher.empty() || !answers.empty(); }

    /// The paper's recipe starts on real rows, and is left as it is unless this is asked for.
    int smallestGroup() const { return minGroup.value_or(recipe == Recipe::Best || realistic ? usualMinGroup : 1); }

    bool wantsAllRows() const { return allRows.value_or(recipe == Recipe::Best); }
    std::uint64_t splitSeed() const { return split.seed.value_or(seed); }
    Recipe splitRecipe() const { return split.recipe.value_or(recipe); }

    /// For a change after which the recipe's own rate and limits suit better than those that were asked for.
    void resetLimits()
    {
        steps = batch = patience = std::nullopt;
        rate = minutes = std::nullopt;
    }

    bool operator==(const Request&) const = default;
};

/// One flat object with every field. Its keys are the command line's flags, with underscores.
Json toJson(const Request& request);
/// A key that is absent keeps its default, and an unknown one is skipped. Throws InputError for a wrong value.
Request requestFrom(const Json& json);

} // namespace icd
