#include "core/lessons/lesson.h"

#include <QDir>
#include <QFile>

namespace icd {
namespace {

const Exhibits& everyExhibit()
{
    static const Exhibits all = [] {
        Exhibits joined;
        for (const auto some : {treeExhibits, boostingExhibits, inContextExhibits, orderExhibits, costExhibits,
                                figureOneExhibits, regressionExhibits})
            std::ranges::move(some(), std::back_inserter(joined));
        return joined;
    }();
    return all;
}

template <typename Projection = std::identity>
int placeOfName(const auto& items, const QString& name, Projection projection = {})
{
    const auto found = std::ranges::find(items, name.trimmed().toStdString(), projection);
    if (found == items.end())
        throw Error("bad-lesson",
                    concat("A lesson names ", inQuotes(name.trimmed().toStdString()), ", which does not exist"));
    return static_cast<int>(found - items.begin());
}

Card parseCard(const QString& text)
{
    const QStringList settings = text.section("<!--", 1).section("-->", 0, 0).split(',');
    Card card{text.section('\n', 0, 0).toStdString(), text.section("-->", 1).trimmed().toStdString(),
              &everyExhibit()[placeOfName(everyExhibit(), settings[0], &Exhibit::name)]};
    const std::vector<Dial>& dials = card.exhibit->dials;
    std::ranges::transform(dials, std::back_inserter(card.options), &Dial::first);
    for (const QString& setting : settings.mid(1)) {
        const int dial = placeOfName(dials, setting.section(':', 0, 0), &Dial::name);
        card.options[dial] = placeOfName(dials[dial].options, setting.section(':', 1));
    }
    return card;
}

} // namespace

const std::vector<Lesson>& lessons()
{
    static const std::vector<Lesson> all = [] {
        std::vector<Lesson> found;
        for (const QFileInfo& entry : QDir(":/lessons").entryInfoList(QDir::Files, QDir::Name)) {
            if (QFile file(entry.filePath()); file.open(QIODevice::ReadOnly | QIODevice::Text))
                found.push_back(parseLesson(file.readAll().toStdString()));
        }
        return found;
    }();
    return all;
}

Lesson parseLesson(const std::string& markdown)
{
    const QStringList parts = QString::fromStdString(markdown).split("\n## ");
    Lesson lesson{parts[0].mid(1).trimmed().toStdString(), {}};
    std::ranges::transform(parts.mid(1), std::back_inserter(lesson.cards), parseCard);
    return lesson;
}

} // namespace icd
