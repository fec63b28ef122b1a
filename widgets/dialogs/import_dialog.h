#pragma once

#include "core/base/model_info.h"
#include "core/desktop/session/background_job.h"
#include "core/desktop/session/import.h"
#include "widgets/dialogs/import_options.h"
#include "widgets/panels/activity_bar.h"
#include "widgets/panels/message_bar.h"
#include "widgets/style/text_table_model.h"

#include <QDialog>
#include <QPlainTextEdit>

namespace icd {

/// Shows how a table is read, and lets the user overrule each guess. It reads in the background.
class ImportDialog : public QDialog {
public:
    ImportDialog(Import start, ModelInfo model, QWidget* parent);

    /// Has a table and no problem once the dialog is accepted.
    const Import& import() const { return m_import; }

private:
    QLayout* makeRoleButtons();
    void read();
    void showImport();
    void showColumns();
    void showClasses();
    void giveRole(Role role);

    Import m_import;
    ReadOptions m_wanted;
    ModelInfo m_model;
    TextTableModel m_preview, m_columns, m_classes;
    ImportOptions* m_options;
    QTableView* m_columnsView;
    QLabel* m_summary;
    QPlainTextEdit* m_notes;
    MessageBar* m_problem;
    ActivityBar* m_activity;
    QPushButton* m_remedy;
    QPushButton* m_unfold;
    QPushButton* m_accept;
    BackgroundJob m_reading;
};

} // namespace icd
