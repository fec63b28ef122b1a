#pragma once

namespace icd {

inline constexpr int voteHeads = 8;
/// Up to so many categories are told apart one by one, and a point can move between them.
inline constexpr int fewCategories = 12;

/// The even knots at which vote's heads bend one column, or the categories to which they give places.
struct PlaceGrid {
    int knots = 2;
    float first = 0;
    float spacing = 1;
    bool isCategory = false;
    bool placesUnknown = false; ///< The last knot then stands apart, for a cell of 0, which no known category has.

    bool operator==(const PlaceGrid&) const = default;
};

} // namespace icd
