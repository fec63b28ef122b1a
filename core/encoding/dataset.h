#pragma once

#include "core/model/model_info.h"
#include "core/encoding/encoding.h"

namespace icd {

/// Indices of a table's rows. Each part is shuffled, so its first rows are a fair sample of it.
struct Split {
    std::vector<int> training;
    std::vector<int> validation;
    std::vector<int> test;
};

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

/// 80/10/10 within each class, with at least one row of it in each part.
Split splitRows(const Table& table, std::uint64_t seed);

/// Throws InputError if the table cannot be distilled with a model that takes `maxClasses` classes.
void checkDistillable(const Table& table, int maxClasses);

/// Above the model's limit on features, keeps the most informative and says which.
Dataset makeDataset(std::shared_ptr<const Table> table, std::uint64_t seed, const ModelInfo& model);

} // namespace icd
