#include "core/data/interpreting/unicode.h"

#include <stdexcept>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

namespace icd {

icu::UnicodeString toUnicode(std::string_view text)
{
    return icu::UnicodeString::fromUTF8({text.data(), static_cast<std::int32_t>(text.size())});
}

std::string toUtf8(const icu::UnicodeString& text)
{
    std::string bytes;
    return text.toUTF8String(bytes);
}

icu::UnicodeString normalised(const icu::UnicodeString& text, NormalForm form)
{
    UErrorCode status = U_ZERO_ERROR;
    const icu::Normalizer2* normaliser = form == NormalForm::Composed ? icu::Normalizer2::getNFCInstance(status)
                                                                      : icu::Normalizer2::getNFKCInstance(status);
    const icu::UnicodeString normal = normaliser->normalize(text, status);
    int first = 0;
    int end = normal.length();
    while (first < end && u_isUWhiteSpace(normal[first]) != 0) // ICU's own trim leaves no-break spaces.
        ++first;
    while (first < end && u_isUWhiteSpace(normal[end - 1]) != 0)
        --end;
    return icu::UnicodeString(normal).retainBetween(first, end);
}

Pattern::Pattern(std::string_view expression)
{
    UErrorCode status = U_ZERO_ERROR;
    m_matcher = std::make_unique<icu::RegexMatcher>(toUnicode(expression), 0, status);
    if (U_FAILURE(status) != 0)
        throw std::logic_error(u_errorName(status));
}

bool Pattern::isFoundIn(const icu::UnicodeString& text)
{
    m_text = text;
    return m_matcher->reset(m_text).find() != 0;
}

std::string Pattern::operator[](const char* group) const
{
    UErrorCode status = U_ZERO_ERROR;
    return toUtf8(m_matcher->group(m_matcher->pattern().groupNumberFromName(group, -1, status), status));
}

} // namespace icd
