#include "app/common/arguments.h"

namespace icd::cli {

OptionList operator+(OptionList first, const OptionList& second)
{
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

std::string Arguments::text(const std::string& option, const std::string& fallback) const
{
    return has(option) ? m_values.at(option).back() : fallback;
}

std::vector<std::string> Arguments::texts(const std::string& option) const
{
    return has(option) ? m_values.at(option) : std::vector<std::string>();
}

} // namespace icd::cli
