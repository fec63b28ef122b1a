#include "core/desktop/lessons/lesson.h"
#include "core/desktop/lessons/models/classical_distiller.h"
#include "core/desktop/lessons/models/inspection.h"
#include "core/desktop/lessons/models/toy_language.h"
#include "tests/support/testing.h"
#include <QRectF>

namespace icd::test {
namespace {

Material materialOf(const Table& table)
{
    RunInfo info;
    info.data =
        std::make_shared<const Dataset>(makeDataset(std::make_shared<const Table>(table), 0, kernel().model.info()));
    return Material(info);
}

/// Two columns that each take `values` values, and the classes in turn.
Table gridTable(int rows, int classes, int values, const std::string& prefix = {})
{
    std::string text = "a,b,class\n";
    for (int row = 0; row < rows; ++row)
        text += fmt::format("{}{},{}{},k{}\n", prefix, row * 7 % values, prefix, row / 3 % values, row % classes);
    return tableOf(text);
}

Choices usualChoices(const Exhibit& exhibit)
{
    Choices choices;
    std::ranges::transform(exhibit.dials, std::back_inserter(choices.options), &Dial::first);
    return choices;
}

Slide lastSlideOf(const std::string& name, Material& material)
{
    const Exhibit& exhibit = *std::ranges::find(everyExhibit(), name, &Exhibit::name);
    const Choices choices = usualChoices(exhibit);
    const Reel reel = exhibit.start(material, choices);
    for (int index = 0; index + 1 < reel.slides; ++index)
        reel.slide(index);
    return reel.slide(reel.slides - 1);
}

/// Those in diagrams are level or upright.
bool anArrowCrossesAWord(const Sketch& diagram)
{
    return std::ranges::any_of(diagram.lines, [&](const Sketch::Line& line) {
        const QRectF swept =
            QRectF(QPointF(line.from.x(), line.from.y()), QPointF(line.to.x(), line.to.y())).normalized();
        return line.isArrow && std::ranges::any_of(diagram.boxes, [&](const Sketch::Box& box) {
                   const QRectF place(box.place.left, box.place.bottom, box.place.width(), box.place.height());
                   return !box.text.empty() && place.intersects(swept.adjusted(-1e-3, -1e-3, 1e-3, 1e-3));
               });
    });
}

} // namespace

class LessonsTest : public QObject {
    Q_OBJECT

private slots:
    void everyExhibitStartsOnAwkwardData()
    {
        for (const Table& table : {gridTable(12, 2, 5), gridTable(90, 3, 4, "c"), gridTable(130, 13, 50)}) {
            Material material = materialOf(table);
            QCOMPARE(material.note().empty(), table.classes().size() <= 10);
            QCOMPARE(material.training().labels.strataCount(), std::min<int>(10, std::ssize(table.classes())));
            for (const Exhibit& exhibit : everyExhibit()) {
                const Choices choices = usualChoices(exhibit);
                const Reel reel = exhibit.start(material, choices);
                for (int index = 0; index < std::min(3, reel.slides); ++index) {
                    const Slide slide = reel.slide(index);
                    QVERIFY2(!slide.finding.empty() && slide.finding.find("nan") == std::string::npos,
                             (exhibit.name + slide.finding).c_str());
                    for (const StagePicture& stage : slide.stages)
                        QCOMPARE(stage.pane.snapshot->context.columns(),
                                 std::ssize(stage.info->data->encoding.features));
                    QVERIFY2(!slide.diagram || !anArrowCrossesAWord(*slide.diagram), exhibit.name.c_str());
                }
            }
        }
    }

    void theTreeAndTheSweepNameOneThreshold()
    {
        std::string text = "a,b,class\n";
        for (int row = 0; row < 400; ++row)
            text += fmt::format("{},{},{}\n", row % 7, 1000 + row % 20 * 10, row % 20 < 5 ? "low" : "high");
        Material material = materialOf(tableOf(text));
        const Slide sweep = lastSlideOf("sweep", material);
        VERIFY_MENTIONS(sweep.finding, "b ≤ 1045");
        VERIFY_MENTIONS(lastSlideOf("tree", material).finding, "b ≤ 1045");
        const Chart& chart = sweep.charts.at(1);
        QCOMPARE(qRound(chart.units[0].decode(static_cast<float>(chart.series.back().x[0]))), 1045);
    }

    void onlyTheClassicalMethodsMemoryGrows()
    {
        Material material = materialOf(*example("moons"));
        const Chart memory = lastSlideOf("step-costs", material).charts.at(1);
        QCOMPARE_GT(memory.series[0].y.back(), 10 * memory.series[0].y.front());
        QCOMPARE(memory.series[1].y.back(), memory.series[1].y.front());
        QCOMPARE_GT(memory.series[1].y.back(), 0.1);
    }

    void theLessonOnOverfittingShowsWhatItSays()
    {
        Material material(*builtInLessons().back()->cards[0].source);
        const Chart losses = lastSlideOf("taught", material).charts.at(0);
        const std::vector<double>& fromLabels = losses.series[0].y;
        QCOMPARE_GT(fromLabels.back(), 1.3 * std::ranges::min(fromLabels));
        QCOMPARE_LT(losses.series[1].y.back(), 0.8 * fromLabels.back());
    }

