#include "core/desktop/lessons/lesson.h"

#include "core/base/platform/files.h"
#include "core/base/text.h"
#include "core/desktop/lessons/formula.h"
#include "core/desktop/lessons/staging.h"
#include "core/desktop/resource.h"

#include <QDir>
#include <QRegularExpression>

namespace icd {
namespace {

constexpr std::int64_t largestPicture = 10'000'000;
constexpr int mostCards = 200;
constexpr int deepestNesting = 16;
constexpr int mostOptions = 9; // One for each digit's key.

using Passage = std::vector<LessonLine>;

/// What stands under one heading, sorted into its parts.
struct Section {
    LessonLine heading;
    CardSettings settings = {};
    Passage text = {};
    Passage maths = {};
    Passage question = {};
    std::optional<CardSetting> asks = {}; ///< The comment that opens its question.
};

/// Cuts a file at its headings and comments. The first section is the title's.
class Outliner {
public:
    Outliner(const QString& markdown, const LessonFolder& folder)
        : m_lines(markdown.split(QRegularExpression("\r\n?|\n"))), m_folder(folder)
    {
        for (int index = 0; index < m_lines.size(); ++index) {
            if (m_lines[index].contains(QChar::ReplacementCharacter) || m_lines[index].contains(QChar()))
                folder.fail(index + 1, "The file is not in UTF-8", "save it in that encoding");
        }
        while (m_number < m_lines.size())
            read(m_lines[m_number++]);
        if (m_sections.empty())
            folder.fail(1, "The lesson is empty", "begin it with # and its title");
    }

    const std::vector<Section>& sections() const { return m_sections; }

private:
    void read(const QString& line)
    {
        static const QRegularExpression heading(R"(^ {0,3}(##?)(?!#)(\s*)(.*?)(\s+#+)?\s*$)");
        const QString trimmed = line.trimmed();
        if (trimmed.startsWith("```") || trimmed.startsWith("~~~"))
            m_isInCode = !m_isInCode;
        const QRegularExpressionMatch found = heading.match(line);
        const bool isHeading = !m_isInCode && found.hasMatch() && (found.capturedLength(2) > 0 || line.contains("##"));
        if (m_sections.empty() && trimmed.isEmpty())
            return;
        if (m_sections.empty() != (isHeading && found.captured(1) == "#"))
            m_folder.fail(m_number, m_sections.empty() ? "The lesson has no title" : "The lesson has a second title",
                          "begin the file with # and its title, and each card with ##");
        if (isHeading) {
            m_sections.push_back({{m_number, found.captured(3)}});
            m_part = &Section::text;
        } else if (!m_isInCode && trimmed.startsWith("<!--")) {
            readComment(trimmed.mid(4));
        } else {
            (m_sections.back().*m_part).push_back({m_number, line});
        }
    }

    void readComment(QString text)
    {
        const int first = m_number;
        const bool isRemark = text.trimmed().startsWith('#');
        for (;; text = m_lines[m_number++]) {
            const bool isLast = text.contains("-->");
            if (!isLast && (m_number == m_lines.size() || (!isRemark && m_lines[m_number].startsWith('#'))))
                m_folder.fail(first, "A comment is never closed", "end it with -->");
            for (const CardSetting& setting :
                 isRemark ? CardSettings() : settingsOn({m_number, text.section("-->", 0, 0)}, m_folder))
                take(setting);
            if (isLast)
                break;
        }
        if (const QString rest = text.section("-->", 1).trimmed(); rest.startsWith("<!--"))
            m_folder.fail(m_number, "The line has two comments", "give each its own");
        else
            (m_sections.back().*m_part).push_back({m_number, rest});
    }

    void take(const CardSetting& setting)
    {
        Section& section = m_sections.back();
        const std::string marker = setting.value ? "" : asciiLower(setting.name);
        if (marker == "maths" || marker == "math") {
            m_part = &Section::maths;
        } else if (marker == "question" || marker == "predict") {
            if (std::exchange(section.asks, CardSetting{setting.line, marker}))
                m_folder.fail(setting.line, "The card has a second question", "give it a card of its own");
            m_part = &Section::question;
        } else {
            section.settings.push_back(setting);
        }
    }

    QStringList m_lines;
    const LessonFolder& m_folder;
    int m_number = 0; ///< Of the line that was read last.
    bool m_isInCode = false;
    std::vector<Section> m_sections;
    Passage Section::* m_part = &Section::text;
};

/// Makes prose of passages, and checks all that it refers to.
struct ProseReader {
    const LessonFolder& folder;
    Pictures& pictures;

    Prose read(const Passage& passage) const
    {
        QStringList lines(std::ssize(passage));
        std::ranges::transform(passage, lines.begin(), &LessonLine::text);
        const QString markdown = lines.join('\n');
        const auto lineOf = [&](const std::string& piece) { // A formula over several lines comes with spaces instead.
            const QStringList words = QString::fromStdString(piece).simplified().split(' ');
            QStringList escaped(words.size());
            std::ranges::transform(words, escaped.begin(),
                                   [](const QString& word) { return QRegularExpression::escape(word); });
            const qsizetype place = markdown.indexOf(QRegularExpression(escaped.join("(?:\\s|%20)*")));
            return passage[markdown.left(std::max<qsizetype>(0, place)).count('\n')].number;
        };
        const Prose prose = proseOf(markdown.toStdString());
        static const QRegularExpression nests("<(/?)(?:blockquote|ul|ol|em|strong)\\b");
        int depth = 0;
        for (const QRegularExpressionMatch& tag : nests.globalMatch(QString::fromStdString(prose))) {
            depth += tag.capturedLength(1) == 0 ? 1 : -1;
            if (depth > deepestNesting)
                folder.fail(
                    passage[0].number,
                    fmt::format("Quotes, lists and emphasis are nested deeper than the limit of {}", deepestNesting));
        }
        finishedHtml(
            prose, [&](const std::string& latex, bool) { return checkFormula(latex, lineOf("$ " + latex)); },
            [&](const std::string& name, const std::string&) { return loadPicture(name, lineOf(name)); });
        for (const std::string& address : linksIn(prose)) {
            if (!address.starts_with("https://") && !address.starts_with("http://") && !address.starts_with("mailto:"))
                folder.fail(lineOf(address), fmt::format("A link cannot lead to {}", inQuotes(address)),
                            "begin it with https://, http:// or mailto:");
        }
        return prose;
    }

