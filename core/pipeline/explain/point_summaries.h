#pragma once

#include "core/base/json.h"
#include "core/base/text.h"
#include "core/pipeline/run.h"

namespace icd {

/// A column by which a point is described.
struct Trait {
    int column = 0;
    float usual = 0; ///< The table's median, or its commonest category.
};

/// What a point is, in terms of the real rows that it stands for.
struct PointSummary {
    std::vector<Trait> traits =
        {};                       ///< The columns that matter most to the prediction, and then those that set it apart.
    std::string description = {}; ///< Such as "Sex is male and Age is about 25".
    std::int64_t rows = 0;
    int subjects = 0; ///< Among the rows that were counted.
    int askedRows = 0;
    Eigen::RowVectorXd outcome = {}; ///< The rows' shares of the classes, or their mean label in its own units.
    std::string outcomeText = {};

    std::string text() const { return fmt::format("{}: {}, {}", description, counted(rows, "row"), outcomeText); }
};

/// For each point, of the training rows of `learnt`. Beyond `mostRows` of those, the counts are estimates. `asked` are
/// other rows to find the points of.
std::vector<PointSummary> summariesOf(const Run& run, const std::shared_ptr<const Dataset>& learnt,
                                      const Context& points, int mostRows, const StopToken& stop,
                                      const Matrix& asked = {});

/// `text`, `rows` and `outcome`, for each.
Json toJson(const std::vector<PointSummary>& summaries, const Encoding& encoding);

} // namespace icd
