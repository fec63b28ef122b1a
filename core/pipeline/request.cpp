#include "core/pipeline/request.h"

namespace icd {
namespace {

/// The columns that are given one role.
struct RoleList {
    ColumnChoices& choices;
    Role role;
};

/// Lists the fields once, for writing and for reading.
void forEachField(Request& request, const auto& field)
{
    ColumnChoices& columns = request.reading.columns;
    Dialect& dialect = request.reading.dialect;
    field("source", request.source);
    field("label", columns.label);
    field("numeric", RoleList{columns, Role::Numeric});
    field("categorical", RoleList{columns, Role::Categorical});
    field("ignore", RoleList{columns, Role::Ignored});
    field("task", columns.task);
    field("bins", columns.quantileClasses);
    field("min_class_rows", columns.minClassRows);
    field("missing", columns.missing);
    field("not_missing", columns.notMissing);
    field("keep_spellings", columns.keepSpellings);
    field("dates", columns.dateOrder);
    field("decimal", dialect.decimalMark);
    field("separator", dialect.separator);
    field("quote", dialect.quote);
    field("sheet", dialect.sheet);
    field("encoding", dialect.encoding);
    field("header", dialect.header);
    field("skip_lines", dialect.skipLines);
    field("skip_bad_rows", dialect.skipBadRows);
    field("group", request.split.group);
    field("order", request.split.order);
    field("test", request.split.test);
    field("split", request.split.rows);
    field("keep_rare_classes", request.split.keepsRareClasses);
    field("ignore_repeats", request.split.ignoresRepeats);
    field("random_split", request.split.isRandom);
    field("split_seed", request.split.seed);
    field("split_recipe", request.split.recipe);
    field("from", request.parents);
    field("model", request.model);
    field("points", request.points);
    field("steps", request.steps);
    field("batch", request.batch);
    field("patience", request.patience);
    field("rate", request.rate);
    field("seed", request.seed);
    field("minutes", request.minutes);
    field("recipe", request.recipe);
    field("realistic", request.realistic);
    field("portable", request.portable);
    field("free", request.free);
    field("random_start", request.randomStart);
    field("all_rows", request.allRows);
    field("no_copies", request.noCopies);
    field("min_group", request.minGroup);
    field("weight", columns.weight);
    field("teacher", request.teacher);
    field("answers", request.answers);
    field("threshold", request.threshold);
    field("costs", request.costs);
}

struct FieldCodec {
    static Json write(const auto& value) { return value; }
    static Json write(char value) { return std::string(1, value); }
    static Json write(Task task) { return taskName(task); }
    static Json write(DateOrder order) { return order == DateOrder::DayFirst ? "dmy" : "mdy"; }
    static Json write(Recipe recipe) { return recipeName(recipe); }
    static Json write(const Split& split)
    {
        return {{"training", split.training}, {"validation", split.validation}, {"test", split.test}};
    }
    static Json write(const RoleList& list)
    {
        Json names = Json::array();
        for (const auto& [name, role] : list.choices.roles) {
            if (role == list.role)
                names.push_back(name);
        }
        return names;
    }
    template <typename Value>
    static Json write(const std::optional<Value>& value)
    {
        return value ? write(*value) : Json();
    }

    /// Only what would be written the same again is taken, so that 2.5 points do not become 2.
    template <typename Value>
    static void read(const Json& json, Value& value)
    {
        parse(json, value);
        requireFit(write(value) == json);
    }
    static void read(const Json& json, bool& value) { value = json.is_number() ? json != 0 : json.get<bool>(); }
    static void read(const Json& json, std::uint64_t& value)
    {
        requireFit(json.is_number_integer() && json >= 0);
        json.get_to(value);
    }
    static void read(const Json& json, RoleList& list) { list.choices.giveRole(json, list.role); }
    template <typename Value>
    static void read(const Json& json, std::optional<Value>& value)
    {
        if (!json.is_null())
            read(json, value.emplace());
    }

    template <typename Value>
    static void parse(const Json& json, Value& value)
    {
        json.get_to(value);
    }
    static void parse(const Json& json, int& value)
    {
        requireFit(std::abs(json.get<double>()) <= std::numeric_limits<int>::max());
        json.get_to(value);
    }
    static void parse(const Json& json, char& value) { value = json.get<std::string>()[0]; }
    static void parse(const Json& json, Task& task)
    {
        task = json == "regression" ? Task::Regression : Task::Classification;
    }
    static void parse(const Json& json, DateOrder& order)
    {
        order = json == "dmy" ? DateOrder::DayFirst : DateOrder::MonthFirst;
    }
    static void parse(const Json& json, Recipe& recipe) { recipe = recipeNamed(json); }
    static void parse(const Json& json, Split& split)
    {
        split = {json.at("training"), json.at("validation"), json.at("test")};
    }
};

} // namespace

Json toJson(const Request& request)
{
    Json json;
    Request copy = request;
    forEachField(copy, [&](const char* key, const auto& value) { json[key] = FieldCodec::write(value); });
    return json;
}

Request requestFrom(const Json& json)
{
    Request request;
    forEachField(request, [&](const char* key, auto&& value) {
        if (!json.contains(key))
            return;
        const auto wrong = [&] {
            return InputError("usage", fmt::format("The parameter {} cannot be {}", key, printable(json[key].dump())));
        };
        try {
            FieldCodec::read(json[key], value);
        } catch (const Json::exception&) {
            throw wrong();
        } catch (const BadContents&) {
            throw wrong();
        }
    });
    return request;
}

} // namespace icd
