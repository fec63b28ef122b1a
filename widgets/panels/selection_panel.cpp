#include "widgets/panels/selection_panel.h"

#include "core/findings/finding_table.h"
#include "widgets/style/controls.h"
#include <QHeaderView>

namespace icd {

SelectionPanel::SelectionPanel(RunController& controller)
    : RunView(controller), m_title(headingLabel({})), m_key(plainLabel({}, true))
{
    m_title->setObjectName("Selection");
    auto* table = new TableView(&m_scores, "Selection's scores", "The selected rows, beside all of them.");
    table->setSelectionMode(QAbstractItemView::NoSelection);
    table->setFrameShape(QFrame::NoFrame);
    table->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    table->setFixedHeight(8 * table->verticalHeader()->defaultSectionSize() + 10);
    QPushButton* point =
        pushButton("Make a point of them", "Add a point that is typical of these rows, and see what that changes.");
    QPushButton* clear = pushButton("Select none", "Go back to all rows (Esc).");
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(point);
    buttons->addWidget(clear);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->addLayout(buttons);
    column->addWidget(m_title);
    column->addWidget(table);
    column->addWidget(m_key);
    column->addStretch();
    connect(point, &QPushButton::clicked, &controller, &RunController::addPointForSelection);
    connect(clear, &QPushButton::clicked, this, [&controller] { controller.selectRows({}); });
}

void SelectionPanel::follow()
{
    const Selection& selection = controller().view().selection;
    const std::shared_ptr<const Focus> focus = frame().focus;
    if (!hasChanged({focus, selection}) || !selection)
        return;
    const QString& name = controller().selectionName();
    m_title->setText(name.isEmpty() ? qs(counted(std::ssize(*selection), "selected row")) : name.left(120));
    if (!focus || focus->selection != selection) {
        m_key->setText(frame().findings ? "" : "They are scored when the run rests.");
        m_scores.setContents({}, 0, {});
        return;
    }
    // A slices' table on its side, without the name and the share.
    const FindingTable table =
        tableOfSlices(focus->findings, std::make_shared<const std::vector<Slice>>(
                                           std::vector<Slice>{{{}, {}, focus->score}, {{}, {}, focus->scoreOfAll}}));
    m_scores.setContents({"", "selected", "all"}, static_cast<int>(table.headings.size()) - 2,
                         [table](int row, int column) -> TextTableModel::Cell {
                             const int field = row == 0 ? 1 : row + 2;
                             return column == 0 ? TextTableModel::Cell{qs(table.headings[field])}
                                                : TextTableModel::Cell{qs(table.cellAt(column - 1, field).text), 0};
                         });
    m_key->setText(qs(keyToSlices(*focus->findings)));
}

} // namespace icd
