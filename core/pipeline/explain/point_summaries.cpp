#include "core/pipeline/explain/point_summaries.h"

#include "core/data/table/round_numbers.h"
#include "core/distill/groups/groups.h"

#include <map>

namespace icd {
namespace {

constexpr std::size_t leadingTraits = 2; // Every sentence has these.
constexpr std::size_t usualTraits = 3;
constexpr std::size_t mostTraits = 6;

/// A column by which a point is described.
struct Trait {
    int column = 0;
    float usual = 0; ///< The table's median, or its commonest category.
};

/// Takes out the rows of veiled classes, which are not where they seem to be. Returns the places that the rest had.
std::vector<int> dropVeiledRows(Population& population, const Dataset& data)
{
    std::vector<int> kept = indices(population.rows.size());
    std::erase_if(kept, [&](int row) { return data.isVeiled(population.rows.labels.stratum(row)); });
    if (kept.empty())
        return indices(population.rows.size());
    population.rows = population.rows.pick(kept);
    population.group = population.group.among(kept);
    return kept;
}

class Describer {
public:
    Describer(const Encoding& encoding, const Context& points, const LabelledRows& rows, const Groups& groups)
        : m_encoding(encoding), m_points(points), m_rows(rows), m_groups(groups), m_ranked(groups.ranked())
    {
        m_ranked.resize(std::min<std::size_t>(m_ranked.size(), 4 * mostTraits));
        for (const int column : m_ranked)
            m_usual[column] =
                usualCellOf(rows.features.col(column).head(std::min(4000, rows.size())), encoding.features[column]);
    }

    /// The columns that matter most to the prediction, and then those that set the point apart.
    std::vector<Trait> traitsOf(int point) const
    {
        std::vector<Trait> traits;
        traits.reserve(m_ranked.size());
        for (const int column : m_ranked)
            traits.push_back({column, m_usual.at(column)});
        std::ranges::stable_sort(traits.begin() + static_cast<std::ptrdiff_t>(std::min(leadingTraits, traits.size())),
                                 traits.end(), std::greater(), [&](const Trait& trait) {
                                     const float gap = std::abs(m_points.features(point, trait.column) - trait.usual);
                                     const float oddness = m_encoding.features[trait.column].isCategorical()
                                                               ? (gap > 1e-4F ? 2.0F : 0.0F)
                                                               : std::min(3.0F, gap);
                                     return m_groups.importance[trait.column] * (1 + oddness);
                                 });
        traits.resize(std::min(mostTraits, traits.size()));
        return traits;
    }

    std::string phraseOf(int point, std::span<const Trait> traits) const
    {
        std::string text;
        for (const Trait& trait : traits) {
            const FeatureEncoding& feature = m_encoding.features[trait.column];
            const float cell = m_points.features(point, trait.column);
            const std::vector<int>& members = m_groups.members[point];
            const double share =
                ((m_rows.features(members, trait.column).array() - cell).abs() < 1e-4F).cast<double>().mean();
            const std::string value = feature.briefText(cell);
            const bool isName =
                feature.isCategorical() || feature.landmarks == std::vector<double>{0, 1} || value == "missing";
            const char* hedge = share >= 0.9 ? "" : !isName ? "about " : share >= 0.5 ? "mostly " : "sometimes ";
            text += fmt::format("{}{} is {}{}",
                                text.empty()               ? ""
                                : &trait == &traits.back() ? " and "
                                                           : ", ",
                                printable(m_encoding.featureName(trait.column)), hedge,
                                value.empty() ? "missing" : printable(value));
        }
        return text;
    }

