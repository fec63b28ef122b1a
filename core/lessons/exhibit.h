#pragma once

#include "core/lessons/material.h"

namespace icd {

/// Something that the reader of a card can set.
struct Dial {
    std::string name;
    std::string tip;
    std::vector<std::string> options;
    int first = 0; ///< The option that it starts on.
    bool isSlider = false;
};

/// All that the reader has set.
struct Choices {
    std::vector<int> options = {}; ///< One for each dial.
    std::optional<Eigen::Vector2f> query = {};
    LabelledRows placed = {Matrix(0, 2), {}}; ///< Two columns even while empty, so that it can be drawn.

    /// Until the reader moves it, the query is on the first row.
    Eigen::Vector2f queryAmong(const LabelledRows& rows) const
    {
        return query.value_or(rows.features.row(0).transpose());
    }
};

/// Slides that are computed one at a time.
struct Reel {
    int slides = 1;
    double slidesPerSecond = 1;
    std::function<Slide(int)> slide; ///< It is asked for 0, 1, 2 and so on, each once, so it may keep state.
};

/// A computation that a card shows.
struct Exhibit {
    /// What a click on the first stage does.
    enum class Pointer : std::uint8_t { Nothing, MovesQuery, PlacesPoints };

    std::string name;
    Reel (*start)(Material& material, const Choices& choices); ///< The reel may refer to both.
    std::vector<Dial> dials = {};
    Pointer pointer = Pointer::Nothing;
};

using Exhibits = std::vector<Exhibit>;

// One for each file of exhibits/.
Exhibits treeExhibits();
Exhibits boostingExhibits();
Exhibits inContextExhibits();
Exhibits orderExhibits();
Exhibits costExhibits();
Exhibits figureOneExhibits();
Exhibits regressionExhibits();

} // namespace icd
