#include "widgets/panels/point_panel.h"

#include "core/nn/architectures/vote/vote.h"

#include <QHeaderView>
#include <QScrollBar>

namespace icd {
namespace {

/// Empty where labels are not learned.
QString learnedLabelText(const Context& context, int point, const std::vector<std::string>& classes)
{
    if (context.parameters.labelShifts.size() == 0 || context.isRegression())
        return {};
    if (context.parameters.areForVote()) {
        const Eigen::RowVectorXf logits =
            plainVotes(context.labels).row(point) + context.parameters.labelShifts.row(point).head(std::ssize(classes));
        const std::vector<int> order = largestOf({logits.begin(), logits.end()}, 2);
        return qs(fmt::format("Votes for {}, by {} over {}", printable(classes[order[0]], 20),
                              decimalText(logits[order[0]] - logits[order[1]], 2), printable(classes[order[1]], 20)));
    }
    Eigen::RowVectorXf votes = context.parameters.labelShifts.row(point);
    votes[context.labels.stratum(point)] += 1;
    const std::vector<int> order = largestOf({votes.begin(), votes.end()}, 2);
    const auto vote = [&](int label) {
        return fmt::format("{} real rows of {}", decimalText(votes[label], 2), printable(classes[label], 20));
    };
    return qs(fmt::format("Counts as {}{}", vote(order[0]), votes[order[1]] >= 0.005F ? " and " + vote(order[1]) : ""));
}

} // namespace

PointPanel::PointPanel(RunController& controller)
    : m_controller(controller), m_title(headingLabel({})), m_loss(plainLabel()),
      m_learnedLabel(described(plainLabel(), "Learned label",
                               "A point learns how much it counts for each class. A real row counts once for its own, "
                               "and not at all for the others.")),
      m_table(tableView(&m_values, "Selected point",
                        "The point's values, and those of the three nearest training rows, numbered as in the table. "
                        "Distances are in standard deviations.")),
      m_pin(pushButton("Pin", "Keep this point where it is while the others learn (P)."))
{
    QPushButton* relabel = pushButton("Relabel", "Give this point the next class or band (L).");
    QPushButton* remove = pushButton("Delete", "Remove this point from the context (Del).");
    auto* buttons = new QHBoxLayout;
    for (QPushButton* button : {m_pin, relabel, remove}) {
        button->setMinimumWidth(40);
        buttons->addWidget(button);
    }
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 4, 0, 0);
    column->addWidget(m_title);
    column->addWidget(m_loss);
    column->addWidget(m_learnedLabel);
    column->addWidget(m_table, 1);
    column->addLayout(buttons);
    m_loss->setObjectName("Loss without the point");
    m_table->horizontalHeader()->setMinimumSectionSize(10);
    m_table->horizontalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    m_table->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 4);
    m_table->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_table->setMinimumHeight(90);
    hide();

    connect(m_pin, &QPushButton::clicked, &controller, &RunController::togglePin);
    connect(relabel, &QPushButton::clicked, this, [this] { m_controller.relabelSelected(); });
    connect(remove, &QPushButton::clicked, &controller, &RunController::removeSelected);
    connect(&controller, &RunController::detailsChanged, this, &PointPanel::follow);
}

void PointPanel::follow()
{
    const SnapshotPtr snapshot = m_controller.snapshot();
    const int point = m_controller.view().selected;
    const bool isSelected = snapshot && point >= 0 && point < snapshot->context.size();
    setVisible(isSelected);
    if (!isSelected)
        return;
    const Frame& frame = m_controller.frame();
    const std::shared_ptr<const Dataset> dataset = frame.info->data;
    const bool isReported = frame.point && frame.point->point == point;
    const std::vector<Neighbour> nearest = isReported ? frame.point->nearest : std::vector<Neighbour>();
    m_title->setText(
        qs(fmt::format("Point {}{}{}", point + 1, dataset->encoding.isRegression() ? ", at " : ", of class ",
                       printable(labelText(dataset->encoding, snapshot->context, point), 20))));
    m_loss->setText(QString("Validation loss %1; without it %2")
                        .arg(isReported ? scoreText(frame.point->loss) : "…",
                             isReported ? scoreText(frame.point->lossWithout) : "…"));
    m_learnedLabel->setText(learnedLabelText(snapshot->context, point, dataset->encoding.strata));
    m_learnedLabel->setVisible(!m_learnedLabel->text().isEmpty());
    m_pin->setText(snapshot->pinned[point] ? "Unpin" : "Pin");

    QStringList headings{"", "point"};
    for (const Neighbour& neighbour : nearest)
        headings << QString("#%1").arg(dataset->split.training[neighbour.row] + 1);
    m_values.setContents(headings, 2 + snapshot->context.columns(), [=](int row, int column) -> TextTableModel::Cell {
        const Encoding& encoding = dataset->encoding;
        if (row == 0)
            return {column == 0   ? "distance"
                    : column == 1 ? ""
                                  : QString::number(nearest[column - 2].distance, 'f', 2)};
        const int source = row == 1 ? encoding.labelColumn : encoding.features[row - 2].column;
        if (column == 0)
            return {qs(encoding.columns[source])};
        if (column > 1)
            return {qs(dataset->table->columns[source].cell(dataset->split.training[nearest[column - 2].row]))};
        return {qs(row == 1 ? labelText(encoding, snapshot->context, point)
                            : encoding.features[row - 2].briefText(snapshot->context.features(point, row - 2)))};
    });
    fitColumns();
}

void PointPanel::resizeEvent(QResizeEvent* /*event*/)
{
    fitColumns();
}

void PointPanel::fitColumns()
{
    const int room = width() - m_table->verticalScrollBar()->sizeHint().width() - 4;
    for (int column = 0; column < m_values.columnCount(); ++column)
        m_table->setColumnWidth(column, column == 0 ? room * 6 / 25 : room * 19 / 100);
}

} // namespace icd
