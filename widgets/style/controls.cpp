#include "widgets/style/controls.h"

#include "core/base/text.h"

#include <QCompleter>
#include <QEvent>
#include <QLineEdit>
#include <QScrollArea>
#include <QStylePainter>

namespace icd {
namespace {

/// Qt's own cuts a long entry off in the middle of a letter.
class ElidingComboBox : public QComboBox {
protected:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        QStylePainter painter(this);
        QStyleOptionComboBox option;
        initStyleOption(&option);
        const QRect field = style()->subControlRect(QStyle::CC_ComboBox, &option, QStyle::SC_ComboBoxEditField, this);
        const int icon = option.currentIcon.isNull() ? 0 : option.iconSize.width() + 4;
        if (currentIndex() < 0) {
            option.currentText = placeholderText();
            option.palette.setBrush(QPalette::ButtonText, palette().placeholderText());
        }
        option.currentText = fontMetrics().elidedText(option.currentText, Qt::ElideRight, field.width() - icon);
        painter.setPen(palette().color(QPalette::Text));
        painter.drawComplexControl(QStyle::CC_ComboBox, option);
        painter.drawControl(QStyle::CE_ComboBoxLabel, option);
    }
};

class ElidingLabel : public QLabel {
protected:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        QStylePainter(this).drawItemText(rect(), Qt::AlignVCenter | Qt::TextSingleLine, palette(), true,
                                         fontMetrics().elidedText(text(), Qt::ElideRight, width()), foregroundRole());
    }

    bool event(QEvent* event) override
    {
        if (event->type() == QEvent::ToolTip)
            setToolTip("<qt>" + text().toHtmlEscaped() + "</qt>");
        return QLabel::event(event);
    }
};

} // namespace

QStringList qs(const std::vector<std::string>& texts)
{
    QStringList all;
    for (const std::string& text : texts)
        all << qs(text);
    return all;
}

QString menuText(std::string_view text)
{
    return qs(printable(text)).replace('&', "&&");
}

QString scoreText(double score, int decimals)
{
    return std::isfinite(score) ? QString::number(score, 'f', decimals) : "–";
}

QString signedText(double value, int decimals)
{
    const QString size = QString::number(std::abs(value), 'f', decimals);
    return size.toDouble() == 0 ? size : (value < 0 ? "−" : "+") + size;
}

void describeControl(QWidget* control, const QString& name, const QString& tip)
{
    const QString plain = QString(name).remove('&').remove(u'…');
    control->setObjectName(plain);
    control->setAccessibleName(plain);
    control->setToolTip("<qt>" + tip.toHtmlEscaped() + "</qt>"); // As rich text it wraps, and escaped it stays text.
}

void keepRoomOf(QWidget* widget)
{
    QSizePolicy policy = widget->sizePolicy();
    policy.setRetainSizeWhenHidden(true);
    widget->setSizePolicy(policy);
}

QLabel* plainLabel(const QString& text, bool faint)
{
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setWordWrap(true);
    if (faint)
        label->setForegroundRole(QPalette::PlaceholderText);
    return label;
}

QLabel* explanationLabel(const QString& text)
{
    QLabel* label = plainLabel(text, true);
    label->setIndent(explanationIndent);
    label->setFixedWidth(440);
    return label;
}

QLabel* headingLabel(const QString& text)
{
    QLabel* label = plainLabel(text);
    QFont bold;
    bold.setWeight(QFont::DemiBold);
    label->setFont(bold);
    return label;
}

QLabel* titleLabel(const QString& text)
{
    QLabel* label = keyLabel();
    QFont large = label->font();
    large.setPointSizeF(1.45 * large.pointSizeF());
    large.setWeight(QFont::Medium);
    label->setFont(large);
    label->setForegroundRole(QPalette::WindowText);
    label->setText(text);
    return label;
}

QPushButton* pushButton(const QString& text, const QString& tip)
{
    auto* button = described(new QPushButton(text), text, tip);
    button->setAutoDefault(false);
    button->setFocusPolicy(Qt::TabFocus); // After a click, the space bar should still play and pause.
    return button;
}

QComboBox* comboBox(const QStringList& entries)
{
    auto* box = new ElidingComboBox;
    box->addItems(entries);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(8);
    box->setFocusPolicy(Qt::TabFocus);
    return box;
}

QSpinBox* spinBox(int least, int most, int value)
{
    auto* box = new QSpinBox;
    box->setRange(least, most);
    box->setValue(value);
    box->setKeyboardTracking(false);
    QObject::connect(box, &QSpinBox::editingFinished, box, [box] {
        if (!box->window()->inherits("QDialog")) // So that the keys are the window's again.
            box->clearFocus();
    });
    return box;
}

QComboBox* searchableBox(const QString& name, const QString& tip)
{
    QComboBox* box = described(new QComboBox, name, tip);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(8);
    box->setEditable(true);
    box->setInsertPolicy(QComboBox::NoInsert);
    box->setMaxVisibleItems(20);
    box->completer()->setFilterMode(Qt::MatchContains);
    box->completer()->setCompletionMode(QCompleter::PopupCompletion);
    QObject::connect(box, &QComboBox::activated, box, &QWidget::clearFocus); // So that the keys are the window's again.
    QObject::connect(
        box, &QComboBox::currentIndexChanged, box->lineEdit(), [box] { box->lineEdit()->setCursorPosition(0); },
        Qt::QueuedConnection);
    QObject::connect(
        box->lineEdit(), &QLineEdit::editingFinished, box,
        [box] { box->setEditText(box->itemText(box->currentIndex())); }, Qt::QueuedConnection);
    return box;
}

QWidget* scrollable(QWidget* panel)
{
    auto* area = new QScrollArea;
    area->setWidget(panel);
    area->setWidgetResizable(true);
    area->setFrameShape(QFrame::NoFrame);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    area->setFocusPolicy(Qt::NoFocus);
    area->setMinimumWidth(panel->minimumSizeHint().width() + 16);
    return area;
}

QVBoxLayout* paperLayout(QWidget* page)
{
    page->setBackgroundRole(QPalette::Base);
    page->setAutoFillBackground(true);
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins(18, 14, 18, 8);
    column->setSpacing(6);
    return column;
}

QHBoxLayout* headingRow(const QString& heading, QLabel* key)
{
    auto* row = new QHBoxLayout;
    QLabel* title = headingLabel(heading);
    title->setWordWrap(false);
    row->setSpacing(10);
    row->addWidget(title);
    row->addWidget(key, 1);
    return row;
}

QLabel* keyLabel()
{
    auto* label = new ElidingLabel;
    label->setTextFormat(Qt::PlainText);
    label->setForegroundRole(QPalette::PlaceholderText);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    return label;
}

} // namespace icd
