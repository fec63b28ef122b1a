#include "core/findings/weak_slices.h"

#include "core/pipeline/explain/effects.h"
#include <bit>

namespace icd {

namespace {

constexpr double falseAlarmRate = 0.05;   // Over all the slices that are tried.
constexpr int leastSliceRows = 20;        // Of the independent held-out rows.
constexpr double leastMistakeRatio = 1.5; // To the whole table's rate.
constexpr double mostSkillRatio = 0.6;    // To the whole table's skill.
constexpr double mostSkillRatioOfPair = 0.25;
constexpr double mostSkillRatioOfCorner = 0.05; // Two ranges of numbers can cut one out of any ordinary boundary.
constexpr double leastMistakeShareOfPair = 0.15;
constexpr double leastMissedShare = 0.2; // Of a class.
constexpr double farErrorShare = 0.2;    // So many of a numeric label's errors count as mistakes.
constexpr std::size_t mostSearchedRows = 20'000;
constexpr std::size_t mostSkillTests = 300;
constexpr int mostSlicesOfAKind = 3;

/// A bit for each searched row.
struct RowBits {
    std::vector<std::uint64_t> words;

    RowBits(int count, const auto& has) : words((count + 63) / 64)
    {
        for (int place = 0; place < count; ++place)
            words[place / 64] |= std::uint64_t{has(place) ? 1U : 0U} << (place % 64);
    }
    bool has(int place) const { return ((words[place / 64] >> (place % 64)) & 1U) != 0; }
};

/// The bins of one feature from `first` to `last`.
struct BinRange {
    const Binning* binning;
    int first;
    int last;

    bool holdsFor(int row) const { return binning->binOfRow[row] >= first && binning->binOfRow[row] <= last; }
    std::string text() const
    {
        const std::vector<Binning::Bin>& bins = binning->bins;
        return fmt::format("{} is {}", binning->title,
                           first == last ? bins[first].name
                           : first == 0  ? "up to " + bins[last].upperEnd
                                         : "over " + bins[first - 1].upperEnd);
    }
};

/// No range in the middle of a number, since the rows near any boundary are hard.
std::vector<BinRange> rangesOf(const Binning& binning)
{
    std::vector<BinRange> ranges;
    for (int bin = 0; bin < binning.size(); ++bin) {
        if (bin + 1 < binning.rising)
            ranges.insert(ranges.end(), {{&binning, 0, bin}, {&binning, bin + 1, binning.rising - 1}});
        if (bin >= binning.rising || (binning.namesKinds() && bin > 0 && bin + 1 < binning.rising))
            ranges.push_back({&binning, bin, bin});
    }
    return ranges;
}

/// The Kullback-Leibler divergence of one share from another, in nats.
double divergenceOf(double share, double from)
{
    const auto term = [](double own, double other) { return own > 0 ? own * std::log(own / other) : 0; };
    return term(share, from) + term(1 - share, 1 - from);
}

struct MistakeCount {
    double rows = 0;
    double mistakes = 0;

    double rate() const { return mistakes / rows; }
    MistakeCount operator-(const MistakeCount& part) const { return {rows - part.rows, mistakes - part.mistakes}; }
};

class SliceSearch {
public:
    SliceSearch(const Findings& findings, const Decision& decision)
        : m_findings(findings), m_decision(decision), m_searched(searchedRowsOf(findings)),
          m_isMistake(mistakesAmong(m_searched)),
          m_mistakes(m_searched.size(), [&](int place) { return m_isMistake[place]; }),
          m_targets(m_searched.labels.targets())
    {
        for (const RankedFeature& ranked : findings.ranked) {
            for (const BinRange& range : rangesOf(ranked.binning)) {
                RowBits bits(m_searched.size(), [&](int place) { return range.holdsFor(m_searched.rows[place]); });
                if (countIn(bits, bits, bits).rows >= leastSliceRows) {
                    m_ranges.push_back(range);
                    m_bits.push_back(std::move(bits));
                }
            }
        }
        m_skill = skillAt(indices(m_searched.size()));
    }

    /// Greedily: each is the worst among the rows that earlier ones leave.
    void addWrongSlices(std::vector<Slice>& slices, const StopToken& stop) const
    {
        RowBits left(m_searched.size(), [](int) { return true; });
        for (int round = 0; round < mostSlicesOfAKind; ++round) {
            const std::optional<Candidate> worst = firstUnskilled(candidatesAmong(left, true, stop), left);
            if (!worst)
                return;
            slices.push_back(withWrongness(sliceOf(*worst)));
            left = RowBits(m_searched.size(), [&](int place) { return left.has(place) && !holds(*worst, place); });
        }
    }

