#pragma once

#include "core/desktop/session/background_job.h"
#include "core/nn/catalogue/catalogue.h"
#include "widgets/panels/activity_bar.h"
#include "widgets/panels/message_bar.h"

#include <QCheckBox>
#include <QDialog>

namespace icd {

/// The Models page: what there is, its size and licence, and a way to fetch or choose it. It blocks nothing.
class ModelsDialog : public QDialog {
    Q_OBJECT

public:
    ModelsDialog(std::span<const CatalogueEntry> entries, QWidget* parent);

    void setModelInUse(const std::string& name, bool isAutomatic);
    /// Starts at once, unless a download is going on. Closing the page does not stop it.
    void download(const std::string& name);

signals:
    /// A catalogue name, or the path of a weight file.
    void chosen(const std::string& name);
    void downloaded(const std::string& name, const QString& title);
    void failed(const icd::Note& failure);

private:
    struct Row {
        CatalogueEntry entry;
        QLabel* state;
        QPushButton* button;
    };

    void refresh();

    std::vector<Row> m_rows;
    std::string m_inUse;
    MessageBar* m_message;
    ActivityBar* m_activity;
    BackgroundJob m_download;
    QTimer* m_progressTimer;
    QCheckBox* m_automatic;
    double m_share = -1;
};

} // namespace icd
