#include "widgets/dialogs/import_options.h"

namespace icd {
namespace {

/// "Guess", and then the choices. Their values are stored as integers.
template <typename Value>
QComboBox* choiceBox(const std::vector<std::pair<QString, Value>>& choices, const std::optional<Value>& chosen)
{
    QComboBox* box = comboBox({"Guess"});
    for (const auto& [text, value] : choices)
        box->addItem(text, static_cast<int>(value));
    box->setCurrentIndex(chosen ? std::max(0, box->findData(static_cast<int>(*chosen))) : 0);
    return box;
}

template <typename Value>
std::optional<Value> choiceOf(const QComboBox* box)
{
    return box->currentIndex() == 0 ? std::nullopt : std::optional(static_cast<Value>(box->currentData().toInt()));
}

QSpinBox* optionalNumber(int off, int most, int value, const QString& offText)
{
    QSpinBox* box = spinBox(off, most, value);
    box->setSpecialValueText(offText);
    return box;
}

QLineEdit* wordList(const std::vector<std::string>& words)
{
    QStringList texts;
    for (const std::string& word : words)
        texts << qs(word);
    return new QLineEdit(texts.join("; "));
}

std::vector<std::string> wordsOf(const QLineEdit* edit)
{
    std::vector<std::string> words;
    for (const QString& word : edit->text().split(';', Qt::SkipEmptyParts))
        words.push_back(word.trimmed().toStdString());
    return words;
}

} // namespace

ImportOptions::ImportOptions(const ReadOptions& options, bool hasFile)
{
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 0, 0);
    row->setSpacing(18);
    const auto newForm = [&] {
        auto* form = new QFormLayout;
        form->setSpacing(5);
        row->addLayout(form, 1);
        return form;
    };
    const Dialect& dialect = options.dialect;
    const ColumnChoices& columns = options.columns;

    QFormLayout* form = newForm();
    m_separator =
        addField(form, "&Separator",
                 choiceBox<char>({{"Comma", ','}, {"Semicolon", ';'}, {"Tab", '\t'}, {"Bar", '|'}, {"Space", ' '}},
                                 dialect.separator),
                 "What stands between the cells.");
    m_decimal = addField(form, "&Decimal mark",
                         choiceBox<char>({{"Point: 1,234.5", '.'}, {"Comma: 1.234,5", ','}}, dialect.decimalMark),
                         "How numbers are written.");
    m_encoding =
        addField(form, "&Encoding",
                 comboBox({"Guess", "UTF-8", "UTF-16LE", "UTF-16BE", "windows-1252", "windows-1250", "windows-1251",
                           "windows-1253", "windows-1254", "Shift_JIS", "GB18030", "Big5", "EUC-KR", "macintosh"}),
                 "Change this if accents or letters look wrong.");
    m_dates =
        addField(form, "D&ates",
                 choiceBox<DateOrder>({{"Day first", DateOrder::DayFirst}, {"Month first", DateOrder::MonthFirst}},
                                      columns.dateOrder),
                 "How to read a date such as 01/02/2024.");
    if (!dialect.encoding.empty() && m_encoding->findText(qs(dialect.encoding)) < 0)
        m_encoding->addItem(qs(dialect.encoding));
    m_encoding->setCurrentText(qs(dialect.encoding));

