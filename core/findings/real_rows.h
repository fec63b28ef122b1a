#pragma once

#include "core/base/answers.h"
#include "core/data/encoding/dataset.h"

namespace icd {

/// Rising numbers of RealRows.
using Selection = std::shared_ptr<const std::vector<int>>;

/// For a sentence. A name such as "1" says nothing without its column's.
std::string classText(const Encoding& encoding, int label);

/// A row's or a point's class, or its number.
std::string labelText(const Encoding& encoding, const LabelledRows& rows, int row);
/// The same for a sentence.
std::string labelPhrase(const Encoding& encoding, const LabelledRows& rows, int row);
/// "3.1 to 4.7", for the first of the answers.
std::string intervalText(const Encoding& encoding, const Answers& answers);

/// One numbering of all a dataset's rows, so that the views can share a selection: training, test and then validation.
class RealRows {
public:
    explicit RealRows(const Dataset& data) : m_data(data) {}

    int count() const { return ofTest(m_data.test.size()) + m_data.validation.size(); }
    int ofTest(int testRow) const { return m_data.training.size() + testRow; }
    /// Its place among the test rows, or -1.
    int testRowOf(int row) const;

    int label(int row) const;
    std::string labelPhrase(int row) const { return icd::labelPhrase(m_data.encoding, pick({row}), 0); }
    float cell(int row, int feature) const;
    /// Its number, standardised, or 1 if it has the class `output` and otherwise 0.
    float target(int row, int output) const;
    float weight(int row) const
    {
        const Place place = find(row);
        return place.part.labels.weight(place.row);
    }

    /// At most `most` of them, evenly spread.
    LabelledRows pick(const std::vector<int>& rows, int most = std::numeric_limits<int>::max()) const;

    /// Its number in the table, or in the user's own test file, from 1.
    int number(int row) const;
    /// As the table has it, gaps included.
    std::string text(int row, int feature) const;
    /// The same for any of the table's columns. The user's own test rows have only their features and label.
    std::string textInColumn(int row, int column) const;
    /// Its place in the table, or -1 for one of the user's own test rows.
    int tableRow(int row) const;
    /// The other way: for each of the table's rows, or -1 if it is in no part.
    std::vector<int> ofTableRows() const;
    /// Whether that number is missing, so that the model reads the mean in its place.
    bool isFilledIn(int row, int feature) const;
    /// The run's smallest group, or the usual one if that is larger, for rows that are numbered so.
    MinGroup minGroup() const;

private:
    struct Place {
        const LabelledRows& part;
        const std::vector<int>& rowsOfTable; ///< Empty for the user's own test rows.
        int row;
    };

    Place find(int row) const;

    const Dataset& m_data;
};

} // namespace icd
