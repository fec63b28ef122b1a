#include "core/desktop/lessons/staging.h"

#include "core/base/text.h"
#include "core/data/examples/examples.h"
#include "core/data/reading/formats.h"
#include "core/pipeline/saving/run_file.h"

namespace icd {
namespace {

constexpr int latestStart = 1'000'000;

template <typename Items, typename Name>
std::vector<std::string> namesAmong(const Items& items, Name name)
{
    std::vector<std::string> names(items.size());
    std::ranges::transform(items, names.begin(), name);
    return names;
}

/// Leaves the table only those two features, in that order.
void keepAxes(Table& table, const std::array<CardSetting, 2>& axes, const LessonFolder& folder)
{
    std::array<int, 2> kept{};
    for (const int axis : {0, 1}) {
        const CardSetting& named = axes.at(axis);
        kept.at(axis) =
            SettingsReader({}, folder)
                .placeAmong(namesAmong(table.columns, &Column::name), named.value.value_or(""), "column", named.line);
        if (const Column& column = table.columns[kept.at(axis)];
            column.role == Role::Label || column.role == Role::Ignored || (axis == 1 && kept[0] == kept[1]))
            folder.fail(named.line, fmt::format("The column {} cannot be on this axis", inQuotes(column.name)),
                        "name two different features");
    }
    for (int column = 0; column < std::ssize(table.columns); ++column) {
        if (column != table.labelColumn && std::ranges::count(kept, column) == 0)
            table.columns[column].role = Role::Ignored;
    }
    std::erase_if(table.notes, [&](const Note& note) {
        const auto column = std::ranges::find(table.columns, note.column, &Column::name);
        return column != table.columns.end() && column->role == Role::Ignored;
    });
    if (kept[0] > kept[1])
        std::swap(table.columns[kept[0]], table.columns[kept[1]]);
}

Eigen::Vector2f placeIn(const Encoding& encoding, const std::vector<double>& values)
{
    return {encoding.features[0].encode(values[0]), encoding.features[1].encode(values[1])};
}

/// The query and the reader's points. Their places mean something only in a card's own table.
void readPlaces(Card& card, SettingsReader& settings)
{
    const auto encodingFor = [&](const CardSetting& setting) -> const Encoding& {
        if (!card.source)
            settings.folder().fail(setting.line, "A place needs a table or an example to lie in");
        return card.source->data->encoding;
    };
    if (card.exhibit->pointer == Exhibit::Pointer::MovesQuery) {
        if (const std::optional<CardSetting> query = settings.take("query"))
            card.choices.query = placeIn(encodingFor(*query), settings.numbersIn(*query, 2).first);
    }
    if (!card.placesPoints())
        return;
    card.choices.goal = settings.number("goal", 0, 1);
    card.choices.mostPoints = settings.wholeNumber("points", 2, Choices::pointLimit).value_or(Material::points);
    Context& placed = card.choices.placed;
    for (const CardSetting& point : settings.takeAll("point")) {
        const auto [values, name] = settings.numbersIn(point, 2);
        std::vector<std::string> classes = encodingFor(point).strata;
        classes.resize(std::min<std::size_t>(classes.size(), Material::mostClasses));
        if (placed.size() == card.choices.mostPoints)
            settings.folder().fail(point.line, fmt::format("The card allows only {} points", placed.size()));
        const Eigen::Vector2f place = placeIn(encodingFor(point), values);
        const int label = settings.placeAmong(classes, name, "class", point.line);
        placed = placed.with({Matrix{{place.x(), place.y()}}, {{label}, static_cast<int>(classes.size())}});
    }
}

Plane planeOfReplay(const Replay& replay, SettingsReader& settings)
{
    const Overview& overview = *replay.overview;
    const Encoding& encoding = replay.run.data->encoding;
    const std::vector<std::string> features =
        namesAmong(encoding.features, [&](const FeatureEncoding& one) { return encoding.columns[one.column]; });
    const auto chosen = [&](const std::optional<CardSetting>& setting, const auto& names, const char* kind) {
        return settings.placeAmong(names, setting->value.value_or(""), kind, setting->line);
    };
    if (const std::optional<CardSetting> view = overview.projections.empty() ? std::nullopt : settings.take("view"))
        return overview.projections.at(chosen(view, projectionNames(), "view"));
    const std::optional<CardSetting> x = settings.take("x");
    const std::optional<CardSetting> y = settings.take("y");
    return x || y ? overview.planeOf(chosen(x ? x : y, features, "feature"), chosen(y ? y : x, features, "feature"))
                  : overview.clearestProjection;
}

} // namespace

Staging::Staging(const CardSettings& common, const LessonFolder& folder, StopToken stop)
    : m_folder(folder), m_stop(std::move(stop))
{
    SettingsReader settings(common, folder);
    if (const auto format = settings.take("format"); format && format->value != fmt::to_string(lessonFormatVersion))
        folder.fail(format->line, fmt::format("This release reads only lessons of format {}", lessonFormatVersion),
                    "update ICD Explorer");
    m_common = dataIn(settings, {});
    settings.refuseTheRest();
    sourceOf(m_common); // So that a mistake in it is found even if no card uses it.
}

void Staging::stage(Card& card, const CardSettings& given)
{
    SettingsReader settings(given, m_folder);
    if (const std::optional<CardSetting> name = settings.takeBare()) {
        const Exhibits& all = everyExhibit();
        card.exhibit = std::make_shared<const Exhibit>(
            all[settings.placeAmong(namesAmong(all, &Exhibit::name), name->name, "exhibit", name->line)]);
        for (const Dial& dial : card.exhibit->dials) {
            const std::optional<CardSetting> set = settings.take(dial.name);
            card.choices.options.push_back(
                set ? settings.placeAmong(dial.options, set->value.value_or(""), "option", set->line) : dial.first);
        }
        card.source = sourceOf(dataIn(settings, m_common));
        card.firstSlide =
            settings.wholeNumber("start", 0, latestStart).value_or(card.exhibit->opensAtEnd ? latestStart : 0);
        readPlaces(card, settings);
    } else if (const std::optional<CardSetting> run = settings.take("run")) {
        stageRun(card, *run, settings);
    } else if (!given.empty()) {
        m_folder.fail(given[0].line, "The card has settings, but names no exhibit or run",
                      "begin with one, such as tree");
    }
    settings.refuseTheRest();
}

Staging::DataSettings Staging::dataIn(SettingsReader& settings, DataSettings inherited)
{
    const std::optional<CardSetting> table = settings.take("table");
    const std::optional<CardSetting> example = settings.take("example");
    if (table && example)
        settings.folder().fail(example->line, "There is both a table and an example", "keep one");
    DataSettings data = std::move(inherited);
    if (table || example)
        data = {table, example, {}, {}, {}, {}, {}, {}};
    const auto overrule = [](auto& old, const auto& given) { old = given ? given : old; };
    if (data.table)
        overrule(data.label, settings.take("label"));
    if (data.example) {
        overrule(data.rows, settings.wholeNumber("rows", 100, 100'000));
        overrule(data.noise, settings.number("noise", 0, 10));
    }
    if (data.table || data.example) {
        overrule(data.x, settings.take("x"));
        overrule(data.y, settings.take("y"));
        overrule(data.seed, settings.wholeNumber("seed", 0, std::numeric_limits<int>::max()));
    }
    return data;
}

Table Staging::tableOf(const DataSettings& data) const
{
    const CardSetting origin = data.table.value_or(data.example.value_or(CardSetting()));
    const std::string name = origin.value.value_or("");
    const ExampleSettings usual;
    ReadOptions reading;
    reading.columns.label = data.label ? data.label->value : std::nullopt;
    Table table = data.table ? readTable({m_folder.fileBeside(name, origin.line)}, reading, {}, m_stop)
                             : makeExample(name, {data.rows.value_or(usual.rows), data.noise.value_or(usual.noise)});
    if (table.isRegression())
        m_folder.fail(origin.line,
                      fmt::format("Exhibits need classes, and {} is a number", inQuotes(table.label().name)),
                      "name another label, or show a saved run");
    if (data.x && data.y)
        keepAxes(table, {*data.x, *data.y}, m_folder);
    else if (const std::optional<CardSetting>& alone = data.x ? data.x : data.y)
        m_folder.fail(alone->line, "Only one axis is named", "give both x and y");
    return table;
}

std::shared_ptr<const RunInfo> Staging::sourceOf(const DataSettings& data)
{
    const std::optional<CardSetting>& origin = data.table ? data.table : data.example;
    if (!origin)
        return {};
    std::string key = fmt::format("{} {} {}", data.rows.value_or(0), data.seed.value_or(0), data.noise.value_or(-1));
    for (const auto& setting : {data.table, data.example, data.label, data.x, data.y})
        key += "\n" + (setting ? setting->value.value_or("") : "");
    std::shared_ptr<const RunInfo>& source = m_sources[key];
    if (source)
        return source;
    RunInfo info;
    info.settings.seed = data.seed.value_or(0);
    info.data = m_folder.blaming(origin->line, [&] {
        return std::make_shared<const Dataset>(makeDataset(std::make_shared<const Table>(tableOf(data)),
                                                           info.settings.seed, {{}, maxColumns, mostClasses, 0, {}},
                                                           {.guardsAgainstLeaks = true}, m_stop));
    });
    if (const int features = info.data->training.columns(); features != 2)
        m_folder.fail(origin->line,
                      fmt::format("The table has {}, and exhibits need two", counted(features, "feature")),
                      "name them with x and y");
    appendNew(m_notes, info.data->table->notes);
    return source = std::make_shared<const RunInfo>(std::move(info));
}

void Staging::stageRun(Card& card, const CardSetting& run, SettingsReader& settings)
{
    const std::string path = m_folder.fileBeside(run.value.value_or(""), run.line);
    if (!m_runs.contains(path)) {
        const SavedRun saved = m_folder.blaming(run.line, [&] { return loadRun(path); });
        m_runs[path] = {saved, std::make_shared<const Overview>(makeOverview(*saved.data))};
    }
    Replay replay = m_runs[path];
    replay.step = settings.wholeNumber("start", 0, replay.run.history.last()->step).value_or(0);
    replay.plane = planeOfReplay(replay, settings);
    replay.region = fittedRegion(*replay.overview, replay.plane);
    if (const std::optional<CardSetting> region = settings.take("region")) {
        const Eigen::Vector4f sides = Eigen::Vector4d(settings.numbersIn(*region, 4).first.data()).cast<float>();
        replay.region = {sides[0], sides[1], sides[2], sides[3]};
        if (std::min(replay.region.width(), replay.region.height()) < 1e-4F || sides.cwiseAbs().maxCoeff() > 1e6F)
            m_folder.fail(region->line, "The region is empty, or too far out", "give left, right, bottom and top");
    }
    showReplay(card, std::move(replay));
}

} // namespace icd
