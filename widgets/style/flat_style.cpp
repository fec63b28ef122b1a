#include "widgets/style/flat_style.h"

#include "widgets/style/cell_delegate.h"
#include "widgets/style/theme.h"
#include <QPainter>
#include <QStyleOption>

namespace icd {

namespace {

constexpr double cornerRadius = 5;

bool hasState(const QStyleOption& option, QStyle::State state)
{
    return option.state.testFlags(state);
}

void drawRounded(QPainter& painter, const QRect& area, const QColor& fill, const QColor& rim = Qt::transparent)
{
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(rim);
    painter.setBrush(fill);
    painter.drawRoundedRect(QRectF(area).adjusted(0.5, 0.5, -0.5, -0.5), cornerRadius, cornerRadius);
    painter.restore();
}

void drawField(QPainter& painter, const QStyleOption& option)
{
    const Look look = Look::current();
    const bool isHot = hasState(option, QStyle::State_MouseOver | QStyle::State_Enabled);
    drawRounded(painter, option.rect, look.paper,
                hasState(option, QStyle::State_HasFocus) ? look.accent : withOpacity(look.faint, isHot ? 0.7F : 0.35F));
}

void drawChevron(QPainter& painter, QPointF centre, double down, const QStyleOption& option)
{
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(withOpacity(Look::current().faint, hasState(option, QStyle::State_Enabled) ? 1 : 0.4F), 1.4,
                        Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.drawPolyline(QPolygonF(
        {centre + QPointF(-3.5, -1.5 * down), centre + QPointF(0, 2 * down), centre + QPointF(3.5, -1.5 * down)}));
    painter.restore();
}

void drawRuleUnder(QPainter& painter, const QRect& area)
{
    painter.fillRect(QRect(area.left(), area.bottom(), area.width(), 1), Look::current().rule());
}

void drawButtonPanel(QPainter& painter, const QStyleOption& option, bool isFlat)
{
    const Look look = Look::current();
    const auto* button = qstyleoption_cast<const QStyleOptionButton*>(&option);
    const bool isDefault = button != nullptr && button->features.testFlag(QStyleOptionButton::DefaultButton) &&
                           hasState(option, QStyle::State_Enabled);
    if (!isFlat)
        drawField(painter, option);
    if (hasState(option, QStyle::State_On) || isDefault)
        drawRounded(painter, option.rect, withOpacity(look.accent, 0.16F), isDefault ? look.accent : Qt::transparent);
    if (hasState(option, QStyle::State_Sunken) || hasState(option, QStyle::State_MouseOver | QStyle::State_Enabled))
        drawRounded(painter, option.rect,
                    withOpacity(look.ink, hasState(option, QStyle::State_Sunken) ? 0.12F : 0.06F));
}

} // namespace

FlatStyle::FlatStyle() : QProxyStyle("Fusion") {}

void FlatStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                              const QWidget* widget) const
{
    switch (element) {
    case PE_PanelButtonCommand:
    case PE_PanelButtonTool:
        drawButtonPanel(*painter, *option, element == PE_PanelButtonTool && hasState(*option, State_AutoRaise));
        break;
    case PE_FrameLineEdit:
        drawRounded(*painter, option->rect, Qt::transparent,
                    hasState(*option, State_HasFocus) ? Look::current().accent
                                                      : withOpacity(Look::current().faint, 0.35F));
        break;
    case PE_Frame:
        drawRounded(*painter, option->rect, Qt::transparent, Look::current().rule());
        break;
    case PE_IndicatorArrowDown:
        drawChevron(*painter, QRectF(option->rect).center(), 1, *option);
        break;
    case PE_IndicatorHeaderArrow:
        if (const auto* header = qstyleoption_cast<const QStyleOptionHeader*>(option)) // SortUp is for a falling order.
            drawChevron(*painter, {QRectF(option->rect).center().x(), widget->height() / 2.0},
                        header->sortIndicator == QStyleOptionHeader::SortUp ? 1 : -1, *option);
        break;
    case PE_PanelScrollAreaCorner:
        painter->fillRect(option->rect, Look::current().paper);
        break;
    case PE_PanelItemViewRow:
        if (widget == nullptr || !widget->inherits("QTableView")) // A table's delegate draws a paler selection.
            QProxyStyle::drawPrimitive(element, option, painter, widget);
        break;
    case PE_FrameTabBarBase:
    case PE_FrameTabWidget:
    case PE_IndicatorToolBarSeparator:
        break;
    default:
        QProxyStyle::drawPrimitive(element, option, painter, widget);
    }
}

void FlatStyle::drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                            const QWidget* widget) const
{
    const Look look = Look::current();
    const QRect& area = option->rect;
    if (element == CE_TabBarTabShape) {
        if (hasState(*option, State_Selected) || hasState(*option, State_MouseOver))
            painter->fillRect(QRect(area.left() + 6, area.bottom() - 2, area.width() - 12, 3),
                              hasState(*option, State_Selected) ? look.accent : look.rule());
    } else if (const auto* tab = qstyleoption_cast<const QStyleOptionTab*>(option);
               tab != nullptr && element == CE_TabBarTabLabel) {
        QStyleOptionTab quiet = *tab;
        quiet.palette.setColor(QPalette::WindowText, hasState(*option, State_Selected) ? look.ink : look.faint);
        QProxyStyle::drawControl(element, &quiet, painter, widget);
    } else if (element == CE_HeaderSection || element == CE_HeaderEmptyArea || element == CE_ToolBar) {
        painter->fillRect(area, element == CE_ToolBar ? option->palette.window() : look.paper);
        drawRuleUnder(*painter, area);
    } else if (const auto* header = qstyleoption_cast<const QStyleOptionHeader*>(option);
               header != nullptr && element == CE_HeaderLabel) {
        const int indent =
            header->section > 0 && header->textAlignment.testFlag(Qt::AlignLeft) ? CellDelegate::indent : 0;
        painter->setPen(look.faint);
        painter->drawText(area.adjusted(indent, 0, 0, 0), header->textAlignment.toInt() | Qt::TextSingleLine,
                          option->fontMetrics.elidedText(header->text, Qt::ElideRight, area.width() - indent + 1));
    } else if (const auto* tool = qstyleoption_cast<const QStyleOptionToolButton*>(option);
               tool != nullptr && tool->toolButtonStyle == Qt::ToolButtonTextBesideIcon && !tool->icon.isNull()) {
        QStyleOptionToolButton centred = *tool;
        centred.rect.adjust(5, 0, 0, 0);
        QProxyStyle::drawControl(element, &centred, painter, widget);
    } else if (element == CE_Splitter) {
        painter->fillRect(area, look.rule());
    } else if (const auto* bar = qstyleoption_cast<const QStyleOptionProgressBar*>(option);
               bar != nullptr && element == CE_ProgressBar) {
        QRect track(area.left(), area.center().y() - 2, area.width(), 5);
        drawRounded(*painter, track, withOpacity(look.accent, 0.25F));
        track.setWidth(bar->maximum > 0 ? track.width() * std::max(0, bar->progress) / bar->maximum : 0);
        if (track.width() > 2)
            drawRounded(*painter, track, look.accent);
    } else {
        QProxyStyle::drawControl(element, option, painter, widget);
    }
}

