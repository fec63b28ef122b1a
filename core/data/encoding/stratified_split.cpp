#include "core/data/encoding/stratified_split.h"

#include "core/base/rows.h"

#include <map>
#include <utility>

namespace icd {
namespace {

using SplitPart = std::vector<int> Split::*;

/// What one held-out part has of one stratum, and may have.
struct Quota {
    int wanted = 0;
    int mostRows = 0;    ///< In any one bundle.
    int bundlesLeft = 0; ///< Training keeps a third of them, however many rows the others repeat.
    int held = 0;
};

/// Moves bundles from training into one held-out part.
class PartFiller {
public:
    PartFiller(const std::vector<std::vector<int>>& bundles, const std::vector<int>& stratumOfRow,
               std::vector<SplitPart>& partOfBundle, SplitPart part, std::vector<Quota> quotas)
        : m_bundles(bundles), m_stratumOfRow(stratumOfRow), m_partOfBundle(partOfBundle), m_part(part),
          m_quotas(std::move(quotas))
    {
    }

    /// Takes the first `candidates` that fit, and then whichever bring the part nearer to its quotas.
    void fill(int stratum, const std::vector<int>& candidates)
    {
        const Quota& own = m_quotas[stratum];
        for (const int bundle : candidates) {
            if (own.held >= own.wanted)
                return;
            if (const Trial trial = tryOut(bundle); trial.isAllowed && trial.fits)
                take(bundle);
        }
        while (own.held < own.wanted) {
            std::optional<int> best;
            double leastChange = own.held == 0 ? std::numeric_limits<double>::infinity() : 0;
            for (const int bundle : candidates) {
                if (const Trial trial = tryOut(bundle); trial.isAllowed && trial.change < leastChange) {
                    best = bundle;
                    leastChange = trial.change;
                }
            }
            if (!best)
                return;
            take(*best);
        }
    }

private:
    struct Trial {
        bool isAllowed = true;
        bool fits = true;  ///< No quota would be passed by more than a tenth and a row.
        double change = 0; ///< In the sum of the quotas' squared relative errors.
    };

    std::map<int, int> rowsByStratum(int bundle) const
    {
        std::map<int, int> counts;
        for (const int row : m_bundles[bundle])
            ++counts[m_stratumOfRow[row]];
        return counts;
    }

    Trial tryOut(int bundle) const
    {
        if (m_partOfBundle[bundle] != &Split::training)
            return {.isAllowed = false};
        Trial trial;
        for (const auto& [stratum, rows] : rowsByStratum(bundle)) {
            const Quota& quota = m_quotas[stratum];
            const auto errorOf = [&](int held) { return std::pow(1.0 * held / quota.wanted - 1, 2); };
            trial.isAllowed = trial.isAllowed && quota.bundlesLeft > 0 && rows <= quota.mostRows;
            trial.fits = trial.fits && quota.held + rows <= 1.1 * quota.wanted + 1;
            trial.change += errorOf(quota.held + rows) - errorOf(quota.held);
        }
        return trial;
    }

    void take(int bundle)
    {
        m_partOfBundle[bundle] = m_part;
        for (const auto& [stratum, rows] : rowsByStratum(bundle)) {
            m_quotas[stratum].held += rows;
            --m_quotas[stratum].bundlesLeft;
        }
    }

    const std::vector<std::vector<int>>& m_bundles;
    const std::vector<int>& m_stratumOfRow;
    std::vector<SplitPart>& m_partOfBundle;
    SplitPart m_part;
    std::vector<Quota> m_quotas;
};

Quota quotaOf(int rows, int bundles, double oneIn, SplitPart part)
{
    return {.wanted = std::max(1, static_cast<int>(std::lround(rows / oneIn))),
            .mostRows = 4 * std::max(1, (rows + 5) / 10),
            .bundlesLeft = bundles == 2 && part == &Split::validation ? 1 : bundles / 3};
}

} // namespace

Split splitStratified(const std::vector<std::vector<int>>& bundles, const std::vector<int>& stratumOfRow, int strata,
                      double oneIn, bool wantsTest, Random& random)
{
    std::vector<int> sizes(strata);
    std::vector<std::vector<int>> candidates(strata); // The bundles that have rows of each stratum.
    for (int bundle = 0; bundle < std::ssize(bundles); ++bundle) {
        for (const int row : bundles[bundle]) {
            ++sizes[stratumOfRow[row]];
            if (std::vector<int>& own = candidates[stratumOfRow[row]]; own.empty() || own.back() != bundle)
                own.push_back(bundle);
        }
    }
    for (std::vector<int>& own : candidates)
        random.shuffle(own);
    std::vector<int> rarestFirst = indices(strata);
    std::ranges::stable_sort(rarestFirst, {}, [&](int stratum) { return sizes[stratum]; });

    std::vector<SplitPart> partOfBundle(bundles.size(), &Split::training);
    for (const SplitPart part : {&Split::test, &Split::validation}) {
        if (part == &Split::test && !wantsTest)
            continue;
        std::vector<Quota> quotas(strata);
        for (int stratum = 0; stratum < strata; ++stratum)
            quotas[stratum] = quotaOf(sizes[stratum], static_cast<int>(candidates[stratum].size()), oneIn, part);
        PartFiller filler(bundles, stratumOfRow, partOfBundle, part, std::move(quotas));
        for (const int stratum : rarestFirst)
            filler.fill(stratum, candidates[stratum]);
    }

    Split split;
    for (const std::vector<int>& own : candidates) {
        for (const int bundle : own) {
            if (const SplitPart part = std::exchange(partOfBundle[bundle], nullptr))
                (split.*part).insert((split.*part).end(), bundles[bundle].begin(), bundles[bundle].end());
        }
    }
    return split;
}

} // namespace icd
