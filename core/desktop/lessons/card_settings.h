#pragma once

#include "core/desktop/lessons/lesson.h"
#include "core/desktop/lessons/lesson_folder.h"

// The comments of a lesson's file, as in <!-- tree, Impurity: entropy -->.
namespace icd {

struct CardSetting {
    int line = 0;
    std::string name;
    std::optional<std::string> value = {};
};

using CardSettings = std::vector<CardSetting>;

/// Those of one line of a comment.
CardSettings settingsOn(const LessonLine& line, const LessonFolder& folder);
/// A comment that gives them back.
std::string commentOf(const CardSettings& settings);

/// Hands out settings by name, in any letter case, and knows which nobody has asked for.
class SettingsReader {
public:
    SettingsReader(CardSettings settings, const LessonFolder& folder);

    std::optional<CardSetting> take(const std::string& name);
    /// The first that has no value.
    std::optional<CardSetting> takeBare();
    std::vector<CardSetting> takeAll(const std::string& name);
    std::optional<double> number(const std::string& name, double least, double most);
    std::optional<int> wholeNumber(const std::string& name, int least, int most);

    /// A value that begins with so many numbers, and what follows them.
    std::pair<std::vector<double>, std::string> numbersIn(const CardSetting& setting, int count) const;
    /// The place of `given` among `names`, which are what `kind` can be.
    int placeAmong(const std::vector<std::string>& names, const std::string& given, const std::string& kind,
                   int line) const;

    void refuseTheRest() const;
    const LessonFolder& folder() const { return m_folder; }

private:
    CardSettings m_left;
    std::vector<std::string> m_known;
    const LessonFolder& m_folder;
};

} // namespace icd