void FlatStyle::drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                                   const QWidget* widget) const
{
    const auto middleOf = [&](SubControl part) {
        return QRectF(subControlRect(control, option, part, widget)).center();
    };
    if (control == CC_ComboBox) {
        drawField(*painter, *option);
        drawChevron(*painter, middleOf(SC_ComboBoxArrow), 1, *option);
    } else if (control == CC_SpinBox) {
        drawField(*painter, *option);
        drawChevron(*painter, middleOf(SC_SpinBoxUp) + QPointF(0, 1), -1, *option);
        drawChevron(*painter, middleOf(SC_SpinBoxDown) - QPointF(0, 1), 1, *option);
    } else if (control == CC_ScrollBar) {
        const QWidget* area =
            widget != nullptr && widget->parentWidget() != nullptr ? widget->parentWidget()->parentWidget() : nullptr;
        painter->fillRect(option->rect, option->palette.color(area != nullptr && area->inherits("QScrollArea")
                                                                  ? area->backgroundRole()
                                                                  : QPalette::Base));
        drawRounded(*painter, subControlRect(control, option, SC_ScrollBarSlider, widget).adjusted(2, 2, -2, -2),
                    withOpacity(Look::current().faint, hasState(*option, State_MouseOver) ? 0.7F : 0.4F));
    } else if (const auto* tool = qstyleoption_cast<const QStyleOptionToolButton*>(option); tool != nullptr) {
        QStyleOptionToolButton plain = *tool;
        plain.features.setFlag(QStyleOptionToolButton::HasMenu, false);
        QProxyStyle::drawComplexControl(control, &plain, painter, widget);
    } else {
        QProxyStyle::drawComplexControl(control, option, painter, widget);
    }
}

QSize FlatStyle::sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& contents,
                                  const QWidget* widget) const
{
    const QSize usual = QProxyStyle::sizeFromContents(type, option, contents, widget);
    switch (type) {
    case CT_PushButton:
    case CT_ToolButton:
        return usual + QSize(8, 2);
    case CT_ComboBox:
    case CT_SpinBox:
    case CT_LineEdit:
        return usual.expandedTo({0, option->fontMetrics.height() + 11});
    case CT_TabBarTab:
        return usual + QSize(2, 8);
    default:
        return usual;
    }
}

int FlatStyle::pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const
{
    switch (metric) {
    case PM_SplitterWidth:
        return 1;
    case PM_ScrollBarExtent:
        return 11;
    case PM_TabBarTabShiftVertical:
    case PM_TabBarBaseOverlap:
    case PM_TabBarTabOverlap:
        return 0;
    case PM_HeaderMargin:
        return 6;
    default:
        return QProxyStyle::pixelMetric(metric, option, widget);
    }
}

int FlatStyle::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                         QStyleHintReturn* returned) const
{
    return hint == SH_ComboBox_Popup || hint == SH_DialogButtonBox_ButtonsHaveIcons
               ? 0
               : QProxyStyle::styleHint(hint, option, widget, returned);
}

} // namespace icd
