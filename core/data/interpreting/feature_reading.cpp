#include "core/data/interpreting/feature_reading.h"

#include "core/data/interpreting/categories.h"
#include "core/data/interpreting/codes.h"
#include "core/data/interpreting/interpret.h"
#include "core/data/interpreting/quantities.h"
#include "core/data/interpreting/role_guess.h"
#include "core/data/interpreting/words.h"

#include <algorithm>

namespace icd {
namespace {

/// Takes out a few cells such as 1e30, beside which all the others would look alike to a model.
void dropAbsurdCells(Column& column, Notes& notes)
{
    const std::vector<double>& numbers = *column.numbers;
    std::vector<double> sample;
    for (std::size_t row = 0; row < numbers.size(); row += numbers.size() / 1000 + 1) {
        if (!std::isnan(numbers[row]))
            sample.push_back(numbers[row]);
    }
    if (sample.size() < 20)
        return;
    std::ranges::sort(sample);
    const double middle = sample[sample.size() / 2];
    double spread = sample[sample.size() * 19 / 20] - sample[sample.size() / 20];
    spread = spread > 0 ? spread : 1e6 * std::max(1.0, std::abs(middle)); // Nearly all alike, so any other may be real.
    const auto isAbsurd = [&](double value) { return std::abs(value - middle) > absurdSpreads * spread; };
    const auto first = std::ranges::find_if(numbers, isAbsurd);
    const auto count = std::count_if(first, numbers.end(), isAbsurd);
    column.notation.dropsAbsurd = 10 * count <= std::ssize(numbers);
    if (count == 0 || !column.notation.dropsAbsurd)
        return;
    notes.push_back(
        {"absurd-cells",
         fmt::format("Column {} has {} a million times further out than the rest, such as {}, read as missing",
                     inQuotes(column.name), counted(count, "cell"), *first),
         overruledBy({Setting::Numeric}), column.name});
    std::vector<double> kept = numbers;
    std::ranges::replace_if(kept, isAbsurd, std::nan(""));
    column.numbers = std::make_shared<const std::vector<double>>(std::move(kept));
    column.missing += static_cast<int>(count);
}

/// The least or the greatest of `sorted`, if it is a made-up number that stands for none.
std::optional<double> missingCodeAmong(const std::vector<double>& sorted)
{
    for (const bool isLeast : {true, false}) {
        if (sorted.size() < 20)
            break;
        const double code = isLeast ? sorted.front() : sorted.back();
        const auto ties = std::ranges::equal_range(sorted, code);
        std::vector<double> rest =
            isLeast ? std::vector(ties.end(), sorted.end()) : std::vector(sorted.begin(), ties.begin());
        rest.erase(std::ranges::unique(rest).begin(), rest.end());
        if (rest.size() < 8 || ties.size() < std::max<std::size_t>(3, sorted.size() / 400))
            continue;
        const std::string digits = numberText(std::abs(code), 17);
        const bool isMadeUp =
            std::abs(code) >= 9 && (digits.find_first_not_of("9.") >= digits.size() - 1 ||
                                    digits.find_first_not_of(digits[0]) == std::string::npos ||
                                    (code < 0 && std::fmod(code, 100) == 0)); // A round high number is often real.
        const double gap = isLeast ? rest.front() - code : code - rest.back();
        // Among amounts that are never negative, the sign itself sets it apart.
        if (isMadeUp && (gap > 2 * (rest.back() - rest.front()) || (code <= -99 && rest.front() > code / 10)))
            return code;
    }
    return {};
}

struct FeatureReader {
    const SheetColumn& cells;
    const DecimalHint& decimal;
    const ColumnChoices& choices;
    bool naMeansMissing;
    Notes notes = {};      ///< They matter only if the column is used.
    Notes mixedNotes = {}; ///< These matter either way.

    std::string mixedReason = {};

    Column categories(Role role) { return readCategories(cells, role, choices, naMeansMissing, notes); }

    Column chosen(Role role)
    {
        if (role == Role::Categorical || (role == Role::Ignored && cells.codes))
            return categories(role);
        return QuantityReading(cells, decimal, choices).column(notes);
    }

    Column guessed()
    {
        if (cells.declared == ValueKind::Category)
            return categories(Role::Categorical);
        const QuantityReading quantities(cells, decimal, choices);
        if (const std::vector<std::string>& units = quantities.mixedUnits(); !units.empty() && !cells.declared) {
            mixedReason = fmt::format("mixes the units {}", listed(units));
            return categories(Role::Ignored);
        }
        if (quantities.isConvincing() || cells.declared)
            return reconsidered(quantities.column(notes));
        if (const Spelling* word = quantities.firstUnknown(); word != nullptr && quantities.isMostlyQuantities())
            mixedNotes.push_back(
                {"mixed-column",
                 fmt::format("Column {} mixes numbers with text, such as {} on line {}, so all of it is read as text",
                             inQuotes(cells.name), inQuotes(word->text), word->firstLine),
                 overruledBy({Setting::Numeric, Setting::Missing}), cells.name, word->firstLine});
        return categories(Role::Categorical);
    }

