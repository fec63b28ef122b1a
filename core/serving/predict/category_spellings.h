#pragma once

#include "core/data/encoding/encoding.h"
#include <map>

namespace icd {

/// For runtimes that can only look texts up: the usual spellings of a feature's categories and gaps, each with its
/// place in the list.
std::map<std::string, int> spellingsOf(const FeatureEncoding& feature);

std::vector<std::string> missingSpellingsOf(const FeatureEncoding& feature);

/// The numbers that stand for a gap, such as -999.
std::vector<double> missingNumbersOf(const FeatureEncoding& feature);

/// What a text is encoded as if it is none of the spellings.
inline float unlistedCellOf(const FeatureEncoding& feature)
{
    return feature.pooledCode < 0 ? 0 : feature.encode(feature.pooledCode);
}

} // namespace icd
