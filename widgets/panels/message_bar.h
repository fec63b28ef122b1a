#pragma once

#include "widgets/style/controls.h"
#include "widgets/style/wording.h"

namespace icd {

/// A strip for the latest message, which never blocks the window. Hidden while there is none.
class MessageBar : public QFrame {
public:
    MessageBar();

    void showNotice(const QString& text) { showMessage(text, false); }
    void showNote(const Note& note) { showMessage(windowText(note), false); }
    void showError(const Note& failure) { showMessage(windowText(failure), true); }

private:
    void showMessage(const QString& text, bool isError);

    QLabel* m_text;
};

} // namespace icd
