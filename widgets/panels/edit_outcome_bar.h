#pragma once

#include "widgets/views/run_view.h"
#include <QLabel>
#include <QPushButton>

namespace icd {

/// What the last edit did to the real rows, with a way to select those. Blank after anything else.
class EditOutcomeBar : public RunView {
public:
    explicit EditOutcomeBar(RunController& controller);

protected:
    void follow() override;

private:
    QLabel* m_title;
    QPushButton* m_fixed;
    QPushButton* m_broken;
};

} // namespace icd
