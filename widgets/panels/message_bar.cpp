#include "widgets/panels/message_bar.h"

#include "widgets/style/controls.h"
#include "widgets/style/icons.h"
#include "widgets/style/theme.h"
#include <QAccessible>
#include <QPainter>
#include <QTimer>
#include <QToolButton>

namespace icd {

namespace {

constexpr int widestMessage = 46; // In lines.
constexpr int noticeMilliseconds = 6000;
constexpr int millisecondsPerLetter = 70;

} // namespace

MessageBar::MessageBar() : m_text(plainLabel())
{
    m_text->setObjectName("Message");
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_text->setMinimumWidth(100);
    auto* dismiss = described(new QToolButton, "Dismiss", "Hide this message (Esc).");
    dismiss->setIcon(iconOf(Symbol::Close));
    dismiss->setAutoRaise(true);
    dismiss->setFocusPolicy(Qt::TabFocus);
    connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(14, 7, 7, 7);
    row->addWidget(m_text, 1);
    row->addWidget(dismiss, 0, Qt::AlignTop);
    hide();
}

void MessageBar::floatOver(QWidget* window)
{
    setParent(window);
    window->installEventFilter(this);
    m_expiry = new QTimer(this);
    m_expiry->callOnTimeout(this, [this] {
        if (!underMouse()) {
            hide();
            m_expiry->stop();
        }
    });
}

void MessageBar::paintEvent(QPaintEvent* /*event*/)
{
    const Look look = Look::current();
    const QColor colour = m_isError ? look.classColour(1) : look.accent;
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(colour);
    for (const QColor& layer : {look.paper, withOpacity(colour, 0.12F)}) {
        painter.setBrush(layer);
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8);
    }
}

bool MessageBar::eventFilter(QObject* /*watched*/, QEvent* event)
{
    if (event->type() == QEvent::Resize)
        place();
    return false;
}

void MessageBar::place()
{
    const int line = fontMetrics().height();
    const int width = std::min({parentWidget()->width() - 2 * line, widestMessage * line,
                                fontMetrics().horizontalAdvance(m_text->text()) + 5 * line});
    const int height = heightForWidth(width);
    setGeometry((parentWidget()->width() - width) / 2, parentWidget()->height() - height - 4 * line, width, height);
    raise();
}

void MessageBar::showMessage(const QString& text, bool isError)
{
    m_isError = isError;
    m_text->setText(text);
    if (m_expiry != nullptr) {
        place();
        m_expiry->stop();
        if (!isError)
            m_expiry->start(noticeMilliseconds + millisecondsPerLetter * static_cast<int>(text.size()));
    }
    show();
    update();
    QAccessibleEvent alert(m_text, QAccessible::Alert);
    QAccessible::updateAccessibility(&alert);
}

} // namespace icd
