#include "widgets/window/key_guard.h"

#include <QApplication>
#include <QKeyEvent>

namespace icd {

namespace {

bool worksControl(const QKeyEvent& press, const QObject& control)
{
    const int key = press.key();
    const bool moves = key >= Qt::Key_Home && key <= Qt::Key_PageDown;
    const bool isPlain = !press.modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier);
    if (QApplication::activePopupWidget() != nullptr || control.inherits("QComboBox"))
        return isPlain && (key != Qt::Key_Escape || QApplication::activePopupWidget() != nullptr) &&
               key != Qt::Key_Space;
    if (control.inherits("QAbstractItemView"))
        return moves || press.matches(QKeySequence::Copy) || (isPlain && key >= Qt::Key_0 && key <= Qt::Key_9);
    const bool isCellEditor = control.parent() != nullptr && control.parent()->parent() != nullptr &&
                              control.parent()->parent()->inherits("QAbstractItemView");
    return (key == Qt::Key_Space && control.inherits("QAbstractButton")) || (key == Qt::Key_Escape && isCellEditor);
}

} // namespace

KeyGuard::KeyGuard(QObject* parent) : QObject(parent)
{
    // A list that has dropped down is a window of its own, whose events never reach the main one.
    QCoreApplication::instance()->installEventFilter(this);
}

bool KeyGuard::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() != QEvent::ShortcutOverride || !watched->isWidgetType() ||
        !worksControl(*static_cast<QKeyEvent*>(event), *watched))
        return false;
    event->accept();
    return true;
}

} // namespace icd
