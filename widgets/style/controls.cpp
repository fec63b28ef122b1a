#include "widgets/style/controls.h"

#include "core/base/text.h"

#include <QHeaderView>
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

} // namespace

QString menuText(std::string_view text)
{
    return qs(printable(text)).replace('&', "&&");
}

QString scoreText(double score, int decimals)
{
    return std::isfinite(score) ? QString::number(score, 'f', decimals) : "–";
}

QString amountText(double amount)
{
    return std::isfinite(amount) ? qs(numberText(amount, 3)) : "–";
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
    label->setWordWrap(true);
    label->setIndent(explanationIndent);
    label->setFixedWidth(440);
    return label;
}

QLabel* headingLabel(const QString& text)
{
    QLabel* label = plainLabel(text);
    QFont bold;
    bold.setBold(true);
    label->setFont(bold);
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
    return box;
}

QListView* tileView()
{
    auto* view = new QListView;
    view->setFlow(QListView::LeftToRight);
    view->setWrapping(true);
    view->setResizeMode(QListView::Adjust);
    view->setUniformItemSizes(true);
    view->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    view->setFrameShape(QFrame::NoFrame);
    return view;
}

QTableView* tableView(QAbstractItemModel* model, const QString& name, const QString& tip)
{
    auto* view = described(new QTableView, name, tip);
    view->setModel(model);
    view->setSelectionBehavior(QAbstractItemView::SelectRows);
    view->setTabKeyNavigation(false);
    view->setWordWrap(false);
    view->setCornerButtonEnabled(false);
    view->verticalHeader()->hide();
    view->verticalHeader()->setDefaultSectionSize(view->fontMetrics().height() + 6);
    QHeaderView* header = view->horizontalHeader();
    header->setHighlightSections(false);
    header->setTextElideMode(Qt::ElideRight);
    QObject::connect(model, &QAbstractItemModel::modelReset, header, [header] {
        const int usual = header->defaultSectionSize();
        for (int column = 0; column < header->count(); ++column) { // So that a long name can be read.
            if (header->sectionResizeMode(column) == QHeaderView::Interactive)
                header->resizeSection(column, std::clamp(header->sectionSizeHint(column), usual, 3 * usual));
        }
    });
    return view;
}

} // namespace icd
