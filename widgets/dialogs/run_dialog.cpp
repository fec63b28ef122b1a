#include "widgets/dialogs/run_dialog.h"

#include <QDialogButtonBox>
#include <QFileDialog>

namespace icd {

namespace {

QComboBox* teacherBox(const RunInfo& info)
{
    QComboBox* box = comboBox({"No network"});
    for (const CatalogueEntry& entry : catalogue()) {
        if (entry.name != voteModelName && !findWeights(entry).empty())
            box->addItem(qs(entry.title), qs(entry.name));
    }
    if (const QString own = qs(info.request.teacher); !own.isEmpty() && box->findData(own) < 0)
        box->addItem(qs(printable(info.request.teacher)), own);
    box->setCurrentIndex(std::max(0, box->findData(qs(info.request.teacher))));
    box->setEnabled(info.settings.isBest() && info.request.parents.empty() && info.request.answers.empty());
    return box;
}

} // namespace

RunDialog::RunDialog(const RunInfo& info, QWidget* parent)
    : QDialog(parent), m_learntAllRows(info.settings.learnsAllRows), m_shownColumns(info.data->group, info.data->order)
{
    setWindowTitle("More settings");
    const Dataset& data = *info.data;
    auto* form = new QFormLayout(this);
    const auto columnBox = [&](const std::string& chosen, bool needsNumbers) {
        QComboBox* box = comboBox({"No column"});
        box->setMinimumContentsLength(24);
        for (const Column& column : data.table->columns) {
            if (column.role != Role::Label && (column.numbers || !needsNumbers))
                box->addItem(qs(printable(column.name)), qs(column.name));
        }
        box->setCurrentIndex(std::max(0, box->findData(qs(chosen))));
        return box;
    };
    const auto addSwitch = [&](const QString& text, const QString& tip, bool isOn) {
        QCheckBox* box = described(new QCheckBox(text), text, tip);
        box->setChecked(isOn);
        form->addRow(box);
        return box;
    };

    form->addRow(headingLabel("Split"));
    m_group = addField(form, "&Keep together", columnBox(data.group, false),
                       "Rows that share this column's value, such as one subject's, stay in one part.");
    m_order = addField(form, "Test on the &latest", columnBox(data.order, true),
                       "The rows with this column's latest dates or highest numbers are the test rows.");
    m_splitSeed = addField(form, "S&huffle",
                           spinBox(0, std::numeric_limits<int>::max(), static_cast<int>(info.request.splitSeed())),
                           "Another number gives other test rows, on which runs cannot be compared with these.");
    m_ownTest = addSwitch("Test on &another file", "Score on your own test rows, and on none of this table's.",
                          data.ownTest.has_value());
    m_testFile = addField(form, "Test &file", new QLineEdit, "A table with the same columns.");
    m_testFile->setPlaceholderText(data.ownTest ? "The same as now" : "");
    QPushButton* browse = pushButton("&Browse…", "Choose the test file.");
    form->addRow(QString(), browse);

    m_allRows = addSwitch("In the end, learn from e&very row",
                          "Once they are scored, the points learn the validation and test rows too.", m_learntAllRows);

    form->addRow(headingLabel("Points"));
    const Request& request = info.request;
    const bool isBest = info.settings.isBest();
    m_randomStart =
        addSwitch("Start from &random rows",
                  "Instead of from cluster centres. They then have further to go, which is better to watch.",
                  request.randomStart || !isBest);
    m_randomStart->setEnabled(isBest);
    m_minGroup =
        addField(form, "&Smallest group", spinBox(1, largestMinGroup, request.smallestGroup()),
                 "No export holds what fewer rows or subjects share. 1 suits public data with many rare codes.");

    m_teacher = addField(
        form, "Add to the &teacher", teacherBox(info),
        "One more member of the ensemble that the points learn from. TabPFN is offered once it is downloaded.");
    auto* buttons = new QDialogButtonBox;
    buttons->addButton(pushButton("Start again", "Start the run again with these settings."),
                       QDialogButtonBox::AcceptRole);
    buttons->addButton(pushButton("Cancel", "Keep the run as it is."), QDialogButtonBox::RejectRole);
    form->addRow(buttons);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(m_testFile, &QLineEdit::textChanged, m_ownTest,
            [this](const QString& path) { m_ownTest->setChecked(!path.isEmpty()); });
    connect(browse, &QPushButton::clicked, this, [this] {
        if (const QString path = QFileDialog::getOpenFileName(this, "Choose the test rows"); !path.isEmpty())
            m_testFile->setText(path);
    });
}

std::function<void(Opening&)> RunDialog::change() const
{
    return [group = m_group->currentData().toString().toStdString(),
            order = m_order->currentData().toString().toStdString(), ownTest = m_ownTest->isChecked(),
            path = m_testFile->text().toStdString(), isBest = m_randomStart->isEnabled(),
            randomStart = m_randomStart->isChecked(), minGroup = m_minGroup->value(),
            teacher = m_teacher->currentData().toString().toStdString(),
            splitSeed = static_cast<std::uint64_t>(m_splitSeed->value()), shown = m_shownColumns,
            allRows = m_allRows->isChecked(), learntAllRows = m_learntAllRows](Opening& opening) {
        Request& request = opening.request;
        if (std::pair(group, order) != shown) {
            request.split.group = group;
            request.split.order = order;
            request.split.isRandom = group.empty() && order.empty();
        }
        if (splitSeed != request.splitSeed())
            request.split.seed = splitSeed;
        if (!ownTest || !path.empty()) {
            request.split.test = ownTest ? path : "";
            opening.inputs.testRows.reset();
        } else if (request.split.test.empty()) {
            throw InputError("usage", "There is no test file", "choose one, or test on the table's own rows");
        }
        request.teacher = teacher;
        if (allRows != learntAllRows)
            request.allRows = allRows;
        if (isBest)
            request.randomStart = randomStart;
        if (minGroup != request.smallestGroup())
            request.minGroup = minGroup;
    };
}

} // namespace icd
