#pragma once

#include <array>
#include <cstdint>

namespace icd {

/// A colour by its part in a picture, so that the theme can choose it.
struct Ink {
    enum Role : std::uint8_t { Plain, Faint, Accent, Class };

    Role role = Plain;
    float opacity = 1;
    int label = 0;

    static Ink ofClass(int label, float opacity = 1) { return {Class, opacity, label}; }
};

// Seven colours of Okabe and Ito and three of Paul Tol, which stay apart under the common colour-vision deficiencies.
// The dark theme has lighter versions of those that would sink into it.
inline constexpr std::array<std::uint32_t, 10> lightColours{0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00,
                                                            0x56b4e9, 0x882255, 0x999933, 0x332288, 0x777777};
inline constexpr std::array<std::uint32_t, 10> darkColours{0x2b8fd6, 0xee7422, 0x12b388, 0xdd8fba, 0xf0b429,
                                                           0x9adcff, 0xb8406f, 0xb5b548, 0x8572e8, 0xa0a0a0};

} // namespace icd