    /// Some numbers are no quantities.
    Column reconsidered(Column column)
    {
        if (column.kind == ValueKind::Number)
            dropAbsurdCells(column, notes);
        dropMissingCodes(column, choices, notes);
        column.notation.digits = cells.declared ? 0 : paddedWidth(cells);
        const std::string reason = reasonToIgnore(column);
        const int known = static_cast<int>(column.numbers->size()) - column.missing;
        const bool isFlag = reason == "is constant" && std::min(known, column.missing) >= minRowsPerClass;
        if (!isFlag && (!reason.empty() || cells.declared || !holdsCodes(cells, column)))
            return column;
        Notes own;
        Column coded = readCategories(cells, Role::Categorical, choices, true, own);
        if (!reasonToIgnore(coded).empty()) // Too many to learn one by one, but near numbers are often near places.
            return column;
        notes = std::move(own);
        notes.push_back({isFlag ? "value-or-blank" : "digit-codes",
                         fmt::format("Column {}{}, so it is read as categories", inQuotes(cells.name),
                                     isFlag ? " has one value or none" : " looks like codes"),
                         overruledBy({isFlag ? Setting::Ignore : Setting::Numeric}), cells.name});
        return coded;
    }
};

} // namespace

Note ignoredColumnNote(const std::string& column, const std::string& reason)
{
    return {"column-ignored", fmt::format("Column {} {}, so it is ignored", inQuotes(column), reason),
            overruledBy({Setting::Numeric, Setting::Categorical}), column};
}

void dropMissingCodes(Column& column, const ColumnChoices& choices, Notes& notes)
{
    if (column.kind != ValueKind::Number)
        return;
    const std::vector<double>& numbers = *column.numbers;
    std::vector<double> sample;
    for (std::size_t row = 0; row < numbers.size(); row += numbers.size() / 4000 + 1) {
        if (!std::isnan(numbers[row]))
            sample.push_back(numbers[row]);
    }
    std::ranges::sort(sample);
    std::vector<double> codes;
    for (auto code = missingCodeAmong(sample); code && codes.size() < 4; code = missingCodeAmong(sample)) {
        std::erase(sample, *code);
        if (std::ranges::count(choices.notMissing, numberText(*code, 17)) == 0)
            codes.push_back(*code);
    }
    std::vector<double> kept = codes.empty() ? std::vector<double>() : numbers;
    for (const double code : codes) {
        const auto count = static_cast<int>(std::ranges::count(kept, code));
        std::ranges::replace(kept, code, std::nan(""));
        column.missing += count;
        notes.push_back(
            {"missing-code",
             fmt::format("Column {} has {} in {}, far from all else, which is read as missing", inQuotes(column.name),
                         column.notation.missing.emplace_back(numberText(code, 17)), counted(count, "cell")),
             overruledBy({{Setting::NotMissing, numberText(code, 17)}}), column.name});
    }
    if (!codes.empty())
        column.numbers = std::make_shared<const std::vector<double>>(std::move(kept));
}

Column readFeature(const SheetColumn& cells, std::optional<Role> role, const DecimalHint& decimal,
                   const ColumnChoices& choices, bool naMeansMissing, Notes& notes)
{
    const bool isSetAside = !role && cells.declaredRole == Role::Ignored;
    FeatureReader reader{cells, decimal, choices, naMeansMissing};
    Column column = role || isSetAside ? reader.chosen(role.value_or(Role::Ignored)) : reader.guessed();
    append(notes, reader.mixedNotes);

    const std::string reason = isSetAside                    ? "is declared to be no feature"
                               : role                        ? ""
                               : !reader.mixedReason.empty() ? reader.mixedReason
                                                             : reasonToIgnore(column);
    if (!reason.empty())
        notes.push_back(ignoredColumnNote(cells.name, reason));
    if (!reason.empty() || role == Role::Ignored) {
        column.role = Role::Ignored;
        return column;
    }
    appendNew(notes, reader.notes);
    if (column.missing > 0) {
        notes.push_back({column.codes ? "missing-categories" : missingNumbersCode,
                         fmt::format("Column {} has {}{}, which the model sees as {}", inQuotes(cells.name),
                                     counted(column.missing, "missing cell"), missingSpellings(cells, column),
                                     column.codes ? "a category of their own" : "the training rows' mean"),
                         column.codes ? overruledBy({Setting::NotMissing}) : Remedy(), cells.name});
    }
    return column;
}

std::string missingSpellings(const SheetColumn& cells, const Column& column)
{
    std::vector<std::string> words;
    for (const Spelling& spelling : cells.spellings) {
        const bool isMissing =
            column.codes ? isMissingMarker(spelling.text) &&
                               std::count(column.categories.begin(), column.categories.end() - 1, spelling.text) == 0
                         : isMissingAmongNumbers(spelling.text);
        if (isMissing && !spelling.text.empty())
            words.push_back(spelling.text);
    }
    return words.empty() ? "" : " (" + listed(words) + ")";
}

} // namespace icd
