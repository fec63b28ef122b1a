#include "core/run/assessment.h"

#include "core/geometry/neighbours.h"

namespace icd {

Note Assessment::privacyNote() const
{
    std::vector<float> sorted = distances;
    std::ranges::sort(sorted);
    const auto copies = std::ranges::count(sorted, 0.0F);
    return {"not-anonymised", concat(notAnonymised, " Distance to the nearest real row, in standard deviations: ",
                                     sorted.empty() ? "not measured"
                                                    : concat("least ", numberText(sorted.front(), 2), ", median ",
                                                             numberText(sorted[sorted.size() / 2], 2)),
                                     copies > 0 ? concat("; exact copies: ", copies) : "")};
}

Assessment assess(const Run& run, const LabelledRows& points, const StopToken& stop)
{
    Assessment found;
    try {
        const LabelledRows& unrounded = run.distiller().bestUnrounded().context;
        found.distilled = run.test(points, stop);
        found.random = run.test(run.baselineFor(points), stop);
        found.unrounded = points == unrounded ? found.distilled : run.test(unrounded, stop);
        found.distances = distancesToNearest(points.features, run.data()->training.features, stop);
        return found;
    } catch (const Cancelled&) {
        return found;
    }
}

Notes allNotes(const Run& run, const Assessment& assessment)
{
    Notes notes = run.notes();
    append(notes, run.model().notes());
    append(notes, run.closingNotes());
    notes.push_back(assessment.privacyNote());
    return notes;
}

} // namespace icd
