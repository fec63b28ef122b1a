#pragma once

#include "core/desktop/session/background_job.h"
#include "core/pipeline/predict/prediction.h"
#include "widgets/dialogs/import_options.h"
#include "widgets/panels/message_bar.h"
#include "widgets/style/text_table_model.h"

#include <QDialog>
#include <QListWidget>
#include <QPlainTextEdit>

namespace icd {

struct QueryPreview;

/// The import dialog for rows that are to be classified: it shows how their first ones are read, lets the user overrule
/// each guess, and asks which columns go beside the predictions.
class QueriesDialog : public QDialog {
public:
    QueriesDialog(const QString& context, const QString& queries, QWidget* parent);

    /// With no output yet.
    PredictionJob job() const;

private:
    void read();
    void showPreview(const QueryPreview& preview);

    PredictionJob m_job;
    TextTableModel m_preview;
    ImportOptions* m_options;
    QListWidget* m_kept;
    QPlainTextEdit* m_notes;
    MessageBar* m_problem;
    QPushButton* m_accept;
    BackgroundJob m_reading;
};

} // namespace icd
