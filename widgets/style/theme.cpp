#include "widgets/style/theme.h"
#include "core/data/encoding/encoding.h"

#include "core/findings/ink.h"
#include "widgets/style/flat_style.h"
#include <QApplication>
#include <QFont>
#include <QPalette>
#include <QStyle>
#include <array>
#include <cmath>
#include <numbers>

namespace icd {
namespace {

/// Corners on a circle, starting `turn` of the way round from the top. With `inner`, every second one is drawn in.
QPainterPath polygon(int corners, double radius, double turn = 0, double inner = 1)
{
    QPolygonF outline;
    for (int corner = 0; corner < corners; ++corner) {
        const double angle = 2 * std::numbers::pi * (turn + static_cast<double>(corner) / corners);
        outline << radius * (corner % 2 == 1 ? inner : 1) * QPointF(std::sin(angle), -std::cos(angle));
    }
    QPainterPath path;
    path.addPolygon(outline);
    path.closeSubpath();
    return path;
}

std::array<QPainterPath, Look::shapeCount> makeShapes()
{
    QPainterPath circle;
    circle.addEllipse(QPointF(), 1, 1);
    QPainterPath plus;
    plus.setFillRule(Qt::WindingFill);
    plus.addRect(-1.15, -0.48, 2.3, 0.96);
    plus.addRect(-0.48, -1.15, 0.96, 2.3);
    plus = plus.simplified();
    return {circle,
            polygon(4, 1.25, 0.125),
            polygon(3, 1.4),
            polygon(4, 1.3),
            polygon(3, 1.4, 0.5),
            plus,
            polygon(10, 1.45, 0, 0.55),
            QTransform().rotate(45).map(plus),
            polygon(3, 1.4, 0.25),
            polygon(5, 1.15)};
}

} // namespace

void applyTheme(bool dark)
{
    if (dynamic_cast<FlatStyle*>(QApplication::style()) == nullptr) {
        QApplication::setStyle(new FlatStyle);
        QFont font = QApplication::font();
        font.setFamilies(QStringList{"Roboto"} + font.families()); // Its digits have one width, so numbers line up.
        font.setPointSizeF(std::max(10.0, font.pointSizeF()));
        font.setHintingPreference(QFont::PreferVerticalHinting);
        QApplication::setFont(font);
    }
    const QColor window(dark ? 0x22252a : 0xf6f7f9);
    const Look look = Look::ofTheme(dark);
    QPalette palette(dark ? QColor(0x363a42) : window, window);
    for (const QPalette::ColorRole role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, look.ink);
        palette.setColor(QPalette::Disabled, role, QColor(dark ? 0x737985 : 0x9aa0aa));
    }
    palette.setColor(QPalette::Base, look.paper);
    palette.setColor(QPalette::Disabled, QPalette::Light, window); // Or else disabled text gets a shadow.
    palette.setColor(QPalette::AlternateBase, window);
    palette.setColor(QPalette::ToolTipBase, window);
    palette.setColor(QPalette::PlaceholderText, look.faint);
    palette.setColor(QPalette::Highlight, look.accent);
    palette.setColor(QPalette::HighlightedText, Qt::white);
    QApplication::setPalette(palette);
}

Look Look::ofTheme(bool dark, int bands)
{
    return {dark,
            QColor(dark ? 0x191b1f : 0xffffff),
            QColor(dark ? 0xeceff4 : 0x16181d),
            QColor(dark ? 0xa3aab7 : 0x5d6470),
            QColor(dark ? 0x7d6ee0 : 0x5b4bc4), // No class of the first eight has it.
            bands};
}

Look Look::of(const Encoding& encoding)
{
    return current(encoding.isRegression() ? static_cast<int>(encoding.strata.size()) : 0);
}

Look Look::current(int bands)
{
    const QPalette palette = QApplication::palette();
    return {palette.base().color().lightness() < 128, palette.base().color(),      palette.text().color(),
            palette.placeholderText().color(),        palette.highlight().color(), bands};
}

QColor Look::classColour(int label) const
{
    if (bands > 1) { // From violet to gold. It grows lighter all the way, so it can be read without the hues.
        const float height = static_cast<float>(label) / static_cast<float>(bands - 1);
        return QColor::fromHsvF(std::lerp(0.74F, 0.13F, height), dark ? 0.65F : 0.85F,
                                std::lerp(dark ? 0.7F : 0.5F, 0.93F, height * height));
    }
    return (dark ? darkColours : lightColours)[(firstColour + label) % lightColours.size()];
}

const QPainterPath& Look::classShape(int label)
{
    static const std::array<QPainterPath, Look::shapeCount> shapes = makeShapes();
    return shapes[(label + label / shapes.size()) % shapes.size()];
}

QColor Look::regionColour(int label, float margin) const
{
    const QColor full = classColour(label);
    const float share = margin * 0.36F;
    return QColor::fromRgbF(std::lerp(paper.redF(), full.redF(), share),
                            std::lerp(paper.greenF(), full.greenF(), share),
                            std::lerp(paper.blueF(), full.blueF(), share));
}

} // namespace icd
