#include "widgets/style/theme.h"
#include "core/data/encoding/encoding.h"

#include <QApplication>
#include <QPalette>
#include <QStyle>
#include <array>
#include <cmath>
#include <numbers>

namespace icd {
namespace {

// Seven colours of Okabe and Ito and three of Paul Tol, which stay apart under the common colour-vision deficiencies.
// The dark theme has lighter versions of those that would sink into it.
constexpr std::array<QRgb, 10> lightColours{0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00,
                                            0x56b4e9, 0x882255, 0x999933, 0x332288, 0x777777};
constexpr std::array<QRgb, 10> darkColours{0x2b8fd6, 0xee7422, 0x12b388, 0xdd8fba, 0xf0b429,
                                           0x9adcff, 0xb8406f, 0xb5b548, 0x8572e8, 0xa0a0a0};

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
    if (QApplication::style()->name() != "fusion")
        QApplication::setStyle("Fusion"); // The only style that obeys a palette everywhere.
    const QColor window(dark ? 0x272a30 : 0xf3f4f6);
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
    return (dark ? darkColours : lightColours)[label % lightColours.size()];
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
