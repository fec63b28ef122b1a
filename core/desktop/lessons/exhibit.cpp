#include "core/desktop/lessons/exhibit.h"

#include "core/base/text.h"

namespace icd {

Dial sliderOver(std::string name, std::string tip, std::span<const int> numbers, int first)
{
    Dial dial{std::move(name), std::move(tip), {}, first, true};
    for (const int number : numbers)
        dial.options.push_back(fmt::to_string(number));
    return dial;
}

const Exhibits& everyExhibit()
{
    static const Exhibits all = [] {
        Exhibits joined;
        for (const auto some : {treeExhibits, boostingExhibits, inContextExhibits, orderExhibits, costExhibits,
                                figureOneExhibits, regressionExhibits, challengeExhibits, overfittingExhibits})
            std::ranges::move(some(), std::back_inserter(joined));
        return joined;
    }();
    return all;
}

} // namespace icd
