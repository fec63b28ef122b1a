#pragma once

#include "core/desktop/lessons/material.h"
#include <span>

namespace icd {

/// Something that the reader of a card can set.
struct Dial {
    std::string name;
    std::string tip;
    std::vector<std::string> options;
    int first = 0; ///< The option that it starts on.
    bool isSlider = false;
};

Dial sliderOver(std::string name, std::string tip, std::span<const int> numbers, int first);

/// All that the reader, or the card for them, has set.
struct Choices {
    static constexpr int pointLimit = 64;

    std::vector<int> options = {}; ///< One for each dial.
    std::optional<Eigen::Vector2f> query = {};
    Context placed = Context({Matrix(0, 2)}); ///< Two columns even while empty, so that it can be drawn.
    int mostPoints = Material::points;
    std::optional<double> goal = {}; ///< A test accuracy for the placed points. Without one, the optimiser's.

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

struct Replay;

/// A computation that a card shows.
struct Exhibit {
    /// What a click on the first stage does.
    enum class Pointer : std::uint8_t { Nothing, MovesQuery, PlacesPoints };

    std::string name;
    std::function<Reel(Material&, const Choices&)> start; ///< The reel may refer to both, and to the exhibit.
    std::vector<Dial> dials = {};
    Pointer pointer = Pointer::Nothing;
    bool opensAtEnd = false; ///< Its earlier slides are what there is to see while it computes.

    // If it replays a run, and so needs no material: that run, and each slide's step.
    std::shared_ptr<const Replay> replay = {};
    std::vector<int> steps = {};
};

using Exhibits = std::vector<Exhibit>;

/// Those that a lesson can name.
const Exhibits& everyExhibit();

/// What the reader's points are up against in a challenge. Unless there is a goal, it has only half as many, so that it
/// can be beaten.
const Context& optimisersAnswer(Material& material, const Choices& choices);

// One for each file of exhibits/.
Exhibits treeExhibits();
Exhibits boostingExhibits();
Exhibits inContextExhibits();
Exhibits orderExhibits();
Exhibits costExhibits();
Exhibits figureOneExhibits();
Exhibits regressionExhibits();
Exhibits challengeExhibits();
Exhibits overfittingExhibits();

} // namespace icd
