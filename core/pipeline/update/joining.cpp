#include "core/pipeline/update/joining.h"

#include "core/base/random.h"
#include "core/data/encoding/queries.h"
#include "core/data/interpreting/categories.h"
#include "core/data/interpreting/interpret.h"
#include "core/data/interpreting/words.h"

namespace icd {
namespace {

const Column* columnNamed(const Table& table, const std::string& name)
{
    const auto found = std::ranges::find(table.columns, name, &Column::name);
    return found == table.columns.end() ? nullptr : &*found;
}

void requireSameTable(const Table& first, const Table& other, bool needsEveryColumn)
{
    const auto refuse = [&](const std::string& difference, const std::string& column) {
        throw InputError("different-tables",
                         fmt::format("{} and {} do not fit together: {}", first.name, other.name, difference),
                         "distil both with the same label and columns", column);
    };
    if (first.label().name != other.label().name)
        refuse(fmt::format("their labels are {} and {}", inQuotes(first.label().name), inQuotes(other.label().name)),
               "");
    if (first.classEdges != other.classEdges)
        refuse("their labels were cut into classes at different values", first.label().name);
    for (const Column& column : other.columns) {
        const Column* same = columnNamed(first, column.name);
        if (column.role == Role::Ignored)
            continue;
        if (same == nullptr && needsEveryColumn)
            refuse(fmt::format("only the second has the column {}", inQuotes(column.name)), column.name);
        if (same != nullptr && same->role != Role::Ignored && same->kind != column.kind &&
            !(isDate(same->kind) && isDate(column.kind)))
            refuse(fmt::format("they hold different kinds of value in {}", inQuotes(column.name)), column.name);
    }
}

/// Adds the categories that `joined` lacks, and returns the place of each of `column`'s. The missing value's is -1.
std::vector<int> adoptCategories(Column& joined, const Column& column)
{
    std::vector<int> places = placesAmong(joined.categories, -1, column.categories);
    std::vector<bool> isTaken(joined.categories.size());
    for (int code = 0; code < std::ssize(places); ++code) { // A part that keeps two spellings apart is right to.
        if (places[code] >= 0 && joined.categories[places[code]] == column.categories[code])
            isTaken[places[code]] = true;
    }
    for (int code = 0; code < std::ssize(places); ++code) {
        int& place = places[code];
        if (code == column.missingCode) {
            place = -1;
        } else if (place < 0 || (isTaken[place] && joined.categories[place] != column.categories[code])) {
            place = static_cast<int>(joined.categories.size());
            joined.categories.push_back(column.categories[code]);
        }
    }
    return places;
}

/// `users` has each part's own column, or null.
Column joinedColumn(const std::vector<Table>& parts, const std::vector<const Column*>& users, Random& random)
{
    Column joined = **std::ranges::find_if(users, std::identity());
    joined.categories.clear();
    std::optional<std::string> missingSpelling;
    std::vector<std::vector<double>> cells(parts.size());
    std::vector<double> pool;
    for (std::size_t part = 0; part < parts.size(); ++part) {
        const Column* own = users[part];
        if (own == nullptr)
            continue;
        if (own->codes) {
            const std::vector<int> places = adoptCategories(joined, *own);
            for (const int code : *own->codes)
                cells[part].push_back(places[code] < 0 ? std::nan("") : places[code]);
            if (own->missingCode >= 0 && !missingSpelling)
                missingSpelling = own->categories[own->missingCode];
        } else {
            cells[part] = *own->numbers;
            joined.kind = std::max(joined.kind, own->kind); // Dates with times hold dates too.
        }
        pool.insert(pool.end(), cells[part].begin(), cells[part].end());
    }
    std::vector<double> all;
    for (std::size_t part = 0; part < parts.size(); ++part) {
        for (int row = 0; row < parts[part].rows; ++row)
            all.push_back(users[part] != nullptr ? cells[part][row]
                                                 : pool[random.below(static_cast<int>(pool.size()))]);
    }
    const auto isMissing = [](double value) { return std::isnan(value); };
    joined.missing = static_cast<int>(std::ranges::count_if(all, isMissing));
    if (!joined.codes) {
        joined.numbers = std::make_shared<const std::vector<double>>(std::move(all));
        return joined;
    }
    const std::vector<std::string> found = joined.categories;
    sortCategories(joined.categories);
    const std::vector<int> sorted = placesAmong(joined.categories, -1, found);
    for (double& code : all)
        code = isMissing(code) ? code : sorted[static_cast<int>(code)];
    joined.missingCode = missingSpelling ? static_cast<int>(joined.categories.size()) : -1;
    if (missingSpelling)
        joined.categories.push_back(*missingSpelling);
    std::ranges::replace_if(all, isMissing, joined.missingCode);
    joined.codes = std::make_shared<const std::vector<int>>(all.begin(), all.end());
    return joined;
}

/// The label's cells become the names of the classes that they fall in.
void cutLabel(Sheet& sheet, int column, const Encoding& earlier, const ColumnChoices& choices)
{
    std::vector<int> codes = QueryReader(earlier, choices).rows(sheet).labels.classes();
    std::ranges::replace(codes, -1, static_cast<int>(earlier.classes().size()));
    SheetColumn cut{sheet.columns[column].name, std::vector<Spelling>(earlier.classes().size() + 1), {}, {}};
    for (std::size_t label = 0; label < earlier.classes().size(); ++label)
        cut.spellings[label].text = earlier.classes()[label];
    for (const int code : codes)
        ++cut.spellings[code].rows;
    cut.codes = std::make_shared<const std::vector<int>>(std::move(codes));
    sheet.columns[column] = std::move(cut);
}

} // namespace

std::vector<int> placesAmong(const std::vector<std::string>& known, int missingCode,
                             const std::vector<std::string>& names)
{
    std::vector<Spelling> spellings(names.size());
    std::ranges::transform(names, spellings.begin(), [](const std::string& name) { return Spelling{guarded(name)}; });
    return CategoryMatcher(known, missingCode).match(spellings);
}

Table interpretLike(Sheet sheet, ColumnChoices choices, const Encoding& earlier)
{
    QueryReader(earlier, choices).features(sheet); // For its errors, which name what is absent or of another kind.
    const int label = sheet.column(choices.label.value_or(earlier.columns[earlier.labelColumn]));
    std::map<std::string, Role> roles;
    for (int index = 0; index < std::ssize(earlier.columns); ++index) {
        const std::optional<int> found =
            index == earlier.labelColumn ? label : sheet.findColumn(earlier.columns[index]);
        if (!found)
            continue;
        sheet.columns[*found].name = earlier.columns[index];
        if (*found != label)
            roles[earlier.columns[index]] = Role::Ignored;
    }
    for (const auto& [name, role] : choices.roles)
        roles[sheet.columns[sheet.column(name)].name] = role;
    for (const FeatureEncoding& feature : earlier.features) {
        roles[earlier.columns[feature.column]] = feature.isCategorical() ? Role::Categorical : Role::Numeric;
        choices.dateOrder = choices.dateOrder ? choices.dateOrder : feature.notation.dateOrder;
        for (const std::string& spelling : feature.notation.missing) {
            if (std::ranges::count(choices.missing, spelling) == 0)
                choices.missing.push_back(spelling);
        }
    }
    choices.roles = std::move(roles);
    choices.label = earlier.columns[earlier.labelColumn];
    choices.quantileClasses = 0;
    choices.task = earlier.task();
    if (!earlier.isRegression() && !earlier.classEdges.empty())
        cutLabel(sheet, label, earlier, choices);
    Table table = interpret(sheet, choices);
    if (!earlier.isRegression())
        table.classEdges = earlier.classEdges;
    std::erase_if(table.notes, [](const Note& note) { return note.code == "rare-classes"; });
    return table;
}

Table joinedTables(const std::vector<Table>& parts, std::uint64_t seed)
{
    Table joined = parts[0];
    joined.rows = 0;
    for (const Table& part : parts) {
        for (const Table* earlier = parts.data(); earlier != &part; ++earlier)
            requireSameTable(*earlier, part, earlier == parts.data());
        joined.rows += part.rows;
    }
    const auto missing = std::make_shared<const std::vector<double>>(joined.rows, std::nan(""));
    Random random(seed, Stream::Synthetic);
    for (Column& column : joined.columns) {
        std::vector<const Column*> users;
        for (const Table& part : parts) {
            const Column* own = columnNamed(part, column.name);
            users.push_back(own != nullptr && own->role != Role::Ignored ? own : nullptr);
        }
        column =
            std::ranges::any_of(users, std::identity())
                ? joinedColumn(parts, users, random)
                : Column{.name = column.name, .kind = ValueKind::Number, .numbers = missing, .missing = joined.rows};
    }
    return joined;
}

Matrix translated(const Matrix& rows, const Encoding& from, const Encoding& to)
{
    Matrix result = Matrix::Zero(rows.rows(), std::ssize(to.features));
    for (int source = 0; source < rows.cols(); ++source) {
        const FeatureEncoding& given = from.features[source];
        const auto wanted = std::ranges::find_if(to.features, [&](const FeatureEncoding& own) {
            return to.columns[own.column] == from.columns[given.column] && own.part == given.part;
        });
        if (wanted == to.features.end() || wanted->isCategorical() != given.isCategorical())
            continue;
        std::vector<int> places = placesAmong(wanted->categories, wanted->missingCode, given.categories);
        if (given.missingCode >= 0)
            places[given.missingCode] = wanted->missingCode;
        std::ranges::replace(places, -1, wanted->pooledCode);
        std::ranges::transform(rows.col(source), result.col(wanted - to.features.begin()).begin(), [&](float cell) {
            if (!given.isCategorical())
                return wanted->encode(
                    given.missingFill && cell == given.encode(*given.missingFill) ? std::nan("") : given.decode(cell));
            const int place = places[std::lround(given.cellValue(cell))];
            return wanted->encode(place < 0 ? std::nan("") : place);
        });
    }
    // The parts of a date that only the second reads.
    for (int index = 0; index < result.cols(); ++index) {
        const FeatureEncoding& part = to.features[index];
        const auto whole = std::ranges::find(to.features, part.column, &FeatureEncoding::column);
        if (part.part != DatePart::Whole && result.col(index).isZero(0))
            result.col(index) = result.col(whole - to.features.begin()).unaryExpr([&](float cell) {
                return part.encode(partOf(whole->decode(cell), part.part));
            });
    }
    return result;
}

} // namespace icd