    /// Kinds of rows among which it misses much of one class.
    void addMissedSlices(std::vector<Slice>& slices, const StopToken& stop) const
    {
        const RowBits all(m_searched.size(), [](int) { return true; });
        for (int label = 0, added = 0; label < m_searched.labels.classCount() && added < mostSlicesOfAKind; ++label) {
            const RowBits ofClass(m_searched.size(),
                                  [&](int place) { return m_searched.labels.stratum(place) == label; });
            const std::optional<Candidate> worst = firstUnskilled(candidatesAmong(ofClass, false, stop), all);
            if (worst && std::ranges::count(slices, nameOf(*worst), &Slice::name) == 0) {
                slices.push_back(withMisses(sliceOf(*worst), label));
                ++added;
            }
        }
    }

private:
    /// Both ranges hold. They may be the same one.
    struct Candidate {
        std::size_t first;
        std::size_t second;
        double evidence;
    };

    static AnsweredRows searchedRowsOf(const Findings& findings)
    {
        std::vector<int> places = findings.heldOut.independentPlaces();
        std::erase_if(places,
                      [&](int place) { return findings.data->isVeiled(findings.heldOut.labels.stratum(place)); });
        places.resize(std::min(places.size(), mostSearchedRows));
        return findings.heldOut.pick(places);
    }

    std::vector<bool> mistakesAmong(const AnsweredRows& rows) const
    {
        std::vector<bool> isMistake(rows.size());
        if (rows.answers.isRegression()) {
            const Eigen::ArrayXf errors = (rows.answers.numbers() - rows.labels.numberColumn()).array().abs();
            for (const int place :
                 largestOf({errors.begin(), errors.end()}, static_cast<std::size_t>(farErrorShare * rows.size())))
                isMistake[place] = true;
        } else {
            const std::vector<int> predicted = m_decision.classesFor(rows.answers.probabilities());
            for (int place = 0; place < rows.size(); ++place)
                isMistake[place] = predicted[place] != rows.labels.stratum(place);
        }
        return isMistake;
    }

    MistakeCount countIn(const RowBits& first, const RowBits& second, const RowBits& among) const
    {
        int rows = 0;
        int mistakes = 0;
        for (std::size_t word = 0; word < first.words.size(); ++word) {
            const std::uint64_t both = first.words[word] & second.words[word] & among.words[word];
            rows += std::popcount(both);
            mistakes += std::popcount(both & m_mistakes.words[word]);
        }
        return {static_cast<double>(rows), static_cast<double>(mistakes)};
    }

    /// Those whose mistakes pass Chernoff's bound, after Bonferroni's correction. The strongest come first.
    std::vector<Candidate> candidatesAmong(const RowBits& among, bool areOfAnyClass, const StopToken& stop) const
    {
        const MistakeCount whole = countIn(among, among, among);
        const auto ranges = static_cast<double>(m_ranges.size());
        std::vector<Candidate> found;
        const auto consider = [&](std::size_t first, std::size_t second) {
            const MistakeCount own = countIn(m_bits[first], m_bits[second], among);
            const MistakeCount rest = whole - own;
            if (own.rows < leastSliceRows || rest.rows < leastSliceRows ||
                own.rate() <= leastMistakeRatio * whole.rate())
                return;
            // A third of the allowance each for single ranges, for pairs and for classes.
            const double tries = 3 * ranges *
                                 (first != second ? ranges / 2
                                  : areOfAnyClass ? 1
                                                  : m_searched.labels.classCount());
            const double surprise =
                own.rows * divergenceOf(own.rate(), whole.rate()) - std::log(tries / falseAlarmRate);
            const double leastMistakes = !areOfAnyClass    ? leastMissedShare * whole.rows
                                         : first != second ? leastMistakeShareOfPair * whole.mistakes
                                                           : 0;
            if (surprise > 0 && own.mistakes >= leastMistakes)
                found.push_back({first, second, surprise + rest.rows * divergenceOf(rest.rate(), whole.rate())});
        };
        for (std::size_t first = 0; first < m_ranges.size(); ++first) {
            stop.check();
            if (areOfAnyClass || m_ranges[first].binning->namesKinds())
                consider(first, first);
            for (std::size_t second = first + 1; areOfAnyClass && second < m_ranges.size(); ++second) {
                if (m_ranges[first].binning != m_ranges[second].binning)
                    consider(first, second);
            }
        }
        std::ranges::stable_sort(found, std::greater(), &Candidate::evidence);
        found.resize(std::min(found.size(), mostSkillTests));
        return found;
    }

    bool holds(const Candidate& slice, int place) const
    {
        return m_bits[slice.first].has(place) && m_bits[slice.second].has(place);
    }

