#pragma once

#include "widgets/style/controls.h"
#include "widgets/style/wording.h"
#include <QTimer>

namespace icd {

/// A strip for the latest message, which never blocks the window. Hidden while there is none.
class MessageBar : public QFrame {
public:
    MessageBar();

    void showNotice(const QString& text) { showMessage(text, false); }
    void showNote(const Note& note) { showMessage(windowText(note), false); }
    void showError(const Note& failure) { showMessage(windowText(failure), true); }

    /// Has it lie over the foot of `window` instead of in a layout, so that nothing moves when it comes. A notice then
    /// goes by itself.
    void floatOver(QWidget* window);

protected:
    void paintEvent(QPaintEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void place();
    void showMessage(const QString& text, bool isError);

    QLabel* m_text;
    bool m_isError = false;
    QTimer* m_expiry = nullptr; ///< If it floats.
};

} // namespace icd
