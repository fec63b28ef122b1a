#pragma once

#include "core/base/model_info.h"
#include "core/data/encoding/copula.h"
#include "core/data/encoding/encoding.h"
#include "core/data/encoding/split.h"

namespace icd {

/// A table that is split and encoded, ready to distil.
struct Dataset {
    std::shared_ptr<const Table> table;
    Split split;
    Encoding encoding;
    Notes notes;            ///< About the split and the encoding; the table has its own.
    std::string group = {}; ///< The columns that the split followed, if any.
    std::string order = {};
    std::optional<LabelledRows> ownTest = {}; ///< The user's test rows, in place of the split's.
    bool crossFits = false;
    std::int64_t unseenRows = 0; ///< Real rows that are no longer at hand, and that synthetic ones stand for.
    /// Those, beside the table's. There are none here if the whole table is synthetic.
    std::optional<LabelledRows> synthetic = {};

    int minGroup = 1;
    std::string subject = {};            ///< The column that tells whose each row is, if they are counted so.
    std::vector<int> veiledClasses = {}; ///< Those of fewer than a group.

    LabelledRows training = {};
    LabelledRows validation = {};
    LabelledRows test = {};
    std::optional<LabelledRows> crossFittedTraining = {};
    std::optional<LabelledRows> learningAndSynthetic = {};

    /// If there are veiled classes: the training rows, with other rows' features in place of theirs.
    std::optional<LabelledRows> veiledTraining = {};
    MinGroup groupOfTraining = {}; ///< For the rows of `teachable`.

    /// Fills these seven from the fields above them.
    void encode();
    /// The training rows as any learner should see them.
    const LabelledRows& learning() const { return crossFittedTraining ? *crossFittedTraining : training; }

    /// The rows that points may learn and stand for, with their real cells. Synthetic ones come last.
    const LabelledRows& teachable() const
    {
        return learningAndSynthetic ? *learningAndSynthetic : veiledTraining ? *veiledTraining : training;
    }

    bool isVeiled(int label) const { return std::ranges::count(veiledClasses, label) > 0; }
    bool hasRealRows() const { return unseenRows == 0 || synthetic; }
    /// The real rows that a distillation stands for.
    std::int64_t sourceRows() const { return unseenRows + (hasRealRows() ? table->rows : 0); }
    /// Of those.
    Copula copula() const;
};

struct DatasetOptions {
    SplitRule rule = {};
    std::optional<Split> given = {}; ///< Of the source's rows, in place of any rule.
    bool guardsAgainstLeaks = false;
    bool realCells = false; ///< For more than two features, or if it is also `evenIfDrawable`.
    bool evenIfDrawable = false;
    bool keepsRareClasses = false; ///< A class with too few rows to split is learnt from, and not tested.
    bool coversAllRows = false;    ///< Categories and levels that only held-out rows have are listed too.

    std::optional<int> minGroup = {}; ///< Without one, there are no landmarks.

    bool findsStructure = false; ///< With no rule, rows that seem to be grouped or in time order are split so.
    bool readsDateParts = false;
    bool keepsRepeats = guardsAgainstLeaks; ///< Rows with the same features stay in one part.

    std::optional<std::string> subject = {}; ///< In place of what `subjectOf` finds.

    bool operator==(const DatasetOptions&) const = default;
};

/// For the rows of a table. A row with a gap in the `subject` column, if that names one, is a subject by itself.
MinGroup minGroupOf(const Table& table, const std::string& subject, int size);

/// The column by which subjects are counted: the `group`, or else one that names people. Empty to count rows.
std::string subjectOf(const Table& table, const std::string& group, int minGroup);

/// Throws InputError if the table cannot be distilled with a model that takes `maxClasses` classes.
void checkDistillable(const Table& table, int maxClasses, int leastClassRows = minRowsPerClass);

/// Above the model's limit on features, it keeps the most informative and
/// says which.
Dataset makeDataset(std::shared_ptr<const Table> table, std::uint64_t seed, const ModelInfo& model,
                    const DatasetOptions& options = {}, const StopToken& stop = {});

/// The same table and encoding, split another way.
Dataset withSplit(const Dataset& data, Split split);
/// With every row of the table among the training rows, in random order. The validation rows are some of those.
Dataset withAllRows(const Dataset& data);

} // namespace icd
