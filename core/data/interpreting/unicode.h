#pragma once

#include <memory>
#include <string>
#include <unicode/regex.h>

// UTF-8 text in and out of ICU.

namespace icd {

icu::UnicodeString toUnicode(std::string_view text);
std::string toUtf8(const icu::UnicodeString& text);

/// With composed accents, and with no Unicode space around it. The compatible form also makes no-break spaces and
/// full-width digits plain.
enum class NormalForm : std::uint8_t { Composed, Compatible };
icu::UnicodeString normalised(const icu::UnicodeString& text, NormalForm form);

/// A regular expression that remembers its last match, so each thread needs its own.
class Pattern {
public:
    explicit Pattern(std::string_view expression);

    bool isFoundIn(const icu::UnicodeString& text);
    bool isFoundIn(std::string_view text) { return isFoundIn(toUnicode(text)); }
    /// What a named group caught, if anything.
    std::string operator[](const char* group) const;

private:
    icu::UnicodeString m_text;
    std::unique_ptr<icu::RegexMatcher> m_matcher;
};

} // namespace icd
