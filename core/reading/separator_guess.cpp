#include "core/reading/separator_guess.h"

#include "core/interpreting/numbers.h"

#include <algorithm>
#include <map>
#include <utility>

namespace icd {
namespace {

constexpr std::size_t maxSampleRows = 300;
constexpr std::size_t maxSampleCells = 50'000;

Sample cut(std::string_view start, bool isWholeFile, Separator separator, int skipLines)
{
    RecordReader reader([&start] { return std::exchange(start, {}); }, separator);
    Sample sample{separator, {}, 0};
    std::size_t cells = 0;
    bool isFull = false;
    for (Record record; !isFull && reader.next(record);) {
        if (record.filled() == 0 || record.line <= skipLines)
            continue;
        sample.rows.push_back({record.line, {record.cells.begin(), record.cells.end()}, record.filled()});
        cells += record.cells.size();
        isFull = sample.rows.size() >= maxSampleRows || (cells >= maxSampleCells && sample.rows.size() >= 40);
    }
    if (!isWholeFile && !isFull && sample.rows.size() > 1)
        sample.rows.pop_back(); // It may be cut short.

    std::map<int, int> rowsOfSize;
    int mostRows = 0;
    for (const SampleRow& row : sample.rows) {
        if (row.filled == 1 && row.cells[0].starts_with('#'))
            continue;
        const int rows = ++rowsOfSize[row.size()];
        if (std::pair(rows, row.size()) > std::pair(mostRows, sample.usualSize)) {
            mostRows = rows;
            sample.usualSize = row.size();
        }
    }
    return sample;
}

/// How many rows fit the usual size, discounted by the cells that look as if another separator should have cut them.
double regularity(const Sample& sample)
{
    if (sample.usualSize < 2)
        return 0;
    double score = 0;
    for (const SampleRow& row : sample.rows) {
        if (row.size() < sample.usualSize || row.filled > sample.usualSize)
            continue;
        const auto uncut = std::ranges::count_if(row.cells, [](const std::string& cell) {
            return cell.find_first_of(",;|\t\"") != std::string::npos && !parseBareNumber(cell, ',');
        });
        score += 1 - 0.5 * static_cast<double>(uncut) / row.size();
    }
    return score;
}

} // namespace

Sample sampleRows(std::string_view start, bool isWholeFile, std::optional<char> given, int skipLines)
{
    // On a tie the earlier wins: commas and spaces turn up inside cells far more often than the others do.
    std::vector<Separator> candidates{{'\t'}, {';'}, {'|'}, {','}, {' ', true}, {' '}};
    if (given && *given != ' ')
        candidates = {{*given}};
    else if (given)
        candidates = {{' ', true}, {' '}};

    Sample best = cut(start, isWholeFile, given ? candidates[0] : Separator{','}, skipLines);
    double bestScore = 0;
    for (const Separator separator : candidates) {
        Sample sample = cut(start, isWholeFile, separator, skipLines);
        const double score = regularity(sample);
        if (score > bestScore) {
            bestScore = score;
            best = std::move(sample);
        }
    }
    return best;
}

} // namespace icd
