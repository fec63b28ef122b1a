#pragma once

#include "core/findings/findings.h"

namespace icd {

/// The point of another run whose group is most like a point's.
struct PointMatch {
    static constexpr float leastOverlapOfSame = 0.5F;

    int point = -1;
    float overlap = 0; ///< Jaccard's index of their rows.
};

/// One run against another on the same split.
struct RunComparison {
    PairedScores scores; ///< On rows that both held out.
    int scoredRows = 0;
    std::vector<int> disagreeing = {}; ///< The rows for which their exports predict otherwise,
    int answeredRows = 0;              ///< among so many.
    std::vector<PointMatch> matches = {};
};

bool haveSameSplit(const Dataset& first, const Dataset& second);
RunComparison compareRuns(const Findings& own, const Findings& other, const Decision& decision,
                          const StopToken& stop = {});
std::vector<PointMatch> matchPoints(const Findings& own, const Findings& other);

// Another model or recipe may encode the same table in its own way.
Answers recoded(const Answers& answers, const Encoding& from, const Encoding& to);

/// What a change of the points did to the real rows.
struct EditOutcome {
    std::vector<int> fixed;  ///< They now get their class, or a number that is nearer by a tenth of the label's spread.
    std::vector<int> broken; ///< The reverse.
};

/// Both are answers to the first of RealRows.
EditOutcome outcomeOfEdit(const Dataset& data, const Answers& before, const Answers& after, const Decision& decision);

} // namespace icd
