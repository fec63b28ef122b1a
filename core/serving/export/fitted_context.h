#pragma once

#include "core/base/context.h"
#include "core/base/metrics/decision.h"
#include "core/base/model_info.h"
#include "core/data/encoding/copula.h"
#include "core/data/encoding/encoding.h"
#include "core/data/interpreting/read_options.h"

namespace icd {

inline constexpr std::int64_t mostSourceRows = 1'000'000'000'000;

/// The two files that hold a fitted context.
struct ExportFiles {
    std::string csv;
    std::string sideFile;
};

/// What a run is for, as a plain value: all that predicting needs but the weights, and all that an update needs.
struct FittedContext {
    Encoding encoding;
    Context points = {}; ///< Exactly as an export holds them.
    StoredModel model = {};
    Decision decision = {};
    std::optional<Copula> copula = {}; ///< Of the rows that it stands for,
    std::int64_t sourceRows = 0;       ///< and how many those are.

    std::string name = {};                 ///< Of where it was read from, for messages.
    Notes notes = {};                      ///< About making or reading it.
    ExportFiles files = {};                ///< Empty for a plain table.
    int minGroup = 0;                      ///< As in its side file.
    std::vector<double> weights = {};      ///< Of portable rows, which have just been made.
    std::vector<Fingerprint> sources = {}; ///< Of the tables that it has learnt.

    /// Of two classes. Otherwise -1.
    int rarerClass() const;
    /// An old export goes on reading a workbook or Parquet as it did.
    Dialect dialectOfQueries(Dialect dialect) const;
};

} // namespace icd
