#pragma once

#include "core/encoding/encoding.h"
#include "core/encoding/split.h"
#include "core/model/model_info.h"

namespace icd {

/// A table that is split and encoded, ready to distil.
struct Dataset {
    std::shared_ptr<const Table> table;
    Split split;
    Encoding encoding;
    Notes notes; ///< About the split and the encoding; the table has its own.
    LabelledRows training = {};
    LabelledRows validation = {};
    LabelledRows test = {};

    /// Fills the three parts from the fields above them.
    void encode();
};

/// Throws InputError if the table cannot be distilled with a model that takes `maxClasses` classes.
void checkDistillable(const Table& table, int maxClasses, int leastClassRows = minRowsPerClass);

/// Without a `given` split it makes its own. Above the model's limit on features, it keeps the most informative and
/// says which.
Dataset makeDataset(std::shared_ptr<const Table> table, std::uint64_t seed, const ModelInfo& model,
                    const std::optional<Split>& given = {}, const StopToken& stop = {});

} // namespace icd
