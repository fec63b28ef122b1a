// TeX's rules, as far as lessons need them. Debian 12 has no library that sets formulas for Qt.

#include "widgets/lessons/typesetting.h"

#include "core/desktop/lessons/formula.h"

#include <QFontMetricsF>
#include <QTransform>

namespace icd {
namespace {

using SetBox = SetFormulaBox;
using Piece = Formula::Kind;

// In units of SetBox::em.
constexpr double axisHeight = 25;
constexpr double ruleThickness = 5;
constexpr double thinSpace = 17;
constexpr double scriptScale = 0.72;

struct MathStyle {
    bool isDisplay = false;
    bool isScript = false;
    bool isBold = false;
};

/// `rise` is that of the part's baseline.
void place(SetBox& box, const SetBox& part, double left, double rise)
{
    box.path.setFillRule(Qt::WindingFill);
    box.path.addPath(part.path.translated(left, -rise));
    box.width = std::max(box.width, left + part.width);
    box.ascent = std::max(box.ascent, part.ascent + rise);
    box.descent = std::max(box.descent, part.descent - rise);
}

SetBox scaled(const SetBox& box, double across, double up)
{
    return {QTransform::fromScale(across, up).map(box.path), across * box.width, up * box.ascent, up * box.descent};
}

SetBox onAxis(const SetBox& box)
{
    const QRectF bounds = box.path.boundingRect();
    const double rise = axisHeight + bounds.center().y();
    return {box.path.translated(0, -rise), box.width, bounds.height() / 2 + axisHeight,
            bounds.height() / 2 - axisHeight};
}

SetBox glyphs(const std::string& text, bool isItalic, bool isBold)
{
    QFont font({"STIXGeneral", "STIX Two Text", "STIX Two Math", "Cambria Math", "Times New Roman"});
    font.setStyleHint(QFont::Serif);
    font.setPixelSize(SetBox::em);
    font.setItalic(isItalic);
    font.setBold(isBold);
    font.setHintingPreference(QFont::PreferNoHinting);
    SetBox box;
    box.path.addText(0, 0, font, QString::fromStdString(text));
    const double overhang = std::max(0.0, -box.path.boundingRect().left()); // As an italic f has.
    box.path.translate(overhang, 0);
    const QRectF bounds = box.path.boundingRect();
    box.width =
        std::max(overhang + QFontMetricsF(font).horizontalAdvance(QString::fromStdString(text)), bounds.right());
    box.ascent = std::max(0.0, -bounds.top());
    box.descent = std::max(0.0, bounds.bottom());
    return box;
}

SetBox rule(double width)
{
    SetBox box{{}, width, ruleThickness / 2, ruleThickness / 2};
    box.path.addRect(0, -ruleThickness / 2, width, ruleThickness);
    return box;
}

/// Each is centred, and has its rise.
SetBox stacked(const std::vector<std::pair<SetBox, double>>& layers)
{
    SetBox box;
    for (const auto& [layer, rise] : layers)
        box.width = std::max(box.width, layer.width);
    for (const auto& [layer, rise] : layers)
        place(box, layer, (box.width - layer.width) / 2, rise);
    return box;
}

SetBox setPiece(const Formula& formula, MathStyle style);

Piece roleOf(const Formula& formula)
{
    return formula.kind == Piece::Scripts ? formula.parts[0].kind : formula.kind;
}

double gapBetween(Piece left, Piece right, const Formula& next)
{
    const auto isName = [](Piece role) {
        return role == Piece::Function || role == Piece::Limit || role == Piece::Large;
    };
    if (left == Piece::Relation || right == Piece::Relation)
        return left == right ? 0 : 28;
    if (left == Piece::Operation || right == Piece::Operation)
        return 22;
    const bool opens = next.text == "(" || next.kind == Piece::Fenced;
    return left == Piece::Punctuation || (isName(left) && (!opens || left != Piece::Function)) || isName(right)
               ? thinSpace
               : 0;
}

SetBox setRow(const Formula& row, MathStyle style)
{
    std::vector<std::pair<SetBox, double>> lines(1);
    Piece last = Piece::Break;
    for (const Formula& part : row.parts) {
        Piece role = roleOf(part);
        if (role == Piece::Operation && (last == Piece::Break || last == Piece::Relation || last == Piece::Punctuation))
            role = Piece::Upright; // A sign, as in x = −1.
        SetBox& line = role == Piece::Break ? lines.emplace_back().first : lines.back().first;
        place(line, setPiece(part, style),
              line.width + (style.isScript || last == Piece::Break ? 0 : gapBetween(last, role, part)), 0);
        last = part.text == "(" || part.text == "[" ? Piece::Break : role;
    }
    for (std::size_t line = 1; line < lines.size(); ++line)
        lines[line].second =
            lines[line - 1].second - std::max(130.0, lines[line - 1].first.descent + 35 + lines[line].first.ascent);
    return stacked(lines);
}

SetBox setSmall(const Formula& formula, MathStyle style)
{
    const double scale = style.isScript ? 0.8 : scriptScale;
    return scaled(setPiece(formula, {false, true, style.isBold}), scale, scale);
}

SetBox setScripts(const Formula& formula, MathStyle style)
{
    const SetBox base = setPiece(formula.parts[0], style);
    const SetBox below = setSmall(formula.parts[1], style);
    const SetBox above = setSmall(formula.parts[2], style);
    if (style.isDisplay && (roleOf(formula) == Piece::Large || roleOf(formula) == Piece::Limit))
        return stacked({{base, 0},
                        {below, below.width > 0 ? -base.descent - 14 - below.ascent : 0},
                        {above, above.width > 0 ? base.ascent + 14 + above.descent : 0}});
    SetBox box = base;
    if (below.width > 0)
        place(box, below, base.width, -std::max(above.width > 0 ? 28.0 : 18.0, base.descent - 5));
    if (above.width > 0)
        place(box, above, base.width + 2, std::max(40.0, base.ascent - 32));
    box.width += 4;
    return box;
}

SetBox setFraction(const Formula& formula, MathStyle style)
{
    const auto setPart = [&](const Formula& part) {
        return style.isDisplay ? setPiece(part, {false, false, style.isBold}) : setSmall(part, style);
    };
    const SetBox above = setPart(formula.parts[0]);
    const SetBox below = setPart(formula.parts[1]);
    const double gap = style.isDisplay ? 16 : 10;
    const double width = std::max(above.width, below.width) + 12;
    return stacked({{above, axisHeight + gap + std::max(above.descent, gap / 2)},
                    {rule(width), axisHeight},
                    {below, axisHeight - gap - std::max(below.ascent, 3.6 * gap)},
                    {{{}, width + 20}, 0}});
}

SetBox setRoot(const SetBox& body)
{
    const double top = -body.ascent - 14;
    const double bottom = body.descent + 6;
    QPainterPath sign({4, bottom - 38});
    for (const QPointF corner :
         {QPointF(14, bottom - 45), QPointF(32, bottom), QPointF(56, top), QPointF(66 + body.width, top)})
        sign.lineTo(corner);
    QPainterPathStroker stroker;
    stroker.setWidth(ruleThickness);
    SetBox box{stroker.createStroke(sign), body.width + 70, ruleThickness - top, bottom + ruleThickness};
    place(box, body, 60, 0);
    return box;
}

SetBox setFenced(const Formula& formula, MathStyle style)
{
    const SetBox body = setPiece(formula.parts[1], style);
    const double height = 2 * std::max(body.ascent - axisHeight, body.descent + axisHeight);
    const auto bracket = [&](const Formula& sign) {
        const SetBox plain = glyphs(sign.text == "." ? "" : sign.text, false, false);
        const double stretch = std::max(1.0, height / std::max(1.0, plain.ascent + plain.descent));
        return plain.width > 0 ? onAxis(scaled(plain, std::pow(stretch, 0.3), stretch)) : plain;
    };
    SetBox box;
    for (const SetBox& part : {bracket(formula.parts[0]), body, bracket(formula.parts[2])})
        place(box, part, box.width, 0);
    return box;
}

SetBox setAccent(const Formula& formula, MathStyle style)
{
    SetBox box = setPiece(formula.parts[0], style);
    const SetBox accent = glyphs(formula.text, false, false);
    const QRectF bounds = accent.path.boundingRect();
    const double width = box.width;
    place(box, accent, 0.58 * width - bounds.center().x(), box.ascent + 7 + bounds.bottom()); // Along the slant.
    box.width = width;
    return box;
}

SetBox setPiece(const Formula& formula, MathStyle style)
{
    switch (formula.kind) {
    case Piece::Row:
        return setRow(formula, style);
    case Piece::Bold:
        return setPiece(formula.parts[0], {style.isDisplay, style.isScript, true});
    case Piece::Accent:
        return setAccent(formula, style);
    case Piece::Root:
        return setRoot(setPiece(formula.parts[0], style));
    case Piece::Fraction:
        return setFraction(formula, style);
    case Piece::Scripts:
        return setScripts(formula, style);
    case Piece::Fenced:
        return setFenced(formula, style);
    case Piece::Space:
        return {{}, thinSpace * static_cast<double>(formula.text.size())};
    case Piece::Large: {
        const double scale = style.isDisplay ? 1.3 : 0.95;
        return onAxis(scaled(glyphs(formula.text, false, false), scale, scale));
    }
    default:
        return glyphs(formula.text, formula.kind == Piece::Variable && !style.isBold, style.isBold);
    }
}

} // namespace

SetFormulaBox typeset(const std::string& latex, bool standsAlone)
{
    return setPiece(parseFormula(latex), {standsAlone});
}

} // namespace icd
