#include "widgets/panels/score_panel.h"

#include "core/findings/finding_table.h"
#include "widgets/style/controls.h"
#include <QEvent>

namespace icd {

namespace {

const Metric& metricNamed(Task task, std::string_view key)
{
    return *std::ranges::find(metricsOf(task), key, [](const Metric& metric) { return std::string_view(metric.key); });
}

QString meaningOf(const Metric& metric)
{
    static const std::map<std::string_view, QString> meanings{
        {"auc", "How well the classes are told apart. 0.5 is chance, and 1 is perfect."},
        {"accuracy", "The share of rows that get the right class."},
        {"balanced_accuracy", "The share of each class that is found, averaged over the classes."},
        {"r2", "The share of the label's variance that is explained. 0 is no better than its mean, and 1 is perfect."},
        {"mae", "The mean size of an error, in the label's units."},
        {"coverage", "The share of rows within their 90% intervals. It should be near 0.9."}};
    return "<qt>" + meanings.at(metric.key) + "</qt>";
}

QString basisOf(const Frame& frame)
{
    if (frame.findingsAreFresh && frame.findings->result.folds > 0)
        return qs(fmt::format("On all {}, each held out in turn", counted(frame.findings->heldOut.size(), "row")));
    const int rows = frame.findingsAreFresh  ? frame.findings->heldOut.size()
                     : frame.main.evaluation ? frame.main.evaluation->rows
                                             : 0;
    return rows > 0 ? qs(fmt::format("On {}", counted(rows, "held-out row"))) : "";
}

} // namespace

ScorePanel::ScorePanel(RunController& controller)
    : m_controller(controller), m_title(headingLabel({})), m_score(plainLabel()), m_name(plainLabel()),
      m_interval(keyLabel()), m_basis(keyLabel())
{
    m_score->setObjectName("Score");
    m_interval->setObjectName("Score's interval");
    m_basis->setObjectName("Score's basis");
    m_score->setWordWrap(false);
    m_name->setAlignment(Qt::AlignBottom);
    auto* beside = new QVBoxLayout;
    beside->setSpacing(0);
    beside->addWidget(m_name);
    beside->addWidget(m_interval);
    auto* headline = new QHBoxLayout;
    headline->setSpacing(10);
    headline->addWidget(m_score);
    headline->addLayout(beside, 1);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(3);
    column->addWidget(m_title);
    column->addLayout(headline);
    const auto addLine = [&](const QString& name, const QString& tip) {
        const Line line{plainLabel(name), described(plainLabel(), name, tip)};
        line.value->setAlignment(Qt::AlignRight);
        line.value->setWordWrap(false);
        auto* row = new QHBoxLayout;
        row->addWidget(line.name, 1);
        row->addWidget(line.value);
        column->addLayout(row);
        return line;
    };
    m_random = addLine("As many random rows",
                       "The same score, with random training rows in place of the points: the mean of several draws.");
    keepRoomOf(m_random.name);
    keepRoomOf(m_random.value);
    m_teacher =
        addLine("The teacher", "The same score for the model that the points learn from, which needs the whole table.");
    m_others = {addLine("Second score", ""), addLine("Third score", "")};
    column->addWidget(m_basis);
    enlargeScore();
    showDetails(false);
    connect(&controller, &RunController::frameChanged, this, &ScorePanel::follow);
}

void ScorePanel::showDetails(bool areShown)
{
    m_showsDetails = areShown;
    for (const Line& line : {m_teacher, m_others[0], m_others[1]}) {
        line.name->setVisible(areShown);
        line.value->setVisible(areShown);
    }
    follow();
}

void ScorePanel::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::FontChange)
        enlargeScore();
}

void ScorePanel::follow()
{
    const Frame& frame = m_controller.frame();
    if (!frame.info)
        return;
    const Encoding& encoding = frame.info->data->encoding;
    const Task task = encoding.task();
    const Result* made = frame.findingsAreFresh ? &frame.findings->result : nullptr;
    const Scores scores = made != nullptr         ? made->distilled
                          : frame.main.evaluation ? frame.main.evaluation->scores
                                                  : Scores::none(task);
    const int rows = made != nullptr ? made->scoredRows : frame.info->data->test.size();
    const auto textOf = [&](const Scores& some, const Metric& metric) {
        return qs(metricText(encoding, some, metric, rows));
    };

    const Snapshot& shown = *frame.main.snapshot;
    const Metric& first = metricNamed(task, encoding.isRegression() ? "r2" : m_showsDetails ? "auc" : "accuracy");
    m_title->setText(qs(counted(shown.context.size(), shown.step == 0 ? "starting point" : "point")));
    m_score->setText(textOf(scores, first));
    m_name->setText(first.title);
    for (QLabel* label : {m_score, m_name})
        label->setToolTip(meaningOf(first));
    m_interval->setText(made == nullptr ? ""
                                        : QString("95%: %1 to %2")
                                              .arg(textOf(made->distilledIntervals.low, first),
                                                   textOf(made->distilledIntervals.high, first)));
    m_basis->setText(basisOf(frame));

    // Those of an earlier step still hold, if they were of as many points on the same rows.
    const Result* earlier =
        frame.findings && frame.findings->result.folds == 0 && frame.findings->points().size() == shown.context.size()
            ? &frame.findings->result
            : made;
    m_random.value->setText(textOf(earlier != nullptr ? earlier->random : Scores::none(task), first));
    for (QLabel* label : {m_random.name, m_random.value}) // At the start, the points are little more than random rows.
        label->setVisible(shown.step > 0);
    m_teacher.value->setText(
        textOf((made != nullptr ? made->teacher : frame.teacherScores).value_or(Scores::none(task)), first));

    using Others = std::array<std::pair<const char*, const char*>, 2>;
    const Others others = encoding.isRegression()
                              ? Others{{{"mae", "Its mean error"}, {"coverage", "Within its 90% intervals"}}}
                              : Others{{{"accuracy", "Its accuracy"}, {"balanced_accuracy", "Its balanced accuracy"}}};
    for (std::size_t line = 0; line < others.size(); ++line) {
        const Metric& metric = metricNamed(task, others.at(line).first);
        m_others.at(line).name->setText(others.at(line).second);
        m_others.at(line).value->setText(textOf(scores, metric));
        m_others.at(line).value->setToolTip(meaningOf(metric));
    }
}

void ScorePanel::enlargeScore()
{
    QFont large = font();
    large.setPointSizeF(2.5 * large.pointSizeF());
    large.setWeight(QFont::Medium);
    m_score->setFont(large);
}

} // namespace icd
