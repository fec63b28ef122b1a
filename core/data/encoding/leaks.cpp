#include "core/data/encoding/leaks.h"

#include "core/data/interpreting/codes.h"
#include "core/data/interpreting/unicode.h"

#include <map>
#include <set>
#include <utility>

namespace icd {
namespace {

constexpr int mostLeakRows = 5000;
constexpr int leastLeakRows = 50;
constexpr int leakProbes = 200;

class LeakSearch {
public:
    explicit LeakSearch(const Dataset& data) : m_data(data), m_rows(data.training.head(mostLeakRows))
    {
        // Categories and dates are the suspects, so the neighbours are found without them.
        std::vector<int> numbers;
        for (int index = 0; index < m_rows.columns() && numbers.size() < 50; ++index) {
            if (data.encoding.features[index].kind == ValueKind::Number)
                numbers.push_back(index);
        }
        const Matrix places = m_rows.features(Eigen::indexing::all, numbers);
        for (int probe = 0; numbers.size() >= 3 && probe < std::min(leakProbes, m_rows.size()); ++probe) {
            Eigen::VectorXf distances = (places.rowwise() - places.row(probe)).rowwise().squaredNorm();
            distances[probe] = std::numeric_limits<float>::infinity();
            distances.minCoeff(&m_nearest.emplace_back());
        }
        m_labelChance = chanceOfEqual({m_rows.labels.strata().begin(), m_rows.labels.strata().end()});
    }

    /// Whether rows with equal or adjacent values nearly always share their class.
    bool isLabelInDisguise(const Column& column) const
    {
        const std::vector<double> values = valuesOf(column);
        const bool isRepeated = 10 * std::set(values.begin(), values.end()).size() <= values.size();
        const bool areFew = std::cmp_less_equal(column.categories.size(), 3 * m_rows.labels.strataCount());
        return (column.numbers || (isRepeated && (areFew || !looksLikeGroups(column)))) &&
               agreementInOrder(values) >
                   (m_rows.isRegression() || !areFew ? 0.9 : 0.98); // Bands and categories have edges.
    }

    /// Whether it has many values, whose rows share their class or lie together far more than chance would have it.
    bool looksLikeGroups(const Column& column) const
    {
        const std::vector<double> values = valuesOf(column);
        const std::size_t groups = std::set(values.begin(), values.end()).size();
        if (groups < 10 || 2 * groups > values.size() || chanceOfEqual(values) > 0.15)
            return false;
        double together = 0;
        for (std::size_t probe = 0; probe < m_nearest.size(); ++probe)
            together += values[probe] == values[m_nearest[probe]] ? 1 : 0;
        const double agreement = agreementInOrder(values);
        const bool areTogether = together > 0.6 * static_cast<double>(std::max<std::size_t>(1, m_nearest.size()));
        if (column.role == Role::Ignored || isNamedAsGroup(column.name))
            return agreement > 0.6 || areTogether;
        // Otherwise it may just be a telling feature, such as a product or a town. Those are words, and subjects codes.
        const auto codes = std::ranges::count_if(column.categories, [](const std::string& category) {
            return category.find_first_of("0123456789") != std::string::npos;
        });
        const bool areCodes = column.numbers || std::cmp_greater(2 * codes, column.categories.size());
        return (areTogether && agreement > 0.4) || (areCodes && agreement > 0.9 && groups >= 20);
    }

    /// Whether rows that are near in time share their class, or rows that are alike are near in time.
    bool looksLikeTime(const Column& column) const
    {
        const std::vector<double> values = valuesOf(column);
        double near = 0;
        double far = 0;
        for (std::size_t probe = 0; probe < m_nearest.size(); ++probe) {
            near += std::abs(values[probe] - values[m_nearest[probe]]);
            far += std::abs(values[probe] - values[values.size() - 1 - probe / 2]);
        }
        return agreementInOrder(values) > 0.25 || near < 0.5 * far;
    }

private:
    std::vector<double> valuesOf(const Column& column) const
    {
        std::vector<double> values(m_rows.size());
        for (int place = 0; place < m_rows.size(); ++place) {
            const int row = m_data.split.training[place];
            values[place] = column.codes                         ? (*column.codes)[row]
                            : std::isnan((*column.numbers)[row]) ? 0
                                                                 : (*column.numbers)[row];
        }
        return values;
    }

    static double chanceOfEqual(const std::vector<double>& values)
    {
        std::map<double, double> shares;
        for (const double value : values)
            shares[value] += 1 / static_cast<double>(values.size());
        double chance = 0;
        for (const auto& [value, share] : shares)
            chance += share * share;
        return chance;
    }

    /// How often neighbours in the order of `values` share their class: 0 for chance, and 1 for always.
    double agreementInOrder(const std::vector<double>& values) const
    {
        std::vector<int> order = indices(m_rows.size());
        std::ranges::stable_sort(order, {}, [&](int place) { return values[place]; });
        double changes = 1.0 - m_rows.labels.strataCount(); // That many cannot be avoided.
        for (std::size_t next = 1; next < order.size(); ++next)
            changes += m_rows.labels.stratum(order[next]) != m_rows.labels.stratum(order[next - 1]) ? 1 : 0;
        return 1 - changes / (m_rows.size() * (1 - m_labelChance));
    }

    const Dataset& m_data;
    LabelledRows m_rows;
    std::vector<int> m_nearest; ///< Of the first rows.
    double m_labelChance = 0;
};

} // namespace

Notes findLeaks(const Dataset& data, const StopToken& stop)
{
    if (data.training.size() < leastLeakRows)
        return {};
    const LeakSearch search(data);
    const bool isRandom = data.group.empty() && data.order.empty() && !data.ownTest;
    thread_local Pattern birthName("(?i)birth|born|\\bdob\\b");
    Notes notes;
    for (const Column& column : data.table->columns) {
        stop.check();
        const std::string name = "Column " + inQuotes(column.name);
        if (column.role == Role::Label || column.name == data.group || notes.size() >= 5)
            continue;
        if (column.isFeature() && data.training.columns() > 2 && search.isLabelInDisguise(column)) {
            notes.push_back({"label-in-disguise",
                             name + " gives the label away by itself, which may be a leak",
                             {"if it is not known before the label is, leave it out with {}", {Setting::Ignore}},
                             column.name});
        } else if (isRandom && isDate(column.kind) && !birthName.isFoundIn(column.name) &&
                   search.looksLikeTime(column)) {
            notes.push_back({"looks-ordered",
                             name + " orders the rows in time, so a random split may give optimistic scores",
                             {"test on the latest rows with {}", {{Setting::Order, printable(column.name)}}},
                             column.name});
        } else if (isRandom && !isDate(column.kind) && (column.role != Role::Numeric || isNamedAsGroup(column.name)) &&
                   search.looksLikeGroups(column)) {
            notes.push_back({"looks-grouped",
                             name + " seems to group the rows, so a random split may give optimistic scores",
                             {"keep each group in one part with {}", {{Setting::Group, printable(column.name)}}},
                             column.name});
        }
    }
    return notes;
}

} // namespace icd
