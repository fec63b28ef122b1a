#include "core/pipeline/export/audit.h"

#include "core/base/metrics/metrics.h"
#include "core/base/neighbours.h"
#include "core/data/encoding/dataset.h"
#include "core/data/table/round_numbers.h"

#include <map>
#include <set>

namespace icd {
namespace {

constexpr int mostAttackedRows = 2000;

/// Every number of one feature, or of the label, that the files hold, in its own units.
std::set<double> writtenNumbers(const FittedContext& written, const FeatureEncoding& feature, int index)
{
    const ContextParameters& parameters = written.points.parameters;
    const Eigen::VectorXf own = written.points.cells().col(index);
    std::vector<float> cells(own.begin(), own.end());
    if (index == written.points.columns())
        std::ranges::copy(parameters.labelKnots, std::back_inserter(cells));
    if (index < std::ssize(parameters.curves)) {
        // Under the rule, two knots at each end are a landmark plus a fixed distance. A row has one only by chance.
        const std::vector<float>& knots = parameters.curves[index].from;
        const std::ptrdiff_t padding = written.minGroup > 0 && knots.size() > 4 ? 2 : 0;
        cells.insert(cells.end(), knots.begin() + padding, knots.end() - padding);
    }
    if (written.copula)
        std::ranges::copy(written.copula->quantiles.col(index), std::back_inserter(cells));
    std::set<double> numbers;
    for (const float cell : std::set(cells.begin(), cells.end())) {
        if (const double number = feature.cellValue(cell); !std::isnan(number))
            numbers.insert(number);
    }
    return numbers;
}

/// A number that some row has stands for all the rows that would be rounded to it.
int leastBehindNumbers(const std::set<double>& numbers, const Column& column, const MinGroup& group, int least)
{
    const std::vector<double>& cells = *column.numbers;
    std::vector<int> rows = indices(static_cast<int>(cells.size()));
    std::erase_if(rows, [&](int row) { return std::isnan(cells[row]); });
    const auto cellOf = [&](int row) { return cells[row]; };
    std::ranges::sort(rows, {}, cellOf);
    for (const double number : numbers) {
        if (!std::ranges::binary_search(rows, number, {}, cellOf))
            continue;
        const auto [below, above] = rounderNeighbours(number, column.kind);
        least = group.count(
            {std::ranges::lower_bound(rows, below, {}, cellOf), std::ranges::upper_bound(rows, above, {}, cellOf)},
            least);
    }
    return least;
}

int leastBehindCategories(const FeatureEncoding& feature, const Column& column, const MinGroup& group, int least)
{
    std::vector<std::vector<int>> members(column.categories.size());
    for (int row = 0; row < std::ssize(*column.codes); ++row)
        members[(*column.codes)[row]].push_back(row);
    const std::set<std::string_view> named(feature.categories.begin(), feature.categories.end());
    for (std::size_t code = 0; code < members.size(); ++code) {
        if (!members[code].empty() && named.contains(column.categories[code]))
            least = group.count(members[code], least);
    }
    return least;
}

int leastBehindCopies(const FittedContext& written, const Table& table, const MinGroup& group, int least)
{
    std::vector<Column> columns(written.encoding.columns.size());
    for (const FeatureEncoding& feature : written.encoding.features)
        columns[feature.column] = table.columns[findColumn(table, written.encoding.columns[feature.column])];
    const Matrix rows = encodeFeatures(columns, written.encoding, indices(table.rows));
    std::map<std::vector<float>, std::vector<int>> copies;
    for (const auto point : written.points.features.rowwise())
        copies[{point.begin(), point.end()}];
    for (int row = 0; row < table.rows; ++row) {
        if (const auto found = copies.find({rows.row(row).begin(), rows.row(row).end()}); found != copies.end())
            found->second.push_back(row);
    }
    for (const auto& [cells, members] : copies)
        least = members.empty() ? least : group.count(members, least);
    return least;
}

} // namespace

void MembershipAttack::add(const PreparedContext& answers, const Context& points, const LabelledRows& learnt,
                           const LabelledRows& heldOut, const StopToken& stop)
{
    for (const LabelledRows* all : {&learnt, &heldOut}) {
        const LabelledRows rows = all->head(mostAttackedRows);
        const Answers found = answers.answers(rows.features, stop);
        std::ranges::copy(distancesToNearest(rows.features, points.features, stop), std::back_inserter(m_distances));
        for (int row = 0; row < rows.size(); ++row) {
            m_isLearnt.push_back(all == &learnt ? 1 : 0);
            m_losses.push_back(rows.isRegression() ? std::abs(found.numbers()[row] - rows.labels.numbers()[row])
                                                   : 1 - found.probabilities()(row, rows.labels.stratum(row)));
        }
    }
}

void MembershipAttack::add(const MembershipAttack& other)
{
    std::ranges::copy(other.m_isLearnt, std::back_inserter(m_isLearnt));
    std::ranges::copy(other.m_distances, std::back_inserter(m_distances));
    std::ranges::copy(other.m_losses, std::back_inserter(m_losses));
}

double MembershipAttack::aucOf(const std::vector<float>& signs) const
{
    const Eigen::Map<const Eigen::VectorXf> own(signs.data(), std::ssize(signs));
    Matrix merits(own.size(), 2);
    merits << own, -own;
    return score(merits, m_isLearnt, m_isLearnt).auc;
}

void Audit::noteGroup(int size, const std::string& what)
{
    if (!smallestGroup || size < *smallestGroup)
        std::tie(smallestGroup, smallestIs) = std::tie(size, what);
}

void Audit::noteAttack(const MembershipAttack& attack)
{
    aucByDistance = attack.aucByDistance();
    aucByLoss = attack.aucByLoss();
    heldOutRows = attack.heldOutRows();
}

void Audit::examine(const FittedContext& written, const Table& table, bool areGroups, const StopToken& stop)
{
    const MinGroup group = minGroupOf(table, subject, 1);
    noteGroup(group.count(indices(table.rows), table.rows), "the table");
    std::vector<FeatureEncoding> cells = written.encoding.features;
    if (written.encoding.label)
        cells.push_back(*written.encoding.label);
    for (int index = 0; index < std::ssize(cells); ++index) {
        stop.check();
        const FeatureEncoding& feature = cells[index];
        const Column& column = table.columns[findColumn(table, written.encoding.columns[feature.column])];
        if (feature.part != DatePart::Whole)
            continue;
        if (feature.isCategorical())
            noteGroup(leastBehindCategories(feature, column, group, *smallestGroup),
                      "a category of " + inQuotes(column.name));
        else
            noteGroup(leastBehindNumbers(writtenNumbers(written, feature, index), column, group, *smallestGroup),
                      "a value of " + inQuotes(column.name));
    }
    if (!areGroups)
        noteGroup(leastBehindCopies(written, table, group, *smallestGroup), "a point that copies a real row");
}

Note Audit::note() const
{
    const std::string unit = subject.empty() ? "row" : "subject";
    std::string text =
        !smallestGroup ? "How few rows anything in the files stands for was not measured"
        : *smallestGroup >= std::max(2, minGroup)
            ? fmt::format("Everything in the files stands for {} or more", counted(*smallestGroup, unit))
            : fmt::format("The files disclose what only {} may have: {}", counted(*smallestGroup, unit), smallestIs);
    if (!std::isnan(aucByDistance))
        text += fmt::format(
            ". An outsider tells learnt rows from {} with an AUC of {} by distance and {} by loss, where 0.5 is chance",
            counted(heldOutRows, "held-out one"), decimalText(aucByDistance, 2), decimalText(aucByLoss, 2));
    return {"not-anonymised", text + ". An export is aggregated, not anonymised"};
}

Json toJson(const Audit& audit)
{
    const auto rounded = [](double auc) { return std::isnan(auc) ? Json() : Json(roundedTo(auc, 3)); };
    return {{"min_group", audit.minGroup},
            {"smallest_group", audit.smallestGroup ? Json(*audit.smallestGroup) : Json()},
            {"smallest_is", audit.smallestIs},
            {"subject", audit.subject},
            {"membership_auc", {{"distance", rounded(audit.aucByDistance)}, {"loss", rounded(audit.aucByLoss)}}},
            {"held_out_rows", audit.heldOutRows}};
}

Audit auditIn(const Json& sideFile)
{
    if (!sideFile.contains("audit"))
        return {0, 1,
                fmt::format("it predates the rule, so it lists every category, and its numbers may be single rows'{}",
                            sideFile.contains("written_table") ? ". The side file also has a copy of the CSV" : "")};
    const auto numberAt = [&](const char* place) {
        const Json::json_pointer pointer(std::string("/audit/") + place);
        return sideFile.contains(pointer) && sideFile[pointer].is_number()
                   ? std::clamp(sideFile[pointer].get<double>(), 0.0, 1e9)
                   : std::nan("");
    };
    const auto countAt = [&](const char* place) {
        return std::isnan(numberAt(place)) ? std::nullopt : std::optional(static_cast<int>(numberAt(place)));
    };
    const auto textAt = [&](const char* key) {
        const Json& audit = sideFile["audit"];
        return audit.contains(key) && audit[key].is_string() ? printable(audit[key].get<std::string>(), 200) : "";
    };
    return {countAt("min_group").value_or(0),
            countAt("smallest_group"),
            textAt("smallest_is"),
            textAt("subject"),
            numberAt("membership_auc/distance"),
            numberAt("membership_auc/loss"),
            countAt("held_out_rows").value_or(0)};
}

} // namespace icd