    /// The share of the labels' variance that the answers explain: R², or Brier's skill score.
    double skillAt(const std::vector<int>& places) const
    {
        const Matrix targets = m_targets(places, Eigen::indexing::all);
        const Matrix answers = m_searched.answers.pick(places).outputs().leftCols(targets.cols());
        const double variance = places.empty() ? 0 : (targets.rowwise() - targets.colwise().mean()).squaredNorm();
        return 1 - (targets - answers).squaredNorm() / std::max(1e-9, variance);
    }

    /// Rows may be hard and yet be told apart as well as any. Those are no weakness.
    std::optional<Candidate> firstUnskilled(const std::vector<Candidate>& candidates, const RowBits& among) const
    {
        const auto found = std::ranges::find_if(candidates, [&](const Candidate& slice) {
            std::vector<int> places = indices(m_searched.size());
            std::erase_if(places, [&](int place) { return !among.has(place) || !holds(slice, place); });
            const bool isCorner =
                !m_ranges[slice.first].binning->namesKinds() && !m_ranges[slice.second].binning->namesKinds();
            const double ratio = slice.first == slice.second ? mostSkillRatio
                                 : isCorner                  ? mostSkillRatioOfCorner
                                                             : mostSkillRatioOfPair;
            return m_skill > 0 && skillAt(places) < ratio * m_skill &&
                   m_findings.group.isMetBy(m_searched.pick(places).rows);
        });
        return found == candidates.end() ? std::nullopt : std::optional(*found);
    }

    std::string nameOf(const Candidate& slice) const
    {
        return m_ranges[slice.first].text() +
               (slice.first == slice.second ? "" : " and " + m_ranges[slice.second].text());
    }

    Slice sliceOf(const Candidate& slice) const
    {
        std::vector<int> rows = everyRow();
        std::erase_if(rows, [&](int row) {
            return !m_ranges[slice.first].holdsFor(row) || !m_ranges[slice.second].holdsFor(row);
        });
        return {nameOf(slice), rows, scoreSlice(m_findings, m_decision, rows)};
    }

    std::vector<int> everyRow() const { return m_findings.unveiled(indices(RealRows(*m_findings.data).count())); }

    std::vector<int> rowsOutside(const Slice& slice) const
    {
        std::vector<int> others;
        std::ranges::set_difference(everyRow(), slice.rows, std::back_inserter(others));
        return others;
    }

    Slice withWrongness(Slice slice) const
    {
        const Encoding& encoding = m_findings.data->encoding;
        const double others = scoreSlice(m_findings, m_decision, rowsOutside(slice)).score;
        slice.weakness =
            encoding.isRegression()
                ? fmt::format("It is off by {} on average, against {} elsewhere.",
                              amountIn(encoding, slice.score.score), amountIn(encoding, others))
                : fmt::format("It is wrong for {} of {}, against {} elsewhere.",
                              outputText(encoding, 1 - slice.score.score),
                              counted(slice.score.heldOutRows, "held-out row"), outputText(encoding, 1 - others));
        return slice;
    }

    Slice withMisses(Slice slice, int label) const
    {
        const Encoding& encoding = m_findings.data->encoding;
        const auto recallAmong = [&](std::vector<int> rows) {
            std::erase_if(rows, [&](int row) { return RealRows(*m_findings.data).label(row) != label; });
            return scoreSlice(m_findings, m_decision, rows);
        };
        const SliceScore own = recallAmong(slice.rows);
        slice.weakness = fmt::format(
            "It finds {} of the {} with {} = {}, against {} elsewhere.", outputText(encoding, own.score),
            counted(own.heldOutRows, "held-out row"), printable(encoding.columns[encoding.labelColumn], 24),
            printable(encoding.strata[label], 24), outputText(encoding, recallAmong(rowsOutside(slice)).score));
        return slice;
    }

    const Findings& m_findings;
    const Decision& m_decision;
    AnsweredRows m_searched;
    std::vector<bool> m_isMistake;
    RowBits m_mistakes;
    Matrix m_targets;
    std::vector<BinRange> m_ranges;
    std::vector<RowBits> m_bits; ///< Of each range.
    double m_skill = 0;
};

} // namespace

std::vector<Slice> weakSlicesOf(const Findings& findings, const Decision& decision, const StopToken& stop)
{
    std::vector<Slice> slices;
    if (findings.heldOut.size() < 2 * leastSliceRows)
        return slices;
    const SliceSearch search(findings, decision);
    search.addWrongSlices(slices, stop);
    search.addMissedSlices(slices, stop);
    return slices;
}

std::string noWeakSliceText(const Findings& findings)
{
    return fmt::format("No slice does worse than chance explains, as far as {} can tell.",
                       counted(findings.heldOut.size(), "held-out row"));
}

} // namespace icd
