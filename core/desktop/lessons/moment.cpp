#include "core/desktop/lessons/moment.h"

#include "core/base/hash.h"
#include "core/base/platform/files.h"
#include "core/base/text.h"
#include "core/data/writing/table_writer.h"
#include "core/desktop/lessons/card_settings.h"
#include "core/desktop/lessons/replay.h"
#include "core/pipeline/saving/run_file.h"

#include <QDir>
#include <QRegularExpression>
#include <QTemporaryDir>

namespace icd {
namespace {

/// Under a name that comes from its contents, so that many cards share one file and none replaces another's.
std::string storeBeside(const QFileInfo& lesson, const std::string& suffix,
                        const std::function<void(const std::string&)>& write)
{
    const QTemporaryDir scratch(lesson.dir().filePath(".icd-XXXXXX"));
    if (!scratch.isValid())
        throw InputError("cannot-write", fmt::format("Cannot write beside {}", lesson.filePath().toStdString()));
    const std::string draft = scratch.filePath("draft").toStdString() + suffix;
    write(draft);
    const std::string name =
        fmt::format("{}-{}{}", lesson.completeBaseName().toStdString(), sha256OfFile(draft).substr(0, 8), suffix);
    std::filesystem::rename(draft, lesson.dir().filePath(QString::fromStdString(name)).toStdString());
    return name;
}

CardSettings settingsOfReplay(const Replay& replay, int step, const QFileInfo& lesson)
{
    const Region& region = replay.region;
    const std::string file =
        storeBeside(lesson, runFileSuffix, [&](const std::string& path) { saveRun(replay.run, path); });
    CardSettings settings{{0, "run", file}, {0, "start", fmt::to_string(step)}};
    const std::vector<Plane>& projections = replay.overview->projections;
    if (const auto found = std::ranges::find(projections, replay.plane); found != projections.end()) {
        settings.push_back({0, "view", projectionNames().at(found - projections.begin())});
    } else {
        for (const int axis : {0, 1})
            settings.push_back(
                {0, axis == 0 ? "x" : "y", replay.run.data->encoding.featureName(replay.plane.column(axis))});
    }
    if (region != fittedRegion(*replay.overview, replay.plane))
        settings.push_back(
            {0, "region", fmt::format("{} {} {} {}", region.left, region.right, region.bottom, region.top)});
    return settings;
}

CardSettings settingsOfExhibit(const Card& shown, const QFileInfo& lesson)
{
    const Exhibit& exhibit = *shown.exhibit;
    const Choices& choices = shown.choices;
    const std::shared_ptr<const Dataset> data = Material::dataFor(*shown.source);
    const Encoding& encoding = data->encoding;
    const std::string file =
        storeBeside(lesson, ".csv", [&](const std::string& path) { writeTable(*data->table, path); });
    CardSettings settings{{0, "table", file},
                          {0, "label", data->table->label().name},
                          {0, "x", encoding.featureName(0)},
                          {0, "y", encoding.featureName(1)},
                          {0, "seed", fmt::to_string(shown.source->settings.seed)},
                          {0, "start", fmt::to_string(shown.firstSlide)}};
    for (std::size_t dial = 0; dial < exhibit.dials.size(); ++dial)
        settings.push_back({0, exhibit.dials[dial].name, exhibit.dials[dial].options[choices.options[dial]]});
    const auto placeText = [&](const auto& place) {
        return fmt::format("{} {}", numberText(encoding.features[0].decode(place[0]), 8),
                           numberText(encoding.features[1].decode(place[1]), 8));
    };
    if (choices.query && exhibit.pointer == Exhibit::Pointer::MovesQuery)
        settings.push_back({0, "query", placeText(*choices.query)});
    if (exhibit.pointer != Exhibit::Pointer::PlacesPoints)
        return settings;
    settings.push_back({0, "points", fmt::to_string(choices.mostPoints)});
    if (choices.goal)
        settings.push_back({0, "goal", fmt::to_string(*choices.goal)});
    for (int point = 0; point < choices.placed.size(); ++point)
        settings.push_back({0, "point",
                            fmt::format("{} {}", placeText(choices.placed.features.row(point)),
                                        encoding.strata[choices.placed.labels.classes()[point]])});
    return settings;
}

/// As Markdown that shows just these words.
std::string literalMarkdown(const std::string& words)
{
    static const QRegularExpression special(R"(([\\`*_\[\]<>#$&|]))");
    return QString::fromStdString(words).simplified().replace(special, "\\\\1").toStdString();
}

} // namespace

std::string addCardToLesson(const std::string& path, const Card& shown, const std::string& text)
{
    if (!isLessonFile(path))
        throw InputError("not-a-lesson", fmt::format("A lesson's name ends in .md, and {} does not", path));
    OutputFile file(path);
    const QFileInfo lesson(QString::fromStdString(path));
    QString markdown = lesson.exists() ? lessonTextIn(path) : QString();
    if (markdown.contains(QChar::ReplacementCharacter))
        throw InputError("not-a-lesson", path + " is not in UTF-8", "save it in that encoding");
    const QString lineEnd = markdown.contains("\r\n") ? "\r\n" : "\n";
    if (markdown.trimmed().isEmpty())
        markdown = "# " + lesson.completeBaseName() +
                   QString::fromStdString(
                       fmt::format("\n{}\n", commentOf({{0, "format", fmt::to_string(lessonFormatVersion)}})));

    const std::shared_ptr<const Replay>& replay = shown.exhibit->replay;
    CardSettings settings = replay ? settingsOfReplay(*replay, shown.exhibit->steps.at(shown.firstSlide), lesson)
                                   : settingsOfExhibit(shown, lesson);
    const std::string stored = settings[0].value.value_or("");
    if (!replay)
        settings.insert(settings.begin(), {0, shown.exhibit->name});
    const std::string card = fmt::format("{}{}\n{}\n{}\n", markdown.endsWith('\n') ? "\n## " : "\n\n## ",
                                         printable(shown.title, 200), commentOf(settings), literalMarkdown(text));
    file.write((markdown + QString::fromStdString(card).replace('\n', lineEnd)).toStdString());
    file.commit();
    return stored;
}

} // namespace icd
