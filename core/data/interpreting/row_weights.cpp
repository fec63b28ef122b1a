#include "core/data/interpreting/row_weights.h"

#include "core/base/matrix.h"
#include "core/data/interpreting/quantities.h"
#include "core/data/interpreting/words.h"

#include <set>

namespace icd {

bool isNamedAsWeights(const std::string& name)
{
    static const std::set<std::string> kinds{"frequency", "instance", "observation", "row", "sampling", "survey"};
    const std::string key = asciiLower(name);
    const std::size_t gap = std::min(key.find_first_of(" _-."), key.size());
    const std::string rest = key.substr(std::min(gap + 1, key.size()));
    // In a laboratory's table, "sample weight" is in grams.
    return (rest == "weight" || rest == "weights") &&
           (kinds.contains(key.substr(0, gap)) || key.starts_with("sample_"));
}

std::optional<int> weightColumnOf(const Sheet& sheet, const ColumnChoices& choices)
{
    if (!choices.weight.empty())
        return sheet.column(choices.weight);
    for (int index = 0; index < std::ssize(sheet.columns); ++index) {
        const SheetColumn& column = sheet.columns[index];
        const auto isNamed = [&](const std::string& name) {
            return sheet.findColumn(name) == index || name == numberText(index + 1);
        };
        if ((column.declaresWeights || isNamedAsWeights(column.name)) && !isNamed(choices.label.value_or("")) &&
            std::ranges::none_of(choices.roles, [&](const auto& given) { return isNamed(given.first); }) &&
            QuantityReading(column, sheet.decimal, choices).isMostlyQuantities())
            return index;
    }
    return {};
}

Column readWeights(const SheetColumn& cells, const DecimalHint& decimal, const ColumnChoices& choices)
{
    Notes unused;
    Column column = QuantityReading(cells, decimal, choices).column(unused);
    column.role = Role::Ignored;
    const std::vector<double>& weights = *column.numbers;
    const auto wrong = std::ranges::find_if(weights, [](double weight) { return !(weight >= 0); });
    const Remedy remedy("mend it, or use no weights with {}", {{Setting::Ignore, printable(cells.name)}});
    if (wrong != weights.end())
        throw InputError(
            "bad-weights",
            fmt::format("Column {} weighs the rows, but row {} has {} there, and not a number of 0 or more",
                        inQuotes(cells.name), wrong - weights.begin() + 1,
                        inQuotes(cells.cell(static_cast<int>(wrong - weights.begin())))),
            remedy, cells.name);
    if (column.kind != ValueKind::Number || std::ranges::count(weights, 0) == std::ssize(weights))
        throw InputError("bad-weights",
                         fmt::format("Column {} weighs the rows, but has no number above zero", inQuotes(cells.name)),
                         remedy, cells.name);
    return column;
}

std::vector<float> weightsAmong(const Column& column, const std::vector<int>& rows)
{
    const Eigen::Map<const Eigen::ArrayXd> all(column.numbers->data(), std::ssize(*column.numbers));
    const double greatest = all.maxCoeff();
    const double mean = (all / greatest).mean();
    std::vector<float> weights(rows.size());
    std::ranges::transform(rows, weights.begin(), [&](int row) { return std::max(1e-12, all[row] / greatest / mean); });
    return weights;
}

} // namespace icd
