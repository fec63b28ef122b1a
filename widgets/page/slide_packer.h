#pragma once

#include "core/base/json.h"
#include "core/desktop/geometry/copies.h"
#include "core/desktop/lessons/slide.h"

#include <unordered_map>

namespace icd {

/// Turns slides into the JSON that resources/page/drawing.js describes. Whatever recurs is kept once, in a pool.
class SlidePacker {
public:
    explicit SlidePacker(bool includesRows) : m_includesRows(includesRows) {}

    Json pack(const Slide& slide);
    const Json& pool() const { return m_pool; }

private:
    std::size_t pooled(Json item);
    Json packStage(const StagePicture& picture);
    Json packGround(const StagePicture& picture, bool showsRows);
    Json packChart(const Chart& chart);
    /// For each point, whether it would give a real row away.
    std::vector<bool> copiesAmong(const StagePicture& picture);

    bool m_includesRows;
    Json m_pool = Json::array();
    std::unordered_map<std::string, std::size_t> m_places;
    std::shared_ptr<const RunInfo> m_searched; ///< Whose rows m_copies has.
    std::optional<CopyFinder> m_copies;
};

} // namespace icd