    void theOptimiserCanBeBeaten()
    {
        Material material = materialOf(makeExample("double-moons"));
        QCOMPARE_LT(material.accuracyOf(optimisersAnswer(material, {})), material.accuracyOf(material.distilled()));
    }

    void figureOneShowsEachPanelWhenItIsReadyAndNoAccuracyAxisPassesOne()
    {
        Material material = materialOf(makeExample("moons", {.rows = 300}));
        const Card& figure = builtInLessons().at(5)->cards.at(2);
        const Reel reel = figure.exhibit->start(material, figure.choices);
        const Slide first = reel.slide(0);
        QVERIFY(first.stages.size() == 4 && first.stages[0].pane.map && !first.stages[1].pane.map &&
                figure.firstSlide >= reel.slides - 1);
        const Card& learning = builtInLessons().at(5)->cards.at(1);
        QCOMPARE_LT(learning.exhibit->start(material, learning.choices).slide(0).charts[0].range(1).second, 1.05);
    }

    void everyGoalCanBeReached()
    {
        int goals = 0;
        for (const LessonPtr& lesson : builtInLessons()) {
            for (const Card& card : lesson->cards) {
                if (!card.choices.goal)
                    continue;
                Material material(*card.source);
                QCOMPARE_GE(material.accuracyOf(material.distilled(card.choices.mostPoints)), *card.choices.goal);
                ++goals;
            }
        }
        QCOMPARE_GT(goals, 0);
    }

    void aRareClassIsKeptInTheSample()
    {
        std::string text = "a,b,class\n1,1,rare\n2,2,rare\n3,3,rare\n";
        for (int row = 0; row < 40'000; ++row)
            text += fmt::format("{},{},common\n", row % 101, row % 103);
        const Material material = materialOf(tableOf(text));
        QCOMPARE_LE(material.training().size(), 3001);
        QCOMPARE(std::ranges::count(material.training().labels.strata(), 1), 1);
    }

    void attentionIsSharedOutAndBlindToOtherQueries()
    {
        Material material = materialOf(*example("blobs"));
        const Context context = material.distilledTo(0)->at(0)->context;
        const Matrix queries = material.test().features.topRows(2);
        const AttentionWeights both = attentionIn(mini().model, context, queries);
        const AttentionWeights one = attentionIn(mini().model, context, queries.topRows(1));
        QVERIFY(both.size() == 4 && both[3].size() == 4 && both[3][3].rows() == 18 && both[3][3].cols() == 16);
        QVERIFY(both[3][3].rowwise().sum().isOnes(1e-5F));
        QCOMPARE_LT(largestDifference(both[3][3].topRows(17), one[3][3]), 1e-5F);
        QCOMPARE_GT(largestDifference(both[3][3].row(16), both[3][3].row(17)), 0.01F);
    }

    void onlyPositionsMakeTheOrderOfRowsMatter()
    {
        Material material = materialOf(*example("moons"));
        const Context context = material.distilledTo(0)->at(0)->context;
        std::vector<int> order = indices(context.size());
        std::ranges::reverse(order);
        const auto change = [&](const auto& predictionFor) {
            return largestDifference(predictionFor(context)(material.test().features, {}).outputs(),
                                     predictionFor(context.select(order))(material.test().features, {}).outputs());
        };
        QCOMPARE_LT(change([](const Context& rows) { return predictionOf(mini().model.prepare(rows)); }), 1e-5F);
        QCOMPARE_GT(change([](const Context& rows) { return withRowPositions(mini().model, rows); }), 0.05F);
    }

    void attentionAloneCannotTellWhoGave()
    {
        for (const WordMixer mixer :
             {WordMixer::Attention, WordMixer::AttentionWithPositions, WordMixer::Convolution}) {
            ToyLanguageModel model(mixer, 0);
            model.train(200);
            const Eigen::RowVectorXf jackGave = model.read(ToyLanguageModel::opening(0, 1)).next;
            const Eigen::RowVectorXf jillGave = model.read(ToyLanguageModel::opening(1, 0)).next;
            if (mixer == WordMixer::Attention) {
                QCOMPARE_LT(largestDifference(jackGave, jillGave), 1e-5F);
                QVERIFY(model.lastWordLoss() > std::numbers::ln2 - 1e-5 && model.lastWordLoss() < 0.8);
            } else {
                QVERIFY(jackGave[0] > 0.9F && jillGave[1] > 0.9F);
            }
        }
    }

    void classicalDistillationLearnsThroughItsInnerLoop()
    {
        Material material = materialOf(*example("circles"));
        const Context start = material.distilledTo(0)->at(0)->context;
        ClassicalDistiller distiller(material.training(), start, {.innerSteps = 5});
        const double before = material.testAccuracy(distiller.student(5));
        for (int step = 0; step < 100; ++step)
            distiller.step();
        QCOMPARE_GT(material.testAccuracy(distiller.student(5)), std::max(0.9, before + 0.1));
        QCOMPARE_LT(material.testAccuracy(distiller.student(0)), 0.75); // The points teach it; its start is unchanged.
        QVERIFY(distiller.points().labels == start.labels &&
                largestDifference(distiller.points().features, start.features) > 0.1F);
    }
};

const bool isLessonsTestRegistered = registerTest<LessonsTest>();

} // namespace icd::test

#include "lessons_test.moc"
