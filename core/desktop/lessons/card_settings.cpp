#include "core/desktop/lessons/card_settings.h"

#include "core/base/json.h"
#include "core/base/text.h"

#include <QRegularExpression>
#include <nlohmann/json.hpp>

namespace icd {

CardSettings settingsOn(const LessonLine& line, const LessonFolder& folder)
{
    static const QRegularExpression one(R"re(\G\s*([^:,"]+?)\s*(?::\s*("(?:[^"\\]|\\.)*"|[^,"][^,]*?|)\s*)?(?:,|$))re");
    const QString text = line.text.trimmed();
    CardSettings settings;
    for (qsizetype place = 0; place < text.size();) {
        const QRegularExpressionMatch found = one.match(text, place);
        const QString value = found.captured(2).trimmed();
        const Json spelt = value.startsWith('"') ? parseJson(value.toStdString()) : Json(value.toStdString());
        if (!found.hasMatch() || !spelt.is_string())
            folder.fail(line.number, fmt::format("Cannot read the setting {}", inQuotes(text.mid(place).toStdString())),
                        "write name: value, with commas between settings");
        settings.push_back({line.number, found.captured(1).toStdString()});
        if (found.hasCaptured(2))
            settings.back().value = spelt.get<std::string>();
        place = found.capturedEnd();
    }
    return settings;
}

std::string commentOf(const CardSettings& settings)
{
    static const QRegularExpression plain(R"(\A[\w.+-]([\w.+ -]*[\w.])?\z)");
    std::string comment;
    for (const auto& [line, name, value] : settings) {
        comment += (comment.empty() ? "<!-- " : ", ") + name;
        if (!value)
            continue;
        const QString quoted = QString::fromStdString(jsonText(*value)).trimmed().replace(">", "\\u003e");
        comment += ": " + (plain.match(QString::fromStdString(*value)).hasMatch() ? *value : quoted.toStdString());
    }
    return comment + " -->";
}

SettingsReader::SettingsReader(CardSettings settings, const LessonFolder& folder)
    : m_left(std::move(settings)), m_folder(folder)
{
}

std::vector<CardSetting> SettingsReader::takeAll(const std::string& name)
{
    m_known.push_back(name);
    const auto taken = std::ranges::stable_partition(
        m_left, [&](const CardSetting& setting) { return asciiLower(setting.name) != asciiLower(name); });
    const CardSettings found(taken.begin(), taken.end());
    m_left.erase(taken.begin(), taken.end());
    for (const CardSetting& setting : found) {
        if (setting.value.value_or("").empty())
            m_folder.fail(setting.line, fmt::format("The setting {} has no value", inQuotes(name)));
    }
    return found;
}

std::optional<CardSetting> SettingsReader::take(const std::string& name)
{
    const CardSettings found = takeAll(name);
    if (found.size() > 1)
        m_folder.fail(found[1].line, fmt::format("The setting {} is given twice", inQuotes(name)));
    return found.empty() ? std::nullopt : std::optional(found[0]);
}

std::optional<CardSetting> SettingsReader::takeBare()
{
    const auto found = std::ranges::find_if(m_left, [](const CardSetting& setting) { return !setting.value; });
    if (found == m_left.end())
        return {};
    CardSetting bare = std::move(*found);
    m_left.erase(found);
    return bare;
}

std::optional<double> SettingsReader::number(const std::string& name, double least, double most)
{
    const std::optional<CardSetting> setting = take(name);
    if (!setting)
        return {};
    const auto [numbers, rest] = numbersIn(*setting, 1);
    if (!rest.empty() || numbers[0] < least || numbers[0] > most)
        m_folder.fail(setting->line, fmt::format("The setting {} must be from {} to {}", inQuotes(name),
                                                 numberText(least, 12), numberText(most, 12)));
    return numbers[0];
}

std::optional<int> SettingsReader::wholeNumber(const std::string& name, int least, int most)
{
    const auto setting = std::ranges::find(m_left, name, [](const CardSetting& one) { return asciiLower(one.name); });
    const int line = setting == m_left.end() ? 0 : setting->line;
    const std::optional<double> value = number(name, least, most);
    if (value && *value != std::floor(*value))
        m_folder.fail(line, fmt::format("The setting {} must be a whole number", inQuotes(name)));
    return value ? std::optional(static_cast<int>(*value)) : std::nullopt;
}

std::pair<std::vector<double>, std::string> SettingsReader::numbersIn(const CardSetting& setting, int count) const
{
    const QString text = QString::fromStdString(setting.value.value_or(""));
    std::vector<double> numbers;
    for (int index = 0; index < count; ++index) {
        bool isNumber = false;
        numbers.push_back(text.section(' ', index, index, QString::SectionSkipEmpty).toDouble(&isNumber));
        if (!isNumber || !(std::abs(numbers.back()) < largestInput))
            m_folder.fail(setting.line, fmt::format("The setting {} needs {}, not {}", inQuotes(setting.name),
                                                    counted(count, "number"), inQuotes(text.toStdString())));
    }
    return {numbers, text.section(' ', count, -1, QString::SectionSkipEmpty).toStdString()};
}

int SettingsReader::placeAmong(const std::vector<std::string>& names, const std::string& given, const std::string& kind,
                               int line) const
{
    auto found = std::ranges::find(names, given);
    if (found == names.end())
        found = std::ranges::find(names, asciiLower(given), asciiLower);
    if (found == names.end())
        m_folder.fail(line, fmt::format("There is no {} {}", kind, inQuotes(given)), "use one of " + listed(names, 30));
    return static_cast<int>(found - names.begin());
}

void SettingsReader::refuseTheRest() const
{
    if (m_left.empty())
        return;
    const CardSetting& stray = m_left[0];
    m_folder.fail(stray.line, fmt::format("There is no setting {} here", inQuotes(stray.name)),
                  stray.value && !m_known.empty()
                      ? "use one of " + listed(m_known, 30)
                      : "put a value that has a comma in double quotes, and start a remark with <!-- #");
}

} // namespace icd
