#include "widgets/dialogs/import_dialog.h"

#include "core/data/interpreting/label_reading.h"
#include "widgets/style/marks.h"

#include <QDialogButtonBox>
#include <QFileInfo>
#include <QHeaderView>

namespace icd {
namespace {

constexpr int previewRows = 100;
constexpr int offeredQuantiles = 4;

} // namespace

ImportDialog::ImportDialog(Import start, ModelInfo model, QWidget* parent)
    : QDialog(parent), m_import(std::move(start)), m_wanted(m_import.options), m_model(std::move(model)),
      m_options(new ImportOptions(m_wanted, m_import.source.has_value())),
      m_columnsView(
          new TableView(&m_columns, "Column roles", "Select columns, and give them a role with the buttons below.")),
      m_summary(headingLabel({})), m_notes(described(new QPlainTextEdit, "Notes", "Every guess and every change.")),
      m_problem(new MessageBar), m_activity(new ActivityBar),
      m_remedy(pushButton("Cut the label into quartiles",
                          "Make four classes of about equal size from the label's numbers.")),
      m_unfold(
          pushButton("Reading options", "Overrule a guess about the separator, the header, dates or missing values.")),
      m_accept(pushButton("Use this table", "Distil the table as it is shown here."))
{
    setWindowTitle("Import " +
                   QFileInfo(qs(m_import.source ? m_import.source->name : m_import.origin->name)).fileName());
    resize(1000, 660);
    m_notes->setReadOnly(true);
    m_notes->setTabChangesFocus(true);
    m_columnsView->horizontalHeader()->setStretchLastSection(true);
    QTableView* classes = new TableView(&m_classes, "Classes", "How many rows each class has.");
    classes->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    auto* buttons = new QDialogButtonBox;

    buttons->addButton(m_accept, QDialogButtonBox::AcceptRole);
    buttons->addButton(pushButton("Cancel", "Keep what is open now."), QDialogButtonBox::RejectRole);
    m_accept->setDefault(true);
    m_remedy->hide();
    m_options->hide();
    m_unfold->setCheckable(true);
    auto* foot = new QHBoxLayout; // What comes and goes stands apart, so that the main buttons never move.
    foot->addWidget(m_unfold);
    foot->addWidget(m_remedy);
    foot->addWidget(buttons, 1);

    auto* grid = new QGridLayout(this);
    grid->addWidget(m_options, 0, 0, 1, 2);
    grid->addWidget(m_summary, 1, 0, 1, 2);
    grid->addWidget(new TableView(&m_preview, "Preview", "The first rows, as they were read."), 2, 0, 1, 2);
    grid->addWidget(m_columnsView, 3, 0, 2, 1);
    grid->addLayout(makeRoleButtons(), 5, 0);
    grid->addWidget(classes, 3, 1);
    grid->addWidget(m_notes, 4, 1, 2, 1);
    grid->addWidget(m_problem, 6, 0, 1, 2);
    grid->addWidget(m_activity, 7, 0, 1, 2);
    grid->addLayout(foot, 8, 0, 1, 2);
    for (const auto& [row, stretch] : {std::pair(2, 3), {3, 2}, {4, 3}})
        grid->setRowStretch(row, stretch);
    grid->setColumnStretch(0, 5);
    grid->setColumnStretch(1, 4);

    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(m_remedy, &QPushButton::clicked, m_options, [this] { m_options->setQuantileClasses(offeredQuantiles); });
    connect(m_unfold, &QPushButton::toggled, m_options, &QWidget::setVisible);
    connect(m_options, &ImportOptions::changed, this, &ImportDialog::read);
    connect(m_activity, &ActivityBar::cancelRequested, this, &QDialog::reject);
    connect(this, &QDialog::finished, &m_reading, &BackgroundJob::cancel);
    connect(&m_reading, &BackgroundJob::progressed, this,
            [this](double share) { m_activity->setActivity("Reading", share); });
    connect(&m_reading, &BackgroundJob::ended, this, [this] { m_activity->setActivity({}, 0); });
    connect(&m_reading, &BackgroundJob::failed, m_problem, &MessageBar::showError);
    read();
}

QLayout* ImportDialog::makeRoleButtons()
{
    auto* row = new QHBoxLayout;
    const auto add = [&](const QString& text, const QString& tip, Role role) {
        QPushButton* button = pushButton(text, tip);
        connect(button, &QPushButton::clicked, this, [this, role] { giveRole(role); });
        row->addWidget(button);
    };
    add("&Label", "Predict the selected column.", Role::Label);
    add("&Numeric", "Read the selected columns as numbers or dates.", Role::Numeric);
    add("&Categorical", "Read the selected columns as categories.", Role::Categorical);
    add("&Ignore", "Do not use the selected columns.", Role::Ignored);
    return row;
}

void ImportDialog::read()
{
    m_options->applyTo(m_wanted);
    if (m_wanted.dialect != m_import.options.dialect) { // The columns may have other names now.
        m_wanted.columns.roles.clear();
        m_wanted.columns.label.reset();
    }
    m_accept->setEnabled(false);
    m_summary->setText("Reading…");
    m_reading.start([this, before = m_import, wanted = m_wanted,
                     maxClasses = m_model.maxClasses](const StopToken& stop, const ReportProgress& progress) {
        return [this, next = before.with(wanted, maxClasses, progress, stop)] {
            m_import = next;
            showImport();
        };
    });
}

void ImportDialog::showImport()
{
    const std::shared_ptr<const Sheet> sheet = m_import.sheet;
    const std::shared_ptr<const Table> table = m_import.table;
    m_options->offerSheets(m_import.sheets);
    m_accept->setEnabled(!m_import.problem);
    m_remedy->setVisible(table &&
                         (table->isRegression() ? !m_import.options.columns.task : labelNeedsQuantiles(*table)));
    if (!m_import.problem)
        m_problem->hide();
    else
        m_problem->showError(*m_import.problem);
    if (m_import.problem && m_import.problem->code != "label-unclear") // Its remedy is likely to be among those.
        m_unfold->setChecked(true);

    QStringList notes;
    for (const Note& note : table ? table->notes : sheet ? sheet->notes : Notes())
        notes << "• " + windowText(note);
    if (table && table->countFeatures() > m_model.maxFeatures)
        notes << QString("• The model takes %1 features, so the most informative of the %2 will be used.")
                     .arg(m_model.maxFeatures)
                     .arg(table->countFeatures());
    m_notes->setPlainText(notes.isEmpty() && table ? "Nothing had to be guessed or changed." : notes.join('\n'));
    m_summary->setText(
        table ? qs(fmt::format("{}, {} (the model takes {}) and {}", counted(table->rows, "row"),
                               counted(table->countFeatures(), "feature"), m_model.maxFeatures,
                               table->isRegression()
                                   ? "a number to predict"
                                   : fmt::format("{} (it takes {})", counted(std::ssize(table->classes()), "class"),
                                                 m_model.maxClasses)))
              : "The table could not be read with these options.");

    QStringList names;
    for (std::size_t column = 0; sheet && column < sheet->columns.size(); ++column)
        names << qs(sheet->columns[column].name);
    m_preview.setContents(names,
                          std::min(previewRows, table   ? table->rows
                                                : sheet ? sheet->rows
                                                        : 0),
                          [sheet, table](int row, int column) -> TextTableModel::Cell {
                              if (!table)
                                  return {qs(sheet->columns[column].cell(row))};
                              const Column& read = table->columns[column];
                              return {qs(read.cell(row)),
                                      read.numbers ? std::optional(0.0) : std::nullopt,
                                      {},
                                      read.role == Role::Ignored ? QColor(128, 128, 128, 60) : QColor()};
                          });
    showColumns();
    showClasses();
}

void ImportDialog::showColumns()
{
    const int columns = m_import.sheet ? static_cast<int>(m_import.sheet->columns.size()) : 0;
    m_columns.setContents(
        {"column", "role", "missing", "values"}, columns,
        [import = m_import](int row, int column) -> TextTableModel::Cell {
            if (column == 0 || !import.table)
                return {column == 0 ? qs(import.sheet->columns[row].name) : ""};
            const Column& read = import.table->columns[row];
            if (column == 1)
                return {qs(roleName(read.role)), {}, {}, read.role == Role::Label ? QColor(91, 75, 196, 70) : QColor()};
            return column == 2 ? TextTableModel::Cell{QString::number(read.missing), read.missing}
                               : TextTableModel::Cell{qs(import.summaries[row])};
        });
    m_columnsView->setColumnWidth(0, 150);
    m_columnsView->setColumnWidth(2, 65);
}

void ImportDialog::showClasses()
{
    const std::shared_ptr<const Table> table = m_import.table;
    const std::vector<int> sizes = table ? table->classSizes() : std::vector<int>();
    const bool isRegression = table && table->isRegression();
    const Look look = Look::current(isRegression ? static_cast<int>(sizes.size()) : 0);
    m_classes.setContents({isRegression ? "label" : "class", "rows"},
                          std::min(previewRows, static_cast<int>(sizes.size())),
                          [table, sizes, look](int row, int column) -> TextTableModel::Cell {
                              if (column == 0)
                                  return {qs(table->classes()[row]), {}, classIcon(row, look)};
                              return {QString::number(sizes[row]), sizes[row]};
                          });
}

void ImportDialog::giveRole(Role role)
{
    ColumnChoices& choices = m_wanted.columns;
    for (const QModelIndex& index : m_columnsView->selectionModel()->selectedRows()) {
        const std::string& name = m_import.sheet->columns[index.row()].name;
        if (role == Role::Label) {
            choices.label = name;
            choices.roles.erase(name);
        } else {
            choices.roles[name] = role;
            choices.label = choices.label == name ? std::nullopt : choices.label;
        }
    }
    read();
}

} // namespace icd
