#pragma once

#include "core/base/metrics/decision.h"
#include "core/base/model_info.h"
#include "core/data/encoding/copula.h"
#include "core/data/encoding/encoding.h"
#include "core/serving/export/parameters_json.h"

namespace icd {

/// What `OUT.icd.json` says about how to use `OUT.csv`.
struct SideFile {
    Encoding encoding;
    StoredModel model;
    std::string tableSha256; ///< Of the CSV as it was written.
    DetachedParameters parameters = {};
    std::string writtenTable = {}; ///< Releases up to 1.1.0 kept a copy of the CSV, in which changed rows are found.
    Decision decision = {};
    // For an update or a merge.
    std::optional<Copula> copula = {};
    std::int64_t sourceRows = 0;
    int minGroup = 0; ///< 0 if it was written before there was such a rule.
    std::vector<Fingerprint> sources = {};
};

std::string sideFileText(const SideFile& side, Json record);

/// Throws InputError for a file that is damaged, foreign or from a newer version. `path` is for messages.
SideFile parseSideFile(std::string_view text, const std::string& path);

} // namespace icd
