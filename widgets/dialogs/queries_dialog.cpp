#include "widgets/dialogs/queries_dialog.h"

#include "core/pipeline/predict/query_preview.h"
#include "widgets/style/wording.h"

#include <QDialogButtonBox>
#include <QFileInfo>

namespace icd {

QueriesDialog::QueriesDialog(const QString& context, const QString& queries, QWidget* parent)
    : QDialog(parent), m_job{context.toStdString(), queries.toStdString(), {}}, m_options(new ImportOptions({}, true)),
      m_kept(described(new QListWidget, "Columns to keep", "These are copied, exactly, beside the predictions.")),
      m_notes(described(new QPlainTextEdit, "Notes", "Every guess, and whatever is unlike the training rows.")),
      m_problem(new MessageBar),
      m_accept(pushButton("Predict…", "Predict every row, and choose where the result goes."))
{
    setWindowTitle("Predict " + QFileInfo(queries).fileName());
    resize(900, 600);
    m_options->hideLabelControls();
    m_notes->setReadOnly(true);
    m_notes->setTabChangesFocus(true);
    auto* buttons = new QDialogButtonBox;
    buttons->addButton(m_accept, QDialogButtonBox::AcceptRole);
    buttons->addButton(pushButton("Cancel", "Predict nothing."), QDialogButtonBox::RejectRole);
    m_accept->setDefault(true);

    auto* grid = new QGridLayout(this);
    grid->addWidget(m_options, 0, 0, 1, 2);
    grid->addWidget(new TableView(&m_preview, "Preview", "The first rows, as they were read."), 1, 0, 1, 2);
    grid->addWidget(headingLabel("Keep beside the predictions"), 2, 0);
    grid->addWidget(headingLabel("Notes on the first rows"), 2, 1);
    grid->addWidget(m_kept, 3, 0);
    grid->addWidget(m_notes, 3, 1);
    grid->addWidget(m_problem, 4, 0, 1, 2);
    grid->addWidget(buttons, 5, 0, 1, 2);
    grid->setColumnStretch(0, 1);
    grid->setColumnStretch(1, 2);

    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(m_options, &ImportOptions::changed, this, &QueriesDialog::read);
    connect(this, &QDialog::finished, &m_reading, &BackgroundJob::cancel);
    connect(&m_reading, &BackgroundJob::failed, m_problem, &MessageBar::showError);
    read();
}

PredictionJob QueriesDialog::job() const
{
    PredictionJob job = m_job;
    for (int column = 0; column < m_kept->count(); ++column) {
        if (const QListWidgetItem* item = m_kept->item(column); item->checkState() == Qt::Checked)
            job.keep.push_back(item->text() == "all" ? numberText(column + 1) : item->text().toStdString());
    }
    return job;
}

void QueriesDialog::read()
{
    m_options->applyTo(m_job.reading);
    m_accept->setEnabled(false);
    m_reading.start([this, job = m_job](const StopToken& stop, const ReportProgress&) {
        return [this, preview = previewQueries(job, stop)] { showPreview(preview); };
    });
}

void QueriesDialog::showPreview(const QueryPreview& preview)
{
    m_options->offerSheets(preview.sheets);
    m_accept->setEnabled(!preview.problem);
    if (preview.problem)
        m_problem->showError(*preview.problem);
    else
        m_problem->hide();
    QStringList notes;
    for (const Note& note : preview.notes)
        notes << "• " + windowText(note);
    m_notes->setPlainText(notes.isEmpty() && !preview.problem ? "Nothing had to be guessed or changed."
                                                              : notes.join('\n'));

    QStringList names;
    for (const SheetColumn& column : preview.sheet->columns)
        names << qs(column.name);
    m_preview.setContents(names, std::min(100, preview.sheet->rows), [sheet = preview.sheet](int row, int column) {
        return TextTableModel::Cell{qs(sheet->columns[column].written[row])};
    });
    QStringList shown;
    for (int column = 0; column < m_kept->count(); ++column)
        shown << m_kept->item(column)->text();
    if (shown == names) // The user's ticks stay.
        return;
    m_kept->clear();
    m_kept->addItems(names);
    for (int column = 0; column < m_kept->count(); ++column)
        m_kept->item(column)->setCheckState(
            std::ranges::count(preview.identifiers, preview.sheet->columns[column].name) > 0 ? Qt::Checked
                                                                                             : Qt::Unchecked);
}

} // namespace icd
