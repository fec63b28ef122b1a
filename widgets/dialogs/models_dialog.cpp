#include "widgets/dialogs/models_dialog.h"

#include "core/user_data/model_download.h"

#include <QFileDialog>
#include <QTimer>
#include <QUrl>

namespace icd {

ModelsDialog::ModelsDialog(std::span<const CatalogueEntry> entries, QWidget* parent)
    : QDialog(parent), m_message(new MessageBar), m_activity(new ActivityBar), m_progressTimer(new QTimer(this)),
      m_automatic(described(new QCheckBox("Choose &automatically: mini for up to two features, and otherwise vote"),
                            "Choose automatically", "Let each table that you open decide between the built-in models."))
{
    setWindowTitle("Models");
    resize(700, 460);
    auto* column = new QVBoxLayout(this);
    column->addWidget(m_automatic);
    column->addSpacing(12);
    for (const CatalogueEntry& entry : entries) {
        const Row& row = m_rows.emplace_back(
            Row{entry, plainLabel({}, true),
                pushButton(qs(entry.title), "Use this model, or fetch it if it is not on this computer.")});
        row.button->setMinimumWidth(fontMetrics().horizontalAdvance("Download 888 MB") + 30);
        auto* grid = new QGridLayout;
        grid->setVerticalSpacing(2);
        grid->addWidget(headingLabel(qs(entry.title)), 0, 0);
        grid->addWidget(plainLabel(qs(entry.summary)), 1, 0);
        grid->addWidget(row.state, 2, 0);
        grid->addWidget(row.button, 0, 1, 3, 1, Qt::AlignTop);
        grid->setColumnStretch(0, 1);
        column->addLayout(grid);
        column->addSpacing(12);
        connect(row.button, &QPushButton::clicked, this, [this, entry] {
            if (findWeights(entry).empty())
                download(entry.name);
            else
                emit chosen(entry.name);
        });
    }
    QPushButton* file = pushButton("Use a weight &file…", "A TabPFN v1 or v2 checkpoint, or a file from icd pretrain.");
    QPushButton* close = pushButton("Close", "Close this page. A download goes on.");
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(file);
    buttons->addStretch();
    buttons->addWidget(close);
    column->addStretch();
    column->addWidget(m_activity);
    column->addWidget(m_message);
    column->addLayout(buttons);

    connect(m_automatic, &QCheckBox::clicked, this,
            [this](bool automatic) { emit chosen(automatic ? automaticModel : m_inUse); });
    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    connect(file, &QPushButton::clicked, this, [this] {
        const QString path = QFileDialog::getOpenFileName(this, "Use a weight file", {},
                                                          "Weight files (*.ckpt *.cpkt *.pt);;All files (*)");
        if (!path.isEmpty())
            emit chosen(path.toStdString());
    });
    connect(m_activity, &ActivityBar::cancelRequested, &m_download, &BackgroundJob::cancel);
    connect(&m_download, &BackgroundJob::progressed, this, [this](double share) { m_share = share; });
    connect(&m_download, &BackgroundJob::failed, this, [this](const Note& failure) {
        m_message->showError(failure);
        emit failed(failure);
    });
    connect(&m_download, &BackgroundJob::ended, this, [this] {
        m_progressTimer->stop();
        m_activity->setActivity({}, 0);
        refresh();
    });
    m_progressTimer->callOnTimeout(this, [this] { m_activity->setActivity("Downloading", m_share); });
    refresh();
}

void ModelsDialog::setModelInUse(const std::string& name, bool isAutomatic)
{
    m_automatic->setChecked(isAutomatic);
    m_inUse = name;
    refresh();
}

void ModelsDialog::download(const std::string& name)
{
    const auto row = std::ranges::find(m_rows, name, [](const Row& other) { return other.entry.name; });
    if (m_download.isRunning() || row == m_rows.end())
        return;
    m_message->hide();
    m_share = -1;
    m_download.start([this, entry = row->entry](const StopToken& stop, const ReportProgress& progress) {
        downloadModel(entry, progress, stop);
        return [this, entry] { emit downloaded(entry.name, qs(entry.title)); };
    });
    m_progressTimer->start(100);
    refresh();
}

void ModelsDialog::refresh()
{
    for (const Row& row : m_rows) {
        const CatalogueEntry& entry = row.entry;
        const bool isHere = !findWeights(entry).empty();
        const QString size = QString("%1 MB").arg(entry.bytes / 1'000'000);
        row.state->setText(
            "Licence: " + qs(entry.licence) +
            (entry.isBuiltIn()
                 ? ""
                 : "\n" + size + (isHere ? ", on this computer" : ", from " + QUrl(qs(entry.url)).host())));
        row.button->setText(entry.name == m_inUse ? "In use" : isHere ? "Use" : "Download " + size);
        row.button->setEnabled(entry.name != m_inUse && (isHere || !m_download.isRunning()));
    }
}

} // namespace icd
