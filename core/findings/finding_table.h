#pragma once

#include "core/findings/slices.h"

namespace icd {

// Tables that the window and the report both show.

struct FindingCell {
    std::string text;
    std::optional<double> number = {}; ///< To sort by. Such a cell is aligned to the right.
    std::optional<double> bar = {};    ///< From 0 to 1, behind the text.
    float shade = 0;                   ///< From 0 to 1, of the whole cell.
    int colour = -1;                   ///< Of the bar or the shade, among the classes' colours. -1 is grey.
};

struct FindingTable {
    std::vector<std::string> headings;
    int rows = 0;
    std::function<FindingCell(int row, int column)> cellAt;
};

/// After these come the features, in the order of `Findings::order`.
enum GroupColumn : std::uint8_t { PointNumber, GroupRows, GroupReal, GroupPredicted, PointLabel, FirstPointCell };

/// A heat map with a row for each of `points`, which are as an export holds them. Without `findings` of as many points,
/// it has their cells alone.
FindingTable tableOfPoints(const std::shared_ptr<const Dataset>& data, const Context& points,
                           std::shared_ptr<const Findings> findings);
/// How to read its shades.
std::string keyToPoints(const Findings& findings);

FindingTable tableOfSlices(const std::shared_ptr<const Findings>& findings,
                           const std::shared_ptr<const std::vector<Slice>>& slices);

std::string keyToSlices(const Findings& findings);

/// The colour that stands for more of an output. A numeric label takes the second class's.
int colourOfOutput(const Encoding& encoding, int output);
/// A slice's score: a share, or an amount.
std::string sliceScoreText(const Encoding& encoding, double score);
std::string sliceScoreName(const Encoding& encoding);
/// Any score, with as many decimals as its rows can bear.
std::string metricText(const Encoding& encoding, const Scores& scores, const Metric& metric, int rows);

} // namespace icd
