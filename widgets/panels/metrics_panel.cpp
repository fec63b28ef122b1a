#include "widgets/panels/metrics_panel.h"

#include "widgets/style/controls.h"

#include <QEvent>

namespace icd {
namespace {

struct MetricRow {
    const char* name;
    const char* meaning;
    const char* key;
    bool isAmount = false;
};

constexpr std::array<MetricRow, 7> metrics{{
    {"AUC", "How well each class is ranked above the rest, on average. 0.5 is chance, and 1 is perfect.", "auc"},
    {"F1", "The balance of precision and recall, weighted by class size.", "f1"},
    {"Accuracy", "The share of test rows that get the right class.", "accuracy"},
    {"R²", "The share of the label's variance that is explained. 0 is as good as the mean, and 1 is perfect.", "r2"},
    {"RMSE", "The root of the mean squared error, in the label's units.", "rmse", true},
    {"MAE", "The mean size of an error, in the label's units.", "mae", true},
    {"Coverage", "The share of test rows within their 90% intervals. It should be near 0.9.", "coverage"},
}};

} // namespace

MetricsPanel::MetricsPanel(RunController& controller) : m_basis(plainLabel({}, true))
{
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(0, 0, 0, 0);
    grid->setHorizontalSpacing(8);
    const auto place = [&](QLabel* label, int row, int column) {
        label->setWordWrap(false);
        label->setAlignment((column == 0 ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter);
        grid->addWidget(label, row, column);
        return label;
    };
    place(headingLabel("Distilled"), 0, 1);
    place(plainLabel("95%", true), 0, 2);
    place(plainLabel("Random", true), 0, 3);
    for (int row = 0; row < std::ssize(metrics); ++row) {
        const QString name = metrics.at(row).name;
        m_names.at(row) = place(plainLabel(name), row + 1, 0);
        m_distilled.at(row) =
            place(described(plainLabel("–"), "Distilled " + name, metrics.at(row).meaning), row + 1, 1);
        m_random.at(row) = place(described(plainLabel("–", true), "Random " + name,
                                           "The same score, with equally many random training rows as the context."),
                                 row + 1, 3);
        m_intervals.at(row) = place(
            described(plainLabel({}, true), "Interval of " + name,
                      "Where the score on many more such rows is likely to lie. It is worked out when the run rests."),
            row + 1, 2);
        m_intervals.at(row)->setMinimumWidth(fontMetrics().horizontalAdvance("0.88–0.88"));
    }
    grid->addWidget(m_basis, metrics.size() + 1, 0, 1, 4);
    follow({});
    enlargeScores();
    connect(&controller, &RunController::frameChanged, this, [this, &controller] { follow(controller.frame()); });
}

void MetricsPanel::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::FontChange)
        enlargeScores();
}

void MetricsPanel::follow(const Frame& frame)
{
    static const Evaluation pending;
    const Evaluation& evaluation = frame.main.evaluation ? *frame.main.evaluation : pending;
    const Task task = frame.info ? frame.info->data->training.task() : Task::Classification;
    const int decimals = evaluation.rows < 100 ? 2 : 3; // One row more or less would change the third.
    for (std::size_t row = 0; row < metrics.size(); ++row) {
        const auto textOf = [&](const Scores& scores, int digits) {
            const double value = scores.named(metrics[row].key);
            return metrics[row].isAmount ? amountText(value) : scoreText(value, digits);
        };
        const bool isShown = std::ranges::count(metricsOf(task), std::string_view(metrics[row].key), &Metric::key) > 0;
        for (QLabel* label : {m_names[row], m_distilled[row], m_random[row], m_intervals[row]})
            label->setVisible(isShown);
        m_distilled[row]->setText(textOf(evaluation.scores, decimals));
        m_random[row]->setText(textOf(evaluation.randomScores, decimals));
        m_intervals[row]->setText(evaluation.intervals ? textOf(evaluation.intervals->low, 2) + "–" +
                                                             textOf(evaluation.intervals->high, 2)
                                                       : "");
    }
    if (frame.main.evaluation) {
        const int all = frame.info->data->test.size();
        m_basis->setText(qs(fmt::format(
            "{}, on {}{}{}", counted(frame.main.snapshot->context.size(), "point"),
            evaluation.rows < all ? fmt::format("{} of ", evaluation.rows) : "", counted(all, "test row"),
            frame.main.snapshot->twin && !frame.info->data->ownTest ? ", before they learnt those too" : "")));
    }
}

void MetricsPanel::enlargeScores()
{
    QFont large = font();
    large.setPointSizeF(1.7 * large.pointSizeF());
    large.setBold(true);
    for (std::size_t row = 0; row < metrics.size(); ++row) {
        if (!metrics[row].isAmount) // Those may be long.
            m_distilled[row]->setFont(large);
    }
}

} // namespace icd
