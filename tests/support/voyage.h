#pragma once

#include "core/base/random.h"
#include "tests/support/testing.h"

namespace icd::test {

/// Made-up passengers. Two in three are men, of whom a fifth survive by chance alone. A fifth have no age.
inline std::string voyageCsv(int rows = 500)
{
    Random random(0, Stream::Sample);
    std::string csv = "ticket,sex,deck,age,fare,survived\n";
    for (int row = 0; row < rows; ++row) {
        const bool isMan = row % 3 > 0;
        const int deck = 1 + random.below(3);
        const std::string age = random.chance(0.2) ? "" : fmt::to_string(5 + random.below(60));
        csv += fmt::format("ticket no. q{}x,{},{},{},{:.3f},{}\n", 7000 + row * 37, isMan ? "male" : "female", deck,
                           age, random.logUniform(5, 200),
                           random.chance(isMan      ? 0.2
                                         : deck < 3 ? 0.97
                                                    : 0.7)
                               ? "yes"
                               : "no");
    }
    return csv;
}

} // namespace icd::test
