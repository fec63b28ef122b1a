#include "core/findings/run_comparison.h"

#include <map>

namespace icd {

namespace {

// In standard deviations of a numeric label.
constexpr float leastDisagreement = 0.25F;
constexpr float leastMending = 0.1F;

std::vector<int> disagreeingRows(const Answers& own, const Answers& other, const Decision& decision)
{
    std::vector<int> rows = indices(std::min(own.size(), other.size()));
    if (own.isRegression()) {
        std::erase_if(
            rows, [&](int row) { return std::abs(own.numbers()[row] - other.numbers()[row]) <= leastDisagreement; });
        return rows;
    }
    const std::vector<int> first = decision.classesFor(own.probabilities());
    const std::vector<int> second = decision.classesFor(other.probabilities());
    std::erase_if(rows, [&](int row) { return first[row] == second[row]; });
    return rows;
}

} // namespace

bool haveSameSplit(const Dataset& first, const Dataset& second)
{
    const auto ownLabels = [](const Dataset& data) {
        return data.ownTest ? data.ownTest->labels.strata() : std::vector<int>();
    };
    return &first == &second ||
           (first.table == second.table && first.split == second.split && ownLabels(first) == ownLabels(second));
}

RunComparison compareRuns(const Findings& own, const Findings& other, const Decision& decision, const StopToken& stop)
{
    const auto inOwnTerms = [&](const Answers& answers) {
        return recoded(answers, other.data->encoding, own.data->encoding);
    };
    const auto shared = own.heldOut.rows == other.heldOut.rows ? &Findings::heldOut : &Findings::test;
    const AnsweredRows& rows = own.*shared;
    return {comparePaired(rows.answers, {inOwnTerms((other.*shared).answers)}, rows.labels, stop, rows.bundles),
            rows.size(), disagreeingRows(own.answers, inOwnTerms(other.answers), decision),
            std::min(own.answers.size(), other.answers.size()), matchPoints(own, other)};
}

std::vector<PointMatch> matchPoints(const Findings& own, const Findings& other)
{
    std::vector<int> owners(own.placeHeldOut.size(), -1);
    for (int point = 0; point < std::ssize(other.groups); ++point) {
        for (const int row : other.groups[point])
            owners[row] = point;
    }
    std::vector<PointMatch> matches(own.groups.size());
    for (std::size_t point = 0; point < matches.size(); ++point) {
        std::map<int, std::size_t> shared;
        for (const int row : own.groups[point])
            ++shared[owners[row]];
        shared.erase(-1);
        for (const auto& [owner, rows] : shared) {
            const float overlap = static_cast<float>(rows) /
                                  static_cast<float>(own.groups[point].size() + other.groups[owner].size() - rows);
            if (overlap > matches[point].overlap)
                matches[point] = {owner, overlap};
        }
    }
    return matches;
}

Answers recoded(const Answers& answers, const Encoding& from, const Encoding& to)
{
    if (!from.label || !to.label)
        return answers;
    return Answers::ofNumbers(answers.outputs()
                                  .leftCols(std::min<Eigen::Index>(PredictedSpread, answers.outputs().cols()))
                                  .unaryExpr([&](float value) { return to.label->encode(from.label->decode(value)); }));
}

EditOutcome outcomeOfEdit(const Dataset& data, const Answers& before, const Answers& after, const Decision& decision)
{
    const RealRows real(data);
    const auto errorsOf = [&](const Answers& answers) {
        const std::vector<int> predicted =
            answers.isRegression() ? std::vector<int>() : decision.classesFor(answers.probabilities());
        std::vector<float> errors(answers.size());
        for (int row = 0; row < answers.size(); ++row)
            errors[row] = answers.isRegression() ? std::abs(answers.numbers()[row] - real.target(row, 0))
                                                 : 1 - real.target(row, predicted[row]);
        return errors;
    };
    const std::vector<float> earlier = errorsOf(before);
    const std::vector<float> later = errorsOf(after);
    EditOutcome outcome;
    for (int row = 0; row < std::min(before.size(), after.size()); ++row) {
        if (std::abs(later[row] - earlier[row]) > leastMending)
            (later[row] < earlier[row] ? outcome.fixed : outcome.broken).push_back(row);
    }
    return outcome;
}

} // namespace icd
