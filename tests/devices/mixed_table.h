#pragma once

#include "core/base/random.h"
#include "core/distill/distiller.h"
#include "core/distill/speed.h"

namespace icd::test {

/// A generated table with a column of each kind that a step treats apart: a category, a one-hot pair, and numbers.
/// Its three classes follow from a few of them, with noise.
class MixedTable {
public:
    MixedTable(int rows, int columns)
        : training(rowsOf(rows, columns, 1)), validation(rowsOf(rows / 4, columns, 2)),
          test(rowsOf(rows / 4, columns, 3))
    {
    }

    DistillProblem problem() const
    {
        return {training, validation, {{0, 3, -1, 1}}, {{1, {-1, 1}, 0}, {2, {-1, 1}, 0}}};
    }

    LabelledRows training, validation, test;

private:
    static LabelledRows rowsOf(int count, int columns, std::uint64_t seed)
    {
        LabelledRows rows = gaussianRows(count, columns, 3, seed).head(count);
        Random random(seed, Stream::Shapes);
        for (int row = 0; row < count; ++row) {
            auto cells = rows.features.row(row);
            cells[0] = static_cast<float>(random.below(3) - 1);
            cells[1] = random.chance(0.5) ? 1 : -1;
            cells[2] = -cells[1];
            const double score = cells[0] * cells[3] + cells[1] * std::sin(2 * cells[4]) + 0.3 * random.normal();
            rows.labels.assign(row, rows.labels.ofStratum(score < -0.5 ? 0 : score < 0.5 ? 1 : 2));
        }
        return rows;
    }
};

inline void stepToTheEnd(Distiller& distiller)
{
    while (distiller.schedule().phase != Phase::Finished)
        distiller.step();
}

} // namespace icd::test