    form = newForm();
    m_quote = addField(form, "Qu&otes", choiceBox<char>({{"Double", '"'}, {"Single", '\''}}, dialect.quote),
                       "Which quotes stand around the cells that have any.");
    m_header = addField(form, "&Header", choiceBox<bool>({{"Yes", true}, {"No", false}}, dialect.header),
                        "Whether the table starts with a row of names.");
    m_skipLines = addField(form, "Lines a&bove it", optionalNumber(-1, 10'000, dialect.skipLines.value_or(-1), "Guess"),
                           "How many lines of titles or comments come before the table.");
    m_skipBadRows = described(new QCheckBox("S&kip misfit rows"), "Skip misfit rows",
                              "Leave out rows that have too few or too many cells.");
    m_keepSpellings = described(new QCheckBox("Kee&p spellings apart"), "Keep spellings apart",
                                "Do not merge classes or categories that differ only by letter case or spaces.");
    m_skipBadRows->setChecked(dialect.skipBadRows);
    m_keepSpellings->setChecked(columns.keepSpellings);
    form->addRow(m_skipBadRows);
    form->addRow(m_keepSpellings);

    form = newForm();
    m_sheet = addField(form, "Sheet", comboBox({"Guess"}), "Which of the file's tables to read.");
    if (!dialect.sheet.empty())
        m_sheet->addItem(qs(dialect.sheet));
    m_sheet->setCurrentIndex(m_sheet->count() - 1);
    setRowVisible(m_sheet, false);
    m_task = addField(
        form, "Task",
        choiceBox<Task>({{"Classification", Task::Classification}, {"Regression", Task::Regression}}, columns.task),
        "Whether the label is a class or a number. A number with few values is guessed to be a class.");
    m_quantiles = addField(form, "&Quantile classes", optionalNumber(1, 99, columns.quantileClasses, "Off"),
                           "Cut a numeric label into this many classes of about equal size.");
    m_leastRows = addField(form, "Least &rows per class", optionalNumber(1, 1'000'000, columns.minClassRows, "Off"),
                           "Leave out the classes that have fewer rows.");
    m_missing = addField(form, "Also &missing", wordList(columns.missing),
                         "More spellings of a missing value, with semicolons between them.");
    m_notMissing = addField(form, "No&t missing", wordList(columns.notMissing),
                            "Spellings that are real categories, with semicolons between them.");

    for (QWidget* control : std::initializer_list<QWidget*>{m_separator, m_quote, m_decimal, m_encoding, m_header,
                                                            m_skipLines, m_skipBadRows})
        control->setEnabled(hasFile);
    for (QComboBox* box : {m_separator, m_quote, m_sheet, m_decimal, m_encoding, m_dates, m_header, m_task})
        connect(box, &QComboBox::currentIndexChanged, this, &ImportOptions::changed);
    for (QSpinBox* box : {m_skipLines, m_quantiles, m_leastRows})
        connect(box, &QSpinBox::valueChanged, this, &ImportOptions::changed);
    for (QLineEdit* edit : {m_missing, m_notMissing})
        connect(edit, &QLineEdit::textEdited, this, &ImportOptions::changed);
    for (QCheckBox* box : {m_skipBadRows, m_keepSpellings})
        connect(box, &QCheckBox::toggled, this, &ImportOptions::changed);
}

void ImportOptions::offerSheets(const std::vector<std::string>& sheets)
{
    for (const std::string& sheet : sheets) {
        if (m_sheet->findText(qs(sheet)) <= 0)
            m_sheet->addItem(qs(sheet));
    }
    setRowVisible(m_sheet, m_sheet->count() > 2);
}

void ImportOptions::hideLabelControls()
{
    for (QWidget* control :
         std::initializer_list<QWidget*>{m_task, m_quantiles, m_leastRows, m_keepSpellings, m_notMissing})
        setRowVisible(control, false);
}

void ImportOptions::setRowVisible(QWidget* control, bool isVisible)
{
    for (QFormLayout* form : findChildren<QFormLayout*>()) {
        if (form->indexOf(control) >= 0)
            form->setRowVisible(control, isVisible);
    }
}

void ImportOptions::applyTo(ReadOptions& options) const
{
    options.dialect = {m_encoding->currentIndex() == 0 ? "" : m_encoding->currentText().toStdString(),
                       choiceOf<char>(m_separator),
                       m_skipLines->value() < 0 ? std::nullopt : std::optional(m_skipLines->value()),
                       choiceOf<bool>(m_header),
                       choiceOf<char>(m_decimal),
                       m_skipBadRows->isChecked(),
                       choiceOf<char>(m_quote),
                       m_sheet->currentIndex() == 0 ? "" : m_sheet->currentText().toStdString()};
    ColumnChoices& columns = options.columns;
    columns.dateOrder = choiceOf<DateOrder>(m_dates);
    columns.missing = wordsOf(m_missing);
    columns.notMissing = wordsOf(m_notMissing);
    columns.keepSpellings = m_keepSpellings->isChecked();
    columns.task = choiceOf<Task>(m_task);
    columns.quantileClasses = m_quantiles->value() > 1 ? m_quantiles->value() : 0;
    columns.minClassRows = m_leastRows->value() > 1 ? m_leastRows->value() : 0;
}

} // namespace icd
