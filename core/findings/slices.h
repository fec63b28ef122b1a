#pragma once

#include "core/findings/findings.h"

namespace icd {

SliceScore scoreSlice(const Findings& findings, const Decision& decision, const std::vector<int>& rows);

struct Slice {
    std::string name;
    std::vector<int> rows; ///< Rising.
    SliceScore score;
    std::string weakness = {}; ///< A sentence, if it was found as a weak one.
};

/// One for each bin.
std::vector<Slice> slicesOf(const Findings& findings, const Decision& decision, const Binning& binning);

/// Those of each feature that is worth a picture, in turn.
std::vector<Slice> importantSlicesOf(const Findings& findings, const Decision& decision, const StopToken& stop);

/// A rate, such as "38%", or a number in the label's units.
std::string outputText(const Encoding& encoding, double value);
/// A difference of a numeric label, which is in its units already.
std::string amountIn(const Encoding& encoding, double amount);
/// What such a rate or number is of, such as "share with Survived = 1" or "mean charges".
std::string outputName(const Findings& findings);

} // namespace icd
