#include "widgets/panels/message_bar.h"

#include <QAccessible>

namespace icd {

MessageBar::MessageBar() : m_text(plainLabel())
{
    m_text->setObjectName("Message");
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_text->setMinimumWidth(100);
    QPushButton* dismiss = pushButton("Dismiss", "Hide this message (Esc).");
    connect(dismiss, &QPushButton::clicked, this, &QWidget::hide);
    auto* row = new QHBoxLayout(this);
    row->addWidget(m_text, 1);
    row->addWidget(dismiss);
    setAutoFillBackground(true);
    hide();
}

void MessageBar::showMessage(const QString& text, bool isError)
{
    QPalette tinted; // Translucent, so that it suits either theme.
    tinted.setColor(QPalette::Window, isError ? QColor(213, 94, 0, 70) : QColor(91, 75, 196, 45));
    setPalette(tinted);
    m_text->setText(text);
    show();
    QAccessibleEvent alert(m_text, QAccessible::Alert);
    QAccessible::updateAccessibility(&alert);
}

} // namespace icd
