#include "widgets/panels/message_bar.h"

#include "core/base/text.h"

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
    m_text->setText(inWindowTerms(text));
    show();
    QAccessibleEvent alert(m_text, QAccessible::Alert);
    QAccessible::updateAccessibility(&alert);
}

ActivityBar::ActivityBar()
    : m_text(plainLabel()), m_progress(described(new QProgressBar, "Progress", "How far the job has come."))
{
    QPushButton* stop = pushButton("Stop", "Give this job up (Esc).");
    connect(stop, &QPushButton::clicked, this, &ActivityBar::cancelRequested);
    m_text->setWordWrap(false);
    auto* row = new QHBoxLayout(this);
    row->addWidget(m_text);
    row->addWidget(m_progress, 1);
    row->addWidget(stop);
    hide();
}

void ActivityBar::setActivity(const QString& activity, double share)
{
    if (activity.isEmpty())
        m_sinceStart.invalidate();
    else if (!m_sinceStart.isValid())
        m_sinceStart.start();
    const double seconds = m_sinceStart.isValid() ? static_cast<double>(m_sinceStart.elapsed()) / 1000 : 0;
    setVisible(seconds > 0.3);
    m_text->setText(activity +
                    (share > 0.05 ? qs(concat(", ", durationText(seconds * (1 - share) / share), " left")) : "…"));
    m_progress->setMaximum(share < 0 && seconds > 0 ? 0 : 100);
    m_progress->setValue(qRound(100 * share));
}

} // namespace icd
