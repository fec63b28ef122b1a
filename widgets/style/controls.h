#pragma once

#include <QComboBox>
#include <QDialog>
#include <QFormLayout>
#include <QLabel>
#include <QListView>
#include <QPushButton>
#include <QSpinBox>
#include <QTableView>

// Small builders that give every control a name for screen readers and a tooltip, and keep users' text plain.

namespace icd {

inline QString qs(std::string_view text)
{
    return QString::fromUtf8(text);
}

/// For a menu or a button, where "&" would otherwise mark a shortcut.
QString menuText(std::string_view text);

/// A dash where there is no score.
QString scoreText(double score, int decimals = 3);
/// The same for what is in a label's own units, and so of any size.
QString amountText(double amount);
/// With a plus or a minus, unless it rounds to 0.
QString signedText(double value, int decimals);

/// `name` also becomes the object's name, without any "&".
void describeControl(QWidget* control, const QString& name, const QString& tip);

template <typename Control>
Control* described(Control* control, const QString& name, const QString& tip)
{
    describeControl(control, name, tip);
    return control;
}

/// Adds a labelled row, whose label's "&" is the keyboard route to the control.
template <typename Control>
Control* addField(QFormLayout* form, const QString& label, Control* control, const QString& tip)
{
    form->addRow(label, described(control, label, tip));
    return control;
}

/// Shows a dialog that blocks the window but not the program, and deletes itself.
template <typename Dialog, typename Accepted>
void present(Dialog* dialog, const Accepted& accepted)
{
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &QDialog::accepted, dialog, [dialog, accepted] { accepted(*dialog); });
    dialog->open();
}

QLabel* plainLabel(const QString& text = {}, bool faint = false);
/// Faint words that go under a radio button or a check box.
QLabel* explanationLabel(const QString& text);
inline constexpr int explanationIndent = 22;
QLabel* headingLabel(const QString& text);
QPushButton* pushButton(const QString& text, const QString& tip);
/// It does not grow with its entries, which may be users' long names.
QComboBox* comboBox(const QStringList& entries = {});
/// It reports a value when typing ends, not at each digit.
QSpinBox* spinBox(int least, int most, int value);
/// Items of one size, in lines that wrap.
QListView* tileView();
/// Its columns widen for their headings.
QTableView* tableView(QAbstractItemModel* model, const QString& name, const QString& tip);

} // namespace icd
