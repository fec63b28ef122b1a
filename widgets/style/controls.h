#pragma once

#include "widgets/style/table_view.h"
#include <QComboBox>
#include <QDialog>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>
#include <QSpinBox>

// Small builders that give every control a name for screen readers and a tooltip, and keep users' text plain.

namespace icd {

inline QString qs(std::string_view text)
{
    return QString::fromUtf8(text);
}

QStringList qs(const std::vector<std::string>& texts);

/// For a menu or a button, where "&" would otherwise mark a shortcut.
QString menuText(std::string_view text);

/// A dash where there is no score.
QString scoreText(double score, int decimals = 3);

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

/// While it is hidden too, so that nothing moves when it comes and goes.
void keepRoomOf(QWidget* widget);

QLabel* plainLabel(const QString& text = {}, bool faint = false);
/// Faint words that go under a radio button or a check box.
QLabel* explanationLabel(const QString& text);
inline constexpr int explanationIndent = 22;
QLabel* headingLabel(const QString& text);
/// The largest words on a page.
QLabel* titleLabel(const QString& text = {});
QPushButton* pushButton(const QString& text, const QString& tip);
/// It does not grow with its entries, which may be users' long names.
QComboBox* comboBox(const QStringList& entries = {});
/// It reports a value when typing ends, not at each digit.
QSpinBox* spinBox(int least, int most, int value);
/// One whose entries can be found by typing any part of them.
QComboBox* searchableBox(const QString& name, const QString& tip);
/// So that a small screen scrolls the panel, rather than forcing the window to be taller.
QWidget* scrollable(QWidget* panel);
/// A page on the paper's colour, with the usual margins.
QVBoxLayout* paperLayout(QWidget* page);
/// A heading, with faint words after it that are cut short where they do not fit.
QHBoxLayout* headingRow(const QString& heading, QLabel* key);
/// One faint line, which has all its words in its tooltip.
QLabel* keyLabel();

} // namespace icd
