#include "widgets/panels/point_panel.h"

#include <QHeaderView>

namespace icd {
namespace {

/// Empty where labels are not learned.
QString learnedLabelText(const LabelledRows& context, int point, const std::vector<std::string>& classes)
{
    if (context.tuning.labelShifts.size() == 0)
        return {};
    Eigen::RowVectorXf votes = context.tuning.labelShifts.row(point);
    votes[context.labels[point]] += 1;
    std::vector<int> order = LabelledRows::firstRows(context.classes);
    std::ranges::stable_sort(order, std::greater(), [&](int label) { return votes[label]; });
    const auto vote = [&](int label) {
        return QString::number(votes[label], 'f', 2) + " for " + qs(printable(classes[label], 20));
    };
    return "Votes " + vote(order[0]) + ", " + vote(order[1]);
}

} // namespace

PointPanel::PointPanel(RunController& controller)
    : m_controller(controller), m_title(headingLabel({})), m_loss(plainLabel()),
      m_learnedLabel(described(plainLabel(), "Learned label",
                               "How strongly the point votes for its two leading classes. A plain row gives its own "
                               "class 1, and the others 0.")),
      m_table(tableView(&m_values, "Selected point",
                        "The point's values, and those of the three nearest training rows, numbered as in the table. "
                        "Distances are in standard deviations.")),
      m_pin(pushButton("Pin", "Keep this point where it is while the others learn (P)."))
{
    QPushButton* relabel = pushButton("Relabel", "Give this point the next class (L).");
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
    column->addStretch();
    m_loss->setObjectName("Loss without the point");
    m_table->horizontalHeader()->setMinimumSectionSize(10);
    m_table->horizontalHeader()->setDefaultSectionSize(fontMetrics().horizontalAdvance("row 8888 ") + 6);
    m_table->horizontalHeader()->setResizeContentsPrecision(50); // Rows that are measured, at every refresh.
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
    m_title->setText(qs(concat("Point ", point + 1, ", of class ",
                               printable(dataset->encoding.classes[snapshot->context.labels[point]], 20))));
    m_loss->setText(QString("Validation loss %1; without it %2")
                        .arg(isReported ? scoreText(frame.point->loss) : "…",
                             isReported ? scoreText(frame.point->lossWithout) : "…"));
    m_learnedLabel->setText(learnedLabelText(snapshot->context, point, dataset->encoding.classes));
    m_learnedLabel->setVisible(!m_learnedLabel->text().isEmpty());
    m_pin->setText(snapshot->pinned[point] ? "Unpin" : "Pin");

    QStringList headings{"", "point"};
    for (const Neighbour& neighbour : nearest)
        headings << QString("row %1").arg(dataset->split.training[neighbour.row] + 1);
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
        return {qs(row == 1 ? encoding.classes[snapshot->context.labels[point]]
                            : encoding.features[row - 2].briefText(snapshot->context.features(point, row - 2)))};
    });
    const int nameWidth = static_cast<QAbstractItemView*>(m_table)->sizeHintForColumn(0);
    m_table->setColumnWidth(0, std::min(nameWidth, m_table->width() / 2));
}

} // namespace icd
