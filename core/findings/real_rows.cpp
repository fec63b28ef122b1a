#include "core/findings/real_rows.h"
#include "core/base/metrics/metrics.h"

namespace icd {

std::string classText(const Encoding& encoding, int label)
{
    const std::string name = printable(encoding.strata[label], 24);
    return name.size() > 2 ? name : fmt::format("{} = {}", printable(encoding.columns[encoding.labelColumn], 16), name);
}

std::string labelText(const Encoding& encoding, const LabelledRows& rows, int row)
{
    return encoding.isRegression() ? encoding.label->briefText(rows.labels.numbers()[row])
                                   : encoding.strata[rows.labels.stratum(row)];
}

std::string labelPhrase(const Encoding& encoding, const LabelledRows& rows, int row)
{
    return encoding.isRegression() ? labelText(encoding, rows, row) : classText(encoding, rows.labels.stratum(row));
}

std::string intervalText(const Encoding& encoding, const Answers& answers)
{
    const FeatureEncoding label = encoding.predictedLabel();
    return fmt::format("{} to {}", label.briefText(answers.numbers(LowerEnd)[0]),
                       label.briefText(answers.numbers(UpperEnd)[0]));
}

int RealRows::testRowOf(int row) const
{
    return row >= ofTest(0) && row < ofTest(m_data.test.size()) ? row - ofTest(0) : -1;
}

int RealRows::label(int row) const
{
    const Place place = find(row);
    return place.part.labels.stratum(place.row);
}

float RealRows::cell(int row, int feature) const
{
    const Place place = find(row);
    return place.part.features(place.row, feature);
}

LabelledRows RealRows::pick(const std::vector<int>& rows, int most) const
{
    const std::int64_t taken = std::min<std::int64_t>(most, std::ssize(rows));
    LabelledRows picked{Matrix(taken, m_data.training.columns()), m_data.training.labels.pick({})};
    for (std::int64_t index = 0; index < taken; ++index) {
        const Place place = find(rows[index * std::ssize(rows) / taken]);
        picked.features.row(index) = place.part.features.row(place.row);
        picked.labels.append(place.part.labels.pick({place.row}));
    }
    return picked;
}

int RealRows::number(int row) const
{
    const Place place = find(row);
    return 1 + (place.rowsOfTable.empty() ? place.row : place.rowsOfTable[place.row]);
}

std::string RealRows::text(int row, int feature) const
{
    const Place place = find(row);
    const FeatureEncoding& encoding = m_data.encoding.features[feature];
    return place.rowsOfTable.empty() || encoding.part != DatePart::Whole
               ? encoding.briefText(cell(row, feature))
               : m_data.table->columns[encoding.column].cell(place.rowsOfTable[place.row]);
}

float RealRows::target(int row, int output) const
{
    const Place place = find(row);
    return place.part.labels.target(place.row, output);
}

std::string RealRows::textInColumn(int row, int column) const
{
    if (const int own = tableRow(row); own >= 0)
        return m_data.table->columns[column].cell(own);
    const Encoding& encoding = m_data.encoding;
    if (column == encoding.labelColumn)
        return labelText(encoding, m_data.test, testRowOf(row));
    const auto feature = std::ranges::find(encoding.features, column, &FeatureEncoding::column);
    return feature == encoding.features.end() ? "" : text(row, static_cast<int>(feature - encoding.features.begin()));
}

int RealRows::tableRow(int row) const
{
    const Place place = find(row);
    return place.rowsOfTable.empty() ? -1 : place.rowsOfTable[place.row];
}

std::vector<int> RealRows::ofTableRows() const
{
    std::vector<int> rows(m_data.table->rows, -1);
    for (int row = 0; row < count(); ++row) {
        if (const int own = tableRow(row); own >= 0)
            rows[own] = row;
    }
    return rows;
}

bool RealRows::isFilledIn(int row, int feature) const
{
    const FeatureEncoding& encoding = m_data.encoding.features[feature];
    const int own = m_data.table && !encoding.isCategorical() && !encoding.missingFill ? tableRow(row) : -1;
    return own >= 0 && std::isnan((*m_data.table->columns[encoding.column].numbers)[own]);
}

MinGroup RealRows::minGroup() const
{
    const MinGroup ofTable = minGroupOf(*m_data.table, m_data.subject, std::max(usualMinGroup, m_data.minGroup));
    MinGroup own{ofTable.size};
    for (int row = 0; row < count() && !ofTable.subjects.empty(); ++row)
        own.subjects.push_back(tableRow(row) < 0 ? m_data.table->rows + row : ofTable.subjects[tableRow(row)]);
    return own;
}

RealRows::Place RealRows::find(int row) const
{
    static const std::vector<int> elsewhere;
    if (row < ofTest(0))
        return {m_data.training, m_data.split.training, row};
    if (testRowOf(row) >= 0)
        return {m_data.test, m_data.ownTest ? elsewhere : m_data.split.test, testRowOf(row)};
    return {m_data.validation, m_data.split.validation, row - ofTest(m_data.test.size())};
}

} // namespace icd
