#include "widgets/panels/point_panel.h"

#include "widgets/style/marks.h"
#include "widgets/views/points_table.h"
#include <QHeaderView>
#include <QScrollBar>

namespace icd {
namespace {

/// Empty unless a frozen network's labels are learned.
QString learnedLabelText(const Context& context, int point, const Encoding& encoding)
{
    if (context.parameters.labelShifts.size() == 0 || context.isRegression() || context.parameters.areForVote())
        return {};
    Eigen::RowVectorXf weights = context.parameters.labelShifts.row(point);
    weights[context.labels.stratum(point)] += 1;
    const int label = largestOf({weights.begin(), weights.end()}, 1)[0];
    return qs(fmt::format("It counts {} times as much as a real row of {}.", decimalText(weights[label], 2),
                          classText(encoding, label)));
}

} // namespace

PointPanel::PointPanel(RunController& controller)
    : m_controller(controller), m_title(headingLabel({})), m_group(plainLabel()), m_pictures(new QLabel),
      m_loss(plainLabel({}, true)),
      m_learnedLabel(described(plainLabel({}, true), "Learned label",
                               "A point learns how much it counts for each class. A real row counts once for its own, "
                               "and not at all for the others.")),
      m_table(new TableView(
          &m_values, "Selected point",
          "The point's values, and those of the three nearest training rows. Double-click its own to change them. "
          "Distances are in standard deviations.")),
      m_rows(pushButton("Its rows", "Select the real rows that it stands for.")),
      m_pin(pushButton("Pin", "Keep this point where it is while the others learn (P)."))
{

    QPushButton* remove = pushButton("Delete", "Remove this point from the context (Del).");
    auto* buttons = new QHBoxLayout;
    for (QPushButton* button : {m_rows, m_pin, remove}) {
        button->setMinimumWidth(40);
        buttons->addWidget(button);
    }
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->addLayout(buttons);
    for (QLabel* label : {m_title, m_group, m_loss, m_learnedLabel, m_pictures})
        column->addWidget(label);
    column->addWidget(m_table, 100);
    column->addStretch(1);
    m_group->setObjectName("Point's group");
    m_table->setFrameShape(QFrame::NoFrame);
    m_table->setSelectionMode(QAbstractItemView::NoSelection);
    m_loss->setObjectName("Loss without the point");
    m_table->horizontalHeader()->setMinimumSectionSize(10);
    m_table->horizontalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    m_table->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 4);
    m_table->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);

    connect(m_pin, &QPushButton::clicked, &controller, &RunController::togglePin);
    connect(m_rows, &QPushButton::clicked, this, [this] {
        const std::shared_ptr<const Findings> findings = m_controller.frame().findings;
        if (const int point = m_controller.view().selected;
            findings && point >= 0 && point < std::ssize(findings->groups))
            m_controller.selectRows(findings->groups[point], QString("The group of point %1").arg(point + 1));
    });
    connect(remove, &QPushButton::clicked, &controller, &RunController::removeSelected);
    connect(&controller, &RunController::detailsChanged, this, &PointPanel::follow);
}

void PointPanel::follow()
{
    const SnapshotPtr snapshot = m_controller.snapshot();
    const int point = m_controller.view().selected;
    if (!snapshot || point < 0 || point >= snapshot->context.size())
        return;
    const Frame& frame = m_controller.frame();
    const std::shared_ptr<const Dataset> dataset = frame.info->data;
    const bool isReported = frame.point && frame.point->point == point;
    const std::vector<Neighbour> nearest = isReported ? frame.point->nearest : std::vector<Neighbour>();
    const bool hasGroup = frame.findings && frame.findings->points().size() == snapshot->context.size();
    m_title->setText(
        qs(fmt::format("Point {}: {}", point + 1, labelPhrase(dataset->encoding, snapshot->context, point))));
    m_group->setText(hasGroup ? qs(frame.findings->result.summaries[point].text() + ".") : "");
    m_group->setVisible(hasGroup);
    m_rows->setEnabled(hasGroup);
    m_loss->setText(isReported ? QString("Without it, the loss on validation rows goes from %1 to %2.")
                                     .arg(scoreText(frame.point->loss), scoreText(frame.point->lossWithout))
                               : "Without it, the loss on validation rows goes from … to ….");
    showPictures(point, nearest);
    const Context exported = asExported(snapshot->context.select({point}), dataset->encoding);
    m_learnedLabel->setText(learnedLabelText(snapshot->context, point, dataset->encoding));
    m_learnedLabel->setVisible(!m_learnedLabel->text().isEmpty());
    m_pin->setText(snapshot->pinned[point] ? "Unpin" : "Pin");

    QStringList headings{"", "point"};
    for (const Neighbour& neighbour : nearest)
        headings << QString("#%1").arg(dataset->split.training[neighbour.row] + 1);
    m_values.setContents(
        headings, 2 + snapshot->context.columns(), [=, this](int row, int column) -> TextTableModel::Cell {
            const Encoding& encoding = dataset->encoding;
            if (row == 0 && column < 2)
                return {column == 0 ? "distance" : ""};
            if (row == 0)
                return {QString::number(nearest[column - 2].distance, 'f', 2)};
            const int source = row == 1 ? encoding.labelColumn : encoding.features[row - 2].column;
            if (column == 0)
                return {qs(row == 1 ? encoding.columns[source] : encoding.featureName(row - 2))};
            if (column > 1)
                return {qs(dataset->table->columns[source].cell(dataset->split.training[nearest[column - 2].row]))};
            TextTableModel::Cell cell{qs(row == 1
                                             ? labelText(encoding, exported, 0)
                                             : encoding.features[row - 2].briefText(exported.features(0, row - 2)))};
            cell.background = withOpacity(Look::current().faint, 0.1F);
            if (dataset == m_controller.view().data)
                makeEditable(cell, m_controller, point, row - 2);
            return cell;
        });
    fitColumns();
}

void PointPanel::showPictures(int point, const std::vector<Neighbour>& nearest)
{
    const int width = m_controller.pictureWidth();
    m_pictures->setVisible(width > 0);
    if (width == 0)
        return;
    const RunInfo& info = *m_controller.frame().info;
    const int side = 4 * fontMetrics().height();
    QPixmap all(4 * (side + 6), side);
    all.fill(Qt::transparent);
    QPainter painter(&all);
    for (int place = 0; place <= std::ssize(nearest); ++place) {
        const Eigen::RowVectorXf cells = place == 0 ? m_controller.snapshot()->context.features.row(point)
                                                    : info.data->training.features.row(nearest[place - 1].row);
        painter.drawImage(
            place * (side + 6), 0,
            imageOf(info.overview->pixels.pictureOf(cells, width)).scaled(side, side, Qt::KeepAspectRatio));
    }
    painter.end();
    m_pictures->setPixmap(all);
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
