#include "core/data/reading/separator_guess.h"

#include "core/data/interpreting/numbers.h"

#include <algorithm>
#include <map>
#include <utility>

namespace icd {
namespace {

constexpr std::size_t sampleStepBytes = 16 << 10;
constexpr std::size_t maxSampleRows = 300;
constexpr std::size_t maxSampleCells = 50'000;

Sample cut(std::string_view start, bool isWholeFile, Separator separator, int skipLines)
{
    RecordReader reader(separator);
    const auto next = [&](Record& record) {
        while (!reader.next(record)) {
            if (reader.isFinished())
                return false;
            reader.feed(start.substr(0, sampleStepBytes)); // A few rows are enough, and each separator is tried.
            start.remove_prefix(std::min(start.size(), sampleStepBytes));
        }
        return true;
    };
    Sample sample{separator, {}, 0};
    std::size_t cells = 0;
    bool isFull = false;
    for (Record record; !isFull && next(record);) {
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

/// Whether some cells start with an apostrophe, and each of those ends with one. A lone one guards a formula.
bool hasSingleQuotes(std::string_view start, char separator)
{
    if (start.find('\'') == std::string_view::npos)
        return false;
    const std::string ends{separator, '\r', '\n'};
    const auto isEdge = [&](std::size_t place) { // The text's own ends count.
        return place >= start.size() || ends.find(start[place]) != std::string::npos;
    };
    const char* const padding = separator == ' ' ? "" : " ";
    bool hasAny = false;
    int doublyQuotedLines = 0;
    for (std::size_t place = 0; (place = start.find_first_of("'\"", place)) != std::string_view::npos; ++place) {
        if (place > 0 && !isEdge(start.find_last_not_of(padding, place - 1)))
            continue;
        if (start[place] == '"') { // Only the header may have those.
            place = std::min(start.find('\n', place), start.size());
            if (++doublyQuotedLines > 1 || hasAny)
                return false;
            continue;
        }
        do {
            place = start.find_first_of("'\n", place + 1);
            if (place == std::string_view::npos || start[place] == '\n')
                return false;
        } while (!isEdge(start.find_first_not_of(padding, place + 1)));
        hasAny = true;
    }
    return hasAny;
}

} // namespace

Sample sampleRows(std::string_view start, bool isWholeFile, std::optional<char> given, std::optional<char> quote,
                  int skipLines)
{
    // On a tie the earlier wins: commas and spaces turn up inside cells far more often than the others do.
    std::vector<Separator> candidates{{'\t'}, {';'}, {'|'}, {','}, {' ', true}, {' '}};
    if (given && *given != ' ')
        candidates = {{*given}};
    else if (given)
        candidates = {{' ', true}, {' '}};

    for (Separator& separator : candidates)
        separator.quote = quote ? *quote : hasSingleQuotes(start, separator.character) ? '\'' : '"';
    Sample best = cut(start, isWholeFile, candidates[given ? 0 : 3], skipLines);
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
