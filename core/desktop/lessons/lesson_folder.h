#pragma once

#include "core/base/error.h"

#include <QString>
#include <functional>

namespace icd {

/// A line of a lesson's file.
struct LessonLine {
    int number = 0; ///< From 1.
    QString text;
};

/// Where a lesson comes from: it finds the files that the lesson names, and words its mistakes.
class LessonFolder {
public:
    LessonFolder(std::string lessonPath, std::function<void(const std::string&)> looksFor);

    /// Only a file in the lesson's own folder, or below it, since whatever a lesson names can end up in a web page.
    std::string fileBeside(const std::string& name, int line) const;

    [[noreturn]] void fail(int line, const std::string& cause, const std::string& remedy = {}) const;

    /// Whatever bad input `action` meets is a mistake on that line.
    template <typename Action>
    auto blaming(int line, const Action& action) const
    {
        try {
            return action();
        } catch (const InputError& fault) {
            if (fault.note().code == mistakeCode)
                throw;
            // A remedy that names an option is of no use here.
            fail(line, fault.note().cause, fault.note().remedy.choices.empty() ? fault.note().remedy.advice : "");
        }
    }

private:
    static constexpr const char* mistakeCode = "bad-lesson";

    std::string m_lessonPath;
    std::function<void(const std::string&)> m_looksFor;
};

/// The text of a lesson's file, in UTF-8 unless a byte-order mark says otherwise.
QString lessonTextIn(const std::string& path);

} // namespace icd