    std::string checkFormula(const std::string& latex, int line) const
    {
        try {
            parseFormula(latex);
        } catch (const BadContents& fault) {
            folder.fail(line, fmt::format("Cannot set the formula {}: {}", inQuotes(latex), fault.note().cause));
        }
        return {};
    }

    std::string loadPicture(const std::string& name, int line) const
    {
        const std::string& bytes = pictures[name] =
            folder.blaming(line, [&] { return readFile(folder.fileBeside(name, line), largestPicture); });
        if (!QStringList{"image/png", "image/jpeg", "image/gif", "image/svg+xml"}.contains(mediaTypeOf(bytes).c_str()))
            folder.fail(line, fmt::format("{} is not a PNG, JPEG, GIF or SVG picture", inQuotes(name)));
        return {};
    }

    Question readQuestion(const Passage& passage, const CardSetting& marker) const
    {
        static const QRegularExpression option(R"(^\s*[-*+]\s*\[([ xX]?)\]\s+(.*))");
        Question question{marker.name == "predict"};
        Passage before;
        Passage after;
        std::vector<Passage> options;
        for (const LessonLine& line : passage) {
            if (const QRegularExpressionMatch found = option.match(line.text); found.hasMatch()) {
                options.push_back({{line.number, found.captured(2)}});
                question.options.push_back({{}, !found.captured(1).trimmed().isEmpty()});
            } else {
                const bool goesOn =
                    !options.empty() && line.text.startsWith("  ") && options.back().back().number + 1 == line.number;
                (options.empty() ? before : goesOn ? options.back() : after).push_back(line);
            }
        }
        if (options.size() < 2 || options.size() > mostOptions)
            folder.fail(marker.line, fmt::format("A question needs 2 to {} options", mostOptions),
                        "begin each with - [ ], and a right one with - [x]");
        if (!question.isPrediction && std::ranges::none_of(question.options, &Question::Option::isRight))
            folder.fail(marker.line, "The question has no right answer", "mark one with [x]");
        for (std::size_t index = 0; index < options.size(); ++index) {
            QString text = QString::fromStdString(read(options[index]));
            question.options[index].text = text.remove("<p>").remove("</p>").trimmed().toStdString();
        }
        question.prompt = read(before);
        question.explanation = read(after);
        return question;
    }
};

Lesson parseLesson(const QString& markdown, const LessonFolder& folder, const StopToken& stop)
{
    const std::vector<Section> sections = Outliner(markdown, folder).sections();
    Lesson lesson{.title = sections[0].heading.text.toStdString(), .markdown = markdown.toStdString()};
    if (sections.size() > mostCards + 1)
        folder.fail(sections[mostCards + 1].heading.number,
                    fmt::format("A lesson may have at most {} cards", mostCards));
    Staging staging(sections[0].settings, folder, stop);
    const ProseReader prose{folder, lesson.pictures};
    for (const Section& section : sections) {
        Card card{section.heading.text.toStdString()};
        const bool isTitle = &section == sections.data();
        if (card.title.empty())
            folder.fail(section.heading.number, "The heading has no words");
        if (!isTitle)
            staging.stage(card, section.settings);
        card.text = prose.read(section.text);
        card.maths = prose.read(section.maths);
        if (section.asks)
            card.question = prose.readQuestion(section.question, *section.asks);
        if (!isTitle || !card.text.empty() || !card.maths.empty() || card.question)
            lesson.cards.push_back(std::move(card));
    }
    if (lesson.cards.empty())
        folder.fail(sections[0].heading.number, "The lesson has no cards", "begin each with ## and its title");
    lesson.notes = staging.notes();
    return lesson;
}

} // namespace

const std::vector<LessonPtr>& builtInLessons()
{
    static const std::vector<LessonPtr> all = [] {
        std::vector<LessonPtr> found;
        for (const QFileInfo& entry : QDir(":/lessons").entryInfoList(QDir::Files, QDir::Name))
            found.push_back(std::make_shared<const Lesson>(
                parseLesson(resourceText(entry.filePath()), {entry.filePath().toStdString(), {}}, {})));
        return found;
    }();
    return all;
}

Prose glossary()
{
    return proseOf(resourceText(":/glossary.md").toStdString());
}

bool isLessonFile(const std::string& path)
{
    return asciiLower(path).ends_with(".md") || asciiLower(path).ends_with(".markdown");
}

Lesson readLesson(const std::string& path, const std::function<void(const std::string&)>& looksFor,
                  const StopToken& stop)
{
    if (looksFor)
        looksFor(path);
    Lesson lesson = parseLesson(lessonTextIn(path), {path, looksFor}, stop);
    lesson.path = path;
    return lesson;
}

} // namespace icd
