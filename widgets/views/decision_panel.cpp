#include "widgets/views/decision_panel.h"

#include "core/serving/export/decision_text.h"
#include "widgets/style/marks.h"

#include <QHeaderView>

namespace icd {
namespace {

constexpr int thresholdNotches = 200;

} // namespace

DecisionPanel::DecisionPanel(RunController& controller)
    : m_controller(controller),
      m_hasThreshold(described(new QCheckBox("Threshold for"), "Threshold for",
                               "Predict one class wherever its probability reaches a threshold.")),
      m_class(described(comboBox(), "Threshold's class", "The class that has the threshold.")),
      m_slider(described(new QSlider(Qt::Horizontal), "Threshold", "Lower it to find more rows of that class.")),
      m_rule(described(plainLabel({}, true), "Rule", "It goes into the export and the saved run.")),
      m_table(
          new TableView(&m_costs, "Costs",
                        "What it costs when a row of each true class (rows) gets each wrong class (columns). With no "
                        "threshold, the class of least expected cost is predicted.")),
      m_reset(pushButton("Likeliest class", "Drop the threshold and the costs.")),
      m_outcome(described(
          headingLabel({}), "Total cost",
          "Of the mistakes in the table above. A threshold that you tune by it will do a little worse on new rows.")),
      m_check(pushButton("Check on test rows",
                         "Once you have chosen: what the mistakes cost on rows that played no part in that.")),
      m_checked(keyLabel())
{
    m_slider->setRange(1, thresholdNotches - 1);
    m_hasThreshold->setFocusPolicy(Qt::TabFocus);
    m_checked->setObjectName("Cost on test rows");
    m_check->setEnabled(false);
    m_outcome->setWordWrap(false);
    m_outcome->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_table->setFrameShape(QFrame::NoFrame);
    m_table->setSelectionMode(QAbstractItemView::NoSelection);
    m_table->setEditTriggers(QAbstractItemView::AllEditTriggers);
    m_table->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_table->horizontalHeader()->setMinimumSectionSize(fontMetrics().horizontalAdvance("8888"));
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(0, 0, 0, 0);
    grid->addWidget(headingLabel("Cost of each mistake"), 0, 0, 1, 2);
    grid->addWidget(m_reset, 0, 2, Qt::AlignRight);
    grid->addWidget(m_table, 1, 0, 1, 3);
    grid->addWidget(m_hasThreshold, 2, 0);
    grid->addWidget(m_class, 2, 1);
    grid->addWidget(m_slider, 2, 2);
    grid->addWidget(m_rule, 3, 0, 1, 3);
    grid->addWidget(m_outcome, 4, 0, 1, 3);
    auto* checking = new QHBoxLayout;
    checking->addWidget(m_check);
    checking->addWidget(m_checked, 1);
    grid->addLayout(checking, 5, 0, 1, 3);
    grid->setRowStretch(1, 1);
    grid->setColumnStretch(2, 1);

    const auto takeThreshold = [this](bool isOn) {
        m_decision.thresholdClass = isOn ? m_class->currentIndex() : -1;
        m_decision.threshold = isOn ? static_cast<double>(m_slider->value()) / thresholdNotches : Decision().threshold;
        send();
    };
    connect(m_hasThreshold, &QCheckBox::clicked, this, takeThreshold);
    connect(m_class, &QComboBox::activated, this, [takeThreshold] { takeThreshold(true); });
    connect(m_slider, &QSlider::valueChanged, this, [takeThreshold] { takeThreshold(true); });
    connect(m_reset, &QPushButton::clicked, this, [this] {
        m_table->reset();
        m_decision = {};
        send();
    });
    connect(m_check, &QPushButton::clicked, this, &DecisionPanel::checkOnTestRows);
    connect(&controller, &RunController::runChanged, this, &DecisionPanel::adoptRun);
    connect(&controller, &RunController::frameChanged, this, &DecisionPanel::showOutcome);
}

void DecisionPanel::adoptRun()
{
    const Frame& frame = m_controller.frame();
    if (!frame.info)
        return;
    m_decision = frame.decision;
    if (std::exchange(m_dataset, frame.info->data) != frame.info->data) {
        m_table->reset();
        m_class->clear();
        for (int label = 0; label < m_dataset->training.labels.classCount(); ++label)
            m_class->addItem(classIcon(label), qs(printable(m_dataset->encoding.classes()[label])));
        const std::vector<int> sizes = m_dataset->table->classSizes();
        m_class->setCurrentIndex(static_cast<int>(std::ranges::min_element(sizes) - sizes.begin()));
    }
    showDecision();
}

void DecisionPanel::send()
{
    if (!m_dataset)
        return;
    m_controller.session().sendLatest(
        "decision", [data = m_dataset, decision = m_decision](Workbench& bench) { bench.decide(data, decision); });
    showDecision();
}

void DecisionPanel::showDecision()
{
    const std::vector<std::string>& classes = m_dataset->encoding.classes();
    const QSignalBlocker blocker(m_slider);
    m_hasThreshold->setChecked(m_decision.thresholdClass >= 0);
    if (m_decision.thresholdClass >= 0)
        m_class->setCurrentIndex(m_decision.thresholdClass);
    m_slider->setValue(qRound(m_decision.threshold * thresholdNotches));
    m_reset->setEnabled(!m_decision.isPlain());
    m_rule->setText(qs("Predicts " + ruleText(m_decision, classes) + "."));

    QStringList headings{"real"};
    for (const std::string& name : classes)
        headings << "as " + qs(printable(name));
    const auto count = static_cast<int>(classes.size());
    m_costs.setContents(
        headings, count,
        [this, data = m_dataset, costs = m_decision.costsAmong(count)](int actual, int column) -> TextTableModel::Cell {
            if (column == 0)
                return {qs(data->encoding.classes()[actual]), {}, classIcon(actual)};
            if (column == actual + 1)
                return {"–", 0};
            const float cost = costs(actual, column - 1);
            return {.text = qs(numberText(cost, 7)),
                    .sortKey = cost,
                    .background = withOpacity(Look::current().faint, 0.1F),
                    .edit = [this, actual, column](const QString& text) { return setCost(actual, column - 1, text); }};
        });
}

QString DecisionPanel::costText(const AnsweredRows& rows, const char* kind) const
{
    const Decision& decision = m_priced.second;
    const Matrix& probabilities = rows.answers.probabilities();
    const auto costOf = [&](const Decision& rule) {
        return numberText(
            decision.totalCost(confusion(rule.classesFor(probabilities), rows.labels.classes(), probabilities.cols())),
            9);
    };
    return qs(fmt::format("Total cost {} on {}{}", costOf(decision), counted(rows.size(), kind),
                          decision.isPlain() ? "" : fmt::format(", where the likeliest class costs {}", costOf({}))));
}

void DecisionPanel::showOutcome()
{
    const std::pair now(m_controller.frame().findings, m_controller.frame().decision);
    if (std::exchange(m_priced, now) == now)
        return;
    const bool isPriced = now.first && !now.first->data->training.isRegression();
    m_outcome->setText(isPriced ? costText(now.first->tuning, "held-out row") : "");
    m_check->setEnabled(isPriced);
    m_checked->clear();
}

void DecisionPanel::checkOnTestRows()
{
    m_checked->setText(costText(m_priced.first->test, "test row"));
}

bool DecisionPanel::setCost(int actual, int predicted, const QString& text)
{
    const int classes = m_dataset->training.labels.classCount();
    bool isNumber = false;
    Decision changed = m_decision;
    changed.costs = m_decision.costsAmong(classes);
    changed.costs(actual, predicted) = text.toFloat(&isNumber);
    if (!isNumber || !changed.fits(classes))
        return false;
    m_decision = std::move(changed);
    send();
    return true;
}

} // namespace icd
