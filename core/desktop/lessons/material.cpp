#include "core/desktop/lessons/material.h"

#include "core/data/examples/examples.h"
#include "core/desktop/session/analysis.h"

namespace icd {
namespace {

constexpr int hardEdgedSide = 257;
constexpr MapDetail lessonMap{257, 3000};

LabelledRows ofFirstClasses(const LabelledRows& rows, int classes, int limit)
{
    std::vector<int> kept;
    for (int row = 0; row < rows.size() && std::ssize(kept) < limit; ++row) {
        if (rows.labels.classes()[row] < classes)
            kept.push_back(row);
    }
    // A rare class may first come up later, and every class needs a row.
    for (int label = 0; label < classes; ++label) {
        const auto first =
            static_cast<int>(std::ranges::find(rows.labels.classes(), label) - rows.labels.classes().begin());
        if (first < rows.size() && first > kept.back())
            kept.insert(kept.begin(), first);
    }
    LabelledRows picked = rows.pick(kept);
    picked.labels = {picked.labels.classes(), classes};
    return picked;
}

} // namespace

Material::Material(const RunInfo& source)
    : m_source(source.data), m_mini(openModel("mini", Device::cpu()).model), m_seed(source.settings.seed)
{
    const std::shared_ptr<const Dataset> data = dataFor(source);
    if (const int features = source.data->training.columns(); data != source.data)
        m_note = features == 2
                     ? "Lessons need classes and your label is a number, so they use the double moons."
                     : fmt::format("Lessons need two features and your table has {}, so they use the double moons.",
                                   features);
    const int classes = std::min(data->training.labels.classCount(), mostClasses);
    if (classes < data->training.labels.classCount())
        m_note =
            fmt::format("Lessons use the first {} of your {} classes.", classes, data->training.labels.classCount());
    Encoding encoding = data->encoding;
    encoding.strata.resize(classes);
    const StagePicture rows = stageOfRows(encoding, ofFirstClasses(data->training, classes, Overview::mostTrainingRows),
                                          ofFirstClasses(data->test, classes, Overview::mostTestRows));
    m_info = rows.info;
    m_region = rows.region;
    m_validation = ofFirstClasses(data->validation, classes, 1000);
}

std::shared_ptr<const Dataset> Material::dataFor(const RunInfo& source)
{
    if (source.data->training.columns() == 2 && !source.data->training.isRegression())
        return source.data;
    return std::make_shared<const Dataset>(makeDataset(std::make_shared<const Table>(makeExample("double-moons")),
                                                       source.settings.seed, {{}, 2, mostClasses, 0, {}},
                                                       {.guardsAgainstLeaks = true}));
}

Context Material::firstRows(int count) const
{
    return Context(ofFirstClasses(training(), training().labels.classCount(), count));
}

double Material::testAccuracy(const Predict& predict) const
{
    return score(predict(test().features, {}), test().labels).classes().accuracy;
}

Distiller Material::startDistiller(double rate, std::uint64_t seed, int count) const
{
    return {m_mini,
            {training(), m_validation},
            DistillSettings{.points = count, .steps = steps, .rate = rate, .seed = seed, .patience = 0}};
}

const std::shared_ptr<const History>& Material::distilledTo(int step)
{
    if (m_history && m_history->last()->step >= step)
        return m_history;
    History history = m_history ? *m_history : History();
    if (!m_distiller) {
        m_distiller = startDistiller(DistillSettings().rate, m_seed);
        history.add(m_distiller->snapshot(), m_distiller->best());
    }
    while (m_distiller->schedule().step < step && m_distiller->schedule().phase != Phase::Finished) {
        m_distiller->step();
        history.add(m_distiller->snapshot(), m_distiller->best());
    }
    return m_history = std::make_shared<const History>(std::move(history));
}

const Context& Material::distilled(int count)
{
    if (count != points) {
        if (!m_otherSizes.contains(count)) {
            Distiller distiller = startDistiller(DistillSettings().rate, m_seed, count);
            while (distiller.schedule().phase != Phase::Finished)
                distiller.step();
            m_otherSizes[count] = distiller.best().context;
        }
        return m_otherSizes[count];
    }
    distilledTo(steps);
    return m_distiller->best().context;
}

StagePicture Material::stage() const
{
    return {m_info, m_region, {.snapshot = snapshotOf(Context(training().head(0)))}};
}

StagePicture Material::stageOf(const std::string& title, const Predict& predict, bool hasHardEdges) const
{
    const Classify atPositions = [&](const Matrix& positions) { return predict(positions, {}).probabilities(); };
    StagePicture picture = stage();
    picture.pane.title = fmt::format("{} · test accuracy {}", title, decimalText(testAccuracy(predict)));
    picture.pane.map = std::make_shared<const DecisionMap>(hasHardEdges ? exactMap(atPositions, m_region, hardEdgedSide)
                                                                        : computeMap(atPositions, m_region, lessonMap));
    return picture;
}

StagePicture Material::stageOf(const std::string& title, const Predict& predict, const LabelledRows& shown) const
{
    StagePicture picture = stageOf(title, predict);
    picture.pane.snapshot = snapshotOf(Context(shown));
    return picture;
}

StagePicture Material::stageOfContext(const std::string& title, const Context& context) const
{
    return stageOf(title, predictionOf(m_mini.prepare(context)), context);
}

StagePicture Material::stageOfStep(int step)
{
    const SnapshotPtr snapshot = distilledTo(step)->at(step);
    StagePicture picture = stageOfContext(fmt::format("Step {}", step), snapshot->context);
    picture.pane.snapshot = snapshot;
    picture.history = m_history;
    return picture;
}

StagePicture stageOfRows(const Encoding& encoding, const LabelledRows& training, const LabelledRows& test)
{
    RunInfo info;
    info.data = std::make_shared<const Dataset>(Dataset{{}, {}, encoding, {}});
    info.overview = std::make_shared<const Overview>(Overview{training, test, {}, {}});
    return {std::make_shared<const RunInfo>(std::move(info)),
            regionAround(
                Plane::ofColumns(0, test.columns() - 1, test.columns()).project(training.size() > 0 ? training : test)),
            {.snapshot = snapshotOf(Context(training.head(0)))}};
}

} // namespace icd
