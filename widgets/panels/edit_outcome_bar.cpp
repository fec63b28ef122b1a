#include "widgets/panels/edit_outcome_bar.h"

#include "widgets/style/controls.h"
#include <QHBoxLayout>

namespace icd {

EditOutcomeBar::EditOutcomeBar(RunController& controller)
    : RunView(controller), m_title(plainLabel("The edit")),
      m_fixed(pushButton("Fixed rows", "Select the real rows that the edit put right.")),
      m_broken(pushButton("Broken rows", "Select the real rows that the edit put wrong."))
{
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 0, 0);
    for (QWidget* part : std::initializer_list<QWidget*>{m_title, m_fixed, m_broken}) {
        keepRoomOf(part);
        part->hide();
        row->addWidget(part);
    }
    const auto select = [this](std::vector<int> EditOutcome::* which, const QString& name) {
        if (const std::shared_ptr<const Weaknesses> found = frame().weaknesses; found && found->ofEdit)
            this->controller().selectRows((*found->ofEdit).*which, name);
    };
    connect(m_fixed, &QPushButton::clicked, this, [select] { select(&EditOutcome::fixed, "Fixed by the edit"); });
    connect(m_broken, &QPushButton::clicked, this, [select] { select(&EditOutcome::broken, "Broken by the edit"); });
}

void EditOutcomeBar::follow()
{
    const bool isShown = frame().findingsAreFresh && frame().weaknesses && frame().weaknesses->ofEdit;
    for (QWidget* part : std::initializer_list<QWidget*>{m_title, m_fixed, m_broken})
        part->setVisible(isShown);
    if (!isShown)
        return;
    const EditOutcome& outcome = frame().weaknesses->ofEdit.value();
    m_fixed->setText(qs("fixed " + counted(std::ssize(outcome.fixed), "row")));
    m_broken->setText(qs("broke " + counted(std::ssize(outcome.broken), "row")));
    m_fixed->setEnabled(!outcome.fixed.empty());
    m_broken->setEnabled(!outcome.broken.empty());
}

} // namespace icd
