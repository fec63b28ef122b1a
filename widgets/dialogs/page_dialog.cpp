#include "widgets/dialogs/page_dialog.h"

#include "widgets/style/controls.h"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QLabel>
#include <QPushButton>

namespace icd {

PageDialog::PageDialog(const Lesson& lesson, const RunInfo& open, QWidget* parent)
    : QDialog(parent), m_leavesOut(described(new QCheckBox("&Leave out the real rows"), "Leave out the real rows",
                                             "The page then shows only the points and what they predict."))
{
    setWindowTitle("Export a web page");
    auto* buttons = new QDialogButtonBox;
    QPushButton* accept = pushButton("Export…", "Choose where the page goes.");
    buttons->addButton(accept, QDialogButtonBox::AcceptRole);
    buttons->addButton(pushButton("Cancel", "Export nothing."), QDialogButtonBox::RejectRole);
    accept->setDefault(true);
    QLabel* contents = described(plainLabel(), "Real rows", "What the page gives away.");
    contents->setAlignment(Qt::AlignTop);

    auto* column = new QVBoxLayout(this);
    column->addWidget(plainLabel("One file that replays “" + qs(lesson.title).left(80) + "” in any browser, offline."));
    column->addWidget(m_leavesOut);
    column->addWidget(contents, 1);
    column->addWidget(buttons);
    const QString with = qs(realRowsSentence(lesson, open, PageRows::Included));
    const QString without = qs(realRowsSentence(lesson, open, PageRows::LeftOut));
    connect(m_leavesOut, &QCheckBox::toggled, contents,
            [=](bool leavesOut) { contents->setText(leavesOut ? without : with); });
    contents->setText(with);
    m_leavesOut->setChecked(usualRowsOf(lesson, open) == PageRows::LeftOut);
    resize(30 * fontMetrics().height(), 13 * fontMetrics().height());
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

PageRows PageDialog::rows() const
{
    return m_leavesOut->isChecked() ? PageRows::LeftOut : PageRows::Included;
}

} // namespace icd
