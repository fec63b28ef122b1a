#pragma once

#include "core/base/context.h"
#include "core/base/min_group.h"
#include "core/base/stop_token.h"
#include "core/data/encoding/date_parts.h"
#include "core/data/table/table.h"

namespace icd {

inline constexpr const char* pooledCategoryName = "(other)";

/// Far beyond any value that a model tells apart, and small enough to be squared as a float.
inline constexpr double largestInput = 1e15;

/// How one column becomes a model's input: (value - mean) / scale, where a category's value is its place in the list.
/// A missing number becomes 0, and so does a category that is not listed, unless there is a pool for those.
struct FeatureEncoding {
    int column = 0; ///< In the source.
    ValueKind kind = ValueKind::Number;
    double mean = 0;
    double scale = 1;
    std::vector<std::string> categories = {};
    int missingCode = -1;
    bool keepsMissing = false; ///< A missing number stays NaN, for the model to deal with. Never so in a run.
    /// Rising: all that a number is decoded to. Empty if it is free, and else the landmarks.
    std::vector<double> levels = {};
    int oneHotGroup = -1; ///< Among the 0/1 features that share one, exactly one is 1.
    Notation notation = {};
    double missingShare = 0; ///< Of the training rows.
    std::optional<double> missingFill =
        {}; ///< What a missing value stands as, if not the mean. It is among any levels.

    int pooledCode = -1; ///< The category that stands for all that are not listed.
    double pooledShare = 0;
    std::vector<double> landmarks = {}; ///< As landmarks.h has them. Only a run knows them.

    DatePart part = DatePart::Whole; ///< Any other is a number.
    std::vector<double> plausible =
        {}; ///< The least and the greatest that a query is likely to have, if that is known.

    bool isCategorical() const { return kind == ValueKind::Category; }
    float encode(double value) const;
    double decode(float encoded) const { return mean + scale * encoded; }

    /// The nearest category's place, the nearest day or second, or the shortest number that encodes to exactly this.
    /// NaN for a missing value.
    double cellValue(float encoded) const;
    std::string exactText(float encoded) const;
    /// The same, to four significant digits of the column's spread.
    std::string briefText(float encoded) const;
};

/// All that is needed to go between a table's cells and a model's rows.
struct Encoding {
    std::vector<std::string> columns; ///< Every column of the source, in order.
    int labelColumn = 0;
    std::vector<std::string> strata; ///< The names of the classes, or of a numeric label's bands.
    std::vector<double> classEdges;  ///< As in Table.
    std::vector<FeatureEncoding> features;
    std::optional<FeatureEncoding> label = {}; ///< If it is a number.
    /// Labels beyond these are outliers, and are learnt as if they lay on them. Only a run knows them.
    double leastLabel = std::numeric_limits<double>::lowest();
    double greatestLabel = std::numeric_limits<double>::max();

    Task task() const { return label ? Task::Regression : Task::Classification; }
    bool isRegression() const { return label.has_value(); }
    /// None for a numeric label.
    const std::vector<std::string>& classes() const;
    /// Whether any feature has categories or levels, which an export's cells must lie on.
    bool roundsFeatures() const;
    /// None yet, of this encoding's kind.
    Labels noLabels() const;
    LabelScale labelScale() const;
    /// For the cells of predictions, which unlike those of points lie between any levels too.
    FeatureEncoding predictedLabel() const;

    /// Its column's, and for a part of a date such as "day (weekday)".
    std::string featureName(int feature) const;
    /// Whether it is a date that has parts, or one of those.
    bool isTied(int feature) const
    {
        return std::ranges::count(features, features[feature].column, &FeatureEncoding::column) > 1;
    }
};

/// Before standardising. NaN for a missing value, or a category that the encoding lacks.
std::vector<double> valuesOf(const Column& column, const FeatureEncoding& feature, const std::vector<int>& rows);

/// Training rows and queries both go through this. `columns` stand where those of the encoding's source did.
Matrix encodeFeatures(const std::vector<Column>& columns, const Encoding& encoding, const std::vector<int>& rows);
LabelledRows encodeRows(const Table& table, const Encoding& encoding, const std::vector<int>& rows);

/// With a numeric label's outliers moved onto its usual range.
LabelledRows withoutOutliers(LabelledRows rows, const Encoding& encoding);

/// Rows in the source's columns and units. Columns that are not features are empty.
Table decodeRows(const LabelledRows& rows, const Encoding& encoding);

/// Points as whoever reads their export gets them: rounded to categories and to written numbers.
Context asExported(const Context& points, const Encoding& encoding);

} // namespace icd
