#include "core/serving/predict/category_spellings.h"

#include "core/data/interpreting/categories.h"
#include "core/data/interpreting/numbers.h"
#include "core/data/interpreting/words.h"

namespace icd {

std::vector<std::string> missingSpellingsOf(const FeatureEncoding& feature)
{
    std::vector<std::string> spellings(missingMarkers().begin(), missingMarkers().end());
    spellings.insert(spellings.end(), feature.notation.missing.begin(), feature.notation.missing.end());
    return spellings;
}

std::vector<double> missingNumbersOf(const FeatureEncoding& feature)
{
    std::vector<double> numbers;
    for (const std::string& spelling : feature.notation.missing) {
        if (const std::optional<double> number = parseBareNumber(spelling, '.');
            number && feature.kind == ValueKind::Number)
            numbers.push_back(*number);
    }
    return numbers;
}

std::map<std::string, int> spellingsOf(const FeatureEncoding& feature)
{
    std::vector<std::string> tried = missingSpellingsOf(feature);
    tried.insert(tried.end(), {"true", "false", "yes", "no", "1", "0"});
    tried.insert(tried.end(), feature.categories.begin(), feature.categories.end());
    std::vector<Spelling> spellings;
    for (const std::string& text : tried) {
        const std::string lower = asciiLower(text);
        std::string upper = text;
        std::ranges::transform(text, upper.begin(), [](char own) {
            return own >= 'a' && own <= 'z' ? static_cast<char>(own - 'a' + 'A') : own;
        });
        const std::string capital = upper.substr(0, 1) + lower.substr(std::min<std::size_t>(1, lower.size()));
        // Codes that were read as numbers gain a fraction, or lose their leading zeros.
        const std::string bare = text.substr(std::min(text.find_first_not_of('0'), text.size()));
        for (const std::string& spelling : {text, lower, upper, capital, text + ".0", bare})
            spellings.push_back({spelling});
    }
    const std::vector<int> codes = CategoryMatcher(feature.categories, feature.missingCode).match(spellings);
    std::map<std::string, int> table;
    for (std::size_t index = 0; index < codes.size(); ++index) {
        const std::string& text = spellings[index].text;
        if (const int code =
                std::ranges::count(feature.notation.missing, text) > 0 ? feature.missingCode : codes[index];
            code >= 0)
            table.emplace(text, code);
    }
    for (int code = 0; code < std::ssize(feature.categories); ++code)
        table[feature.categories[code]] = code;
    return table;
}

} // namespace icd
