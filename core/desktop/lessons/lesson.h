#pragma once

#include "core/desktop/lessons/exhibit.h"
#include "core/desktop/lessons/prose.h"

namespace icd {

inline constexpr int lessonFormatVersion = 1;

struct Question {
    struct Option {
        Prose text;
        bool isRight = false;
    };

    bool isPrediction = false; ///< The card does not play until it is answered, and may have no right answer.
    Prose prompt = {};
    std::vector<Option> options = {};
    Prose explanation = {};
};

struct Card {
    std::string title;
    Prose text = {};
    Prose maths = {};
    std::optional<Question> question = {};
    std::shared_ptr<const Exhibit> exhibit = {}; ///< Null for words and pictures alone.
    std::shared_ptr<const RunInfo> source = {};  ///< Its own data and seed. Null for whatever the reader has open.
    Choices choices = {};                        ///< As it opens.
    int firstSlide = 0;

    bool placesPoints() const { return exhibit && exhibit->pointer == Exhibit::Pointer::PlacesPoints; }
};

struct Lesson {
    std::string title;
    std::vector<Card> cards = {};
    Pictures pictures = {};
    std::string markdown = {};
    std::string path = {}; ///< Empty for a built-in one.
    Notes notes = {};      ///< What was guessed about its tables.
};

using LessonPtr = std::shared_ptr<const Lesson>;

/// The files of resources/lessons, in the order of their names.
const std::vector<LessonPtr>& builtInLessons();
Prose glossary();

bool isLessonFile(const std::string& path);

/// Reads a file in the format of docs/lessons.md, with its tables, runs and pictures. A mistake is an InputError with
/// its line. `looksFor` hears of each file before it is read, so that a caller can watch even those that are missing.
Lesson readLesson(const std::string& path, const std::function<void(const std::string&)>& looksFor = {},
                  const StopToken& stop = {});

} // namespace icd
