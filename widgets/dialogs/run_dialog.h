#pragma once

#include "core/desktop/session/workbench.h"
#include "widgets/style/controls.h"

#include <QCheckBox>
#include <QDialog>
#include <QLineEdit>

namespace icd {

/// The settings of a run that few people change: how its rows are split, and where its points start and may go.
class RunDialog : public QDialog {
public:
    RunDialog(const RunInfo& info, QWidget* parent);

    /// For the worker, since it may read the test file.
    std::function<void(Opening&)> change() const;

private:
    QComboBox* m_group;
    QComboBox* m_order;
    QCheckBox* m_ownTest;
    QLineEdit* m_testFile;
    QCheckBox* m_randomStart;
    QSpinBox* m_minGroup;
    QComboBox* m_teacher;
    QSpinBox* m_splitSeed;
    QCheckBox* m_allRows;
    bool m_learntAllRows;
    std::pair<std::string, std::string> m_shownColumns; ///< The group and the order, which may have been guessed.
};

} // namespace icd
