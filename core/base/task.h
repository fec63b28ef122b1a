#pragma once

#include <cstdint>

namespace icd {

enum class Task : std::uint8_t { Classification, Regression };

} // namespace icd