    void addOutcome(PointSummary& summary, int point) const
    {
        const std::string label = printable(m_encoding.columns[m_encoding.labelColumn]);
        const Labels labels = m_rows.labels.pick(m_groups.members[point]);
        const Eigen::VectorXd weights = labels.weightColumn().cast<double>();
        summary.outcome = weights.transpose() * labels.targets().cast<double>() / weights.sum();
        if (const std::optional<FeatureEncoding>& own = m_encoding.label) {
            const double mean = own->decode(static_cast<float>(summary.outcome[0]));
            const double leeway = std::min(std::abs(mean), own->scale) / 100;
            summary.outcome[0] = roundestIn(mean - leeway, mean + leeway, own->kind);
            summary.outcomeText =
                fmt::format("with a mean {} of {}", label, quantityText(summary.outcome[0], own->kind));
            return;
        }
        // Of two classes always the rarer, so that the points compare.
        const auto shown =
            m_rarerClass >= 0 ? m_rarerClass : std::ranges::max_element(summary.outcome) - summary.outcome.begin();
        summary.outcomeText =
            fmt::format("{:.0f}% with {} {}", 100 * summary.outcome[shown], label, printable(m_encoding.strata[shown]));
    }

private:
    const Encoding& m_encoding;
    const Context& m_points;
    const LabelledRows& m_rows;
    const Groups& m_groups;
    std::vector<int> m_ranked;
    int m_rarerClass = rarerClassOf(m_rows.labels.targets().colwise().mean());
    std::map<int, float> m_usual;
};

} // namespace

std::vector<PointSummary> summariesOf(const Run& run, const std::shared_ptr<const Dataset>& learnt,
                                      const Context& points, int mostRows, const StopToken& stop)
{
    RunSetup setup = run.setup();
    setup.data = learnt;
    Population population(setup.problem(), mostRows);
    const std::vector<int> places = dropVeiledRows(population, *learnt);
    const Groups groups = groupsOf(run.model().model, points, population, stop);
    const Describer describer(learnt->encoding, points, population.rows, groups);
    const int all = learnt->teachable().size();
    const double scale =
        static_cast<double>(learnt->unseenRows > 0 ? learnt->sourceRows() : all) / std::min(all, mostRows);

    std::vector<PointSummary> summaries(points.size());
    for (int point = 0; point < points.size(); ++point) {
        const std::vector<int>& members = groups.members[point];
        summaries[point] = {.rows = std::max<std::int64_t>(learnt->unseenRows > 0 ? learnt->minGroup : 1,
                                                           std::llround(scale * static_cast<double>(members.size()))),
                            .subjects = population.group.count(members, population.rows.size())};
        describer.addOutcome(summaries[point], point);
        for (const int member : members) {
            if (places[member] < learnt->training.size())
                summaries[point].members.push_back(learnt->split.training[places[member]]);
        }
    }
    // A description grows for as long as another point has the same.
    std::map<std::string, int> uses;
    for (std::size_t length = usualTraits; length <= mostTraits; ++length) {
        const std::map<std::string, int> before = std::exchange(uses, {});
        for (int point = 0; point < points.size(); ++point) {
            PointSummary& own = summaries[point];
            const std::vector<Trait> traits = describer.traitsOf(point);
            if (own.description.empty() || before.at(own.description) > 1)
                own.description = describer.phraseOf(point, std::span(traits).first(std::min(length, traits.size())));
            ++uses[own.description];
        }
    }
    return summaries;
}

float usualCellOf(Eigen::VectorXf cells, const FeatureEncoding& feature)
{
    std::ranges::sort(cells);
    if (!feature.isCategorical())
        return feature.encode(feature.cellValue(cells[cells.size() / 2]));
    return *std::ranges::max_element(cells, {},
                                     [&](float cell) { return std::ranges::equal_range(cells, cell).size(); });
}

Json toJson(const std::vector<PointSummary>& summaries, const Encoding& encoding)
{
    Json all = Json::array();
    for (const PointSummary& summary : summaries) {
        Json outcome = encoding.isRegression() ? Json(summary.outcome[0]) : Json::object();
        for (int label = 0; label < std::ssize(encoding.classes()); ++label)
            outcome[encoding.strata[label]] = roundedTo(summary.outcome[label], 3);
        all.push_back({{"text", summary.text()}, {"rows", summary.rows}, {"outcome", outcome}});
    }
    return all;
}

} // namespace icd
