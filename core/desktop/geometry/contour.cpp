#include "core/desktop/geometry/contour.h"

#include <algorithm>
#include <map>

namespace icd {
namespace {

struct Segment {
    Eigen::Vector2f from;
    Eigen::Vector2f to;
};

std::vector<Segment> traceSegments(const DecisionMap& map, const Matrix& scores)
{
    // Both cells beside an edge pass its ends in the same order, and so get the very same point.
    const auto crossing = [&](int from, int to) -> Eigen::Vector2f {
        const float lead = scores(map.winner[from], from) - scores(map.winner[to], from);
        const float deficit = scores(map.winner[to], to) - scores(map.winner[from], to);
        const Eigen::Vector2f start = nodePosition(map.region, map.side, from);
        const float share = lead + deficit > 0 ? std::clamp(lead / (lead + deficit), 0.0F, 1.0F) : 0.5F;
        return start + share * (nodePosition(map.region, map.side, to) - start);
    };

    std::vector<Segment> segments;
    std::vector<Eigen::Vector2f> crossings;
    for (int cell = 0; cell + map.side + 1 < map.side * map.side; ++cell) {
        const int above = cell + map.side;
        const std::uint8_t* corner = &map.winner[cell];
        const bool isUniform =
            corner[0] == corner[1] && corner[0] == corner[map.side] && corner[0] == corner[map.side + 1];
        if (isUniform || cell % map.side == map.side - 1)
            continue;
        crossings.clear();
        for (const auto& [from, to] :
             {std::pair(cell, cell + 1), {cell + 1, above + 1}, {above, above + 1}, {cell, above}}) {
            if (map.winner[from] != map.winner[to])
                crossings.push_back(crossing(from, to));
        }
        if (crossings.size() == 2) {
            segments.push_back({crossings[0], crossings[1]});
            continue;
        }
        Eigen::Vector2f junction = Eigen::Vector2f::Zero(); // Three or four regions meet here.
        for (const Eigen::Vector2f& point : crossings)
            junction += point / crossings.size();
        for (const Eigen::Vector2f& point : crossings)
            segments.push_back({point, junction});
    }
    return segments;
}

/// Lines draw with smooth corners, and make far smaller vector files than segments do.
std::vector<Polyline> joinSegments(const std::vector<Segment>& segments)
{
    const auto keyOf = [](const Eigen::Vector2f& point) { return std::pair(point.x(), point.y()); };
    std::multimap<std::pair<float, float>, std::size_t> segmentsAt;
    for (std::size_t index = 0; index < segments.size(); ++index) {
        segmentsAt.emplace(keyOf(segments[index].from), index);
        segmentsAt.emplace(keyOf(segments[index].to), index);
    }
    std::vector<bool> isUsed(segments.size());
    const auto extend = [&](Polyline& line) {
        while (const auto entry = segmentsAt.extract(keyOf(line.back()))) {
            const Segment& next = segments[entry.mapped()];
            if (!isUsed[entry.mapped()])
                line.push_back(next.from == line.back() ? next.to : next.from);
            isUsed[entry.mapped()] = true;
        }
    };

    std::vector<Polyline> lines;
    for (std::size_t index = 0; index < segments.size(); ++index) {
        if (isUsed[index])
            continue;
        isUsed[index] = true;
        Polyline& line = lines.emplace_back(std::vector{segments[index].from, segments[index].to});
        extend(line);
        std::ranges::reverse(line);
        extend(line);
    }
    return lines;
}

} // namespace

Eigen::Vector2f nodePosition(const Region& region, int side, int node)
{
    const int line = node / side;
    const auto cells = static_cast<float>(side - 1);
    return {region.left + region.width() * static_cast<float>(node % side) / cells,
            region.bottom + region.height() * static_cast<float>(line) / cells};
}

std::vector<Polyline> traceBoundary(const DecisionMap& map, const Matrix& scores)
{
    return joinSegments(traceSegments(map, scores));
}

} // namespace icd
