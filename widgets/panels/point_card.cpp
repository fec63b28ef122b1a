#include "widgets/panels/point_card.h"

#include "widgets/style/controls.h"
#include "widgets/style/marks.h"

namespace icd {
namespace {

/// Null until the worker has one.
const PointCard* cardOf(const Frame& frame, const LabelledRows& points, int point)
{
    return frame.cards && std::ssize(*frame.cards) == points.size() ? &(*frame.cards)[point] : nullptr;
}

QString titleOf(const Frame& frame, const LabelledRows& points, int point)
{
    return qs(fmt::format("Point {}: {}", point + 1, labelPhrase(frame.info->data->encoding, points, point)));
}

QString standingOf(const PointCard* card)
{
    return card == nullptr ? "…" : qs("stands for " + counted(card->summary.rows, "row"));
}

QString needOf(const PointCard* card)
{
    return "loss without it " + (card != nullptr && card->need ? signedText(*card->need, 4) : "…");
}

/// How it is tied to the selected rows, if at all.
QString linkOf(const Frame& frame, const PointCard* card, int point)
{
    const std::vector<float> none;
    const std::vector<float>& reliance = frame.explanation ? frame.explanation->reliance : none;
    if (std::ranges::count(largestOf(reliance, 3), point) > 0)
        return QString("leant on, %1%").arg(qRound(100 * reliance[point]));
    return card != nullptr && card->summary.askedRows > 0 ? QString("%1 selected").arg(card->summary.askedRows)
                                                          : QString();
}

} // namespace

QImage imageOf(const Matrix& shades)
{
    const Look look = Look::current();
    QImage image(static_cast<int>(shades.cols()), static_cast<int>(shades.rows()), QImage::Format_RGB32);
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            const auto grey = static_cast<int>(255 * (look.dark ? shades(y, x) : 1 - shades(y, x)));
            image.setPixel(x, y, qRgb(grey, grey, grey));
        }
    }
    return image;
}

CardPainter::CardPainter(QPainter& painter, const Frame& frame, const LabelledRows& points, int pictureWidth)
    : m_painter(painter), m_frame(frame), m_data(*frame.info->data), m_points(points), m_pictureWidth(pictureWidth),
      m_line(painter.fontMetrics().height() + 1)
{
}

QSize CardPainter::leastSize(const QFontMetrics& metrics, int pictureWidth)
{
    const int line = metrics.height() + 1;
    return {(pictureWidth > 0 ? 15 : 22) * line, (pictureWidth > 0 ? 8 : 4 + PointCard::traitCount) * line + 18};
}

void CardPainter::draw(const QRect& cell, int point, bool isSelected)
{
    const Look look = Look::of(m_data.encoding);
    const PointCard* card = cardOf(m_frame, m_points, point);
    const QString link = linkOf(m_frame, card, point);
    const int label = m_points.labels.stratum(point);
    m_painter.save();
    m_painter.setRenderHint(QPainter::Antialiasing);
    m_painter.setRenderHint(QPainter::SmoothPixmapTransform, false);
    m_painter.setPen(isSelected || !link.isEmpty() ? QPen(look.accent, isSelected ? 3 : 1.5) : QPen(Qt::NoPen));
    m_painter.setBrush(look.regionColour(label, 0.3F));
    m_painter.drawRoundedRect(cell.adjusted(3, 3, -3, -3), 5, 5);

    const QRectF inside = cell.adjusted(11, 8, -11, -8);
    const auto line = [&](int index) {
        return QRectF(inside.left(), inside.top() + index * m_line, inside.width(), m_line);
    };
    const auto widthOf = [&](const QString& text) {
        return m_painter.fontMetrics().horizontalAdvance(text) + m_line / 2;
    };
    const QString corner = m_pictureWidth > 0 ? link : standingOf(card);
    MarkPainter(m_painter, Mark::Point, 0.28 * m_line, look)
        .draw({inside.left() + 0.3 * m_line, line(0).center().y()}, label);
    drawText(line(0), corner, m_pictureWidth > 0 ? look.accent : look.ink, Qt::AlignRight);
    drawText(line(1), m_pictureWidth > 0 || card == nullptr ? standingOf(card) : qs(card->summary.outcomeText),
             m_pictureWidth > 0 ? look.faint : look.ink);
    drawText(line(2), needOf(card), look.faint);
    if (m_pictureWidth == 0)
        drawText(line(2), link, look.accent, Qt::AlignRight);
    const PointCard pending;
    if (m_pictureWidth > 0)
        drawPictures(inside.adjusted(0, 3 * m_line + 3, 0, 0), point, card != nullptr ? *card : pending);
    else if (card != nullptr)
        drawValues(inside.adjusted(0, 3 * m_line + 2, 0, 0), point, *card);
    const QRectF title = line(0).adjusted(m_line, 0, -widthOf(corner), 0);
    QFont bold = m_painter.font();
    bold.setBold(true);
    m_painter.setFont(bold);
    drawText(title, titleOf(m_frame, m_points, point), look.ink);
    m_painter.restore();
}

void CardPainter::drawText(const QRectF& area, const QString& text, const QColor& colour, Qt::Alignment side)
{
    m_painter.setPen(colour);
    m_painter.drawText(area, (side | Qt::AlignVCenter).toInt() | Qt::TextSingleLine,
                       m_painter.fontMetrics().elidedText(text, Qt::ElideRight, static_cast<int>(area.width())));
}

void CardPainter::drawValues(const QRectF& area, int point, const PointCard& card)
{
    constexpr int shownRows = 2;
    const Look look = Look::current();
    const RealRows rows(m_data);
    const double nameWidth = 0.27 * area.width();
    const double valueWidth = (area.width() - nameWidth) / (2 + shownRows);
    const auto put = [&](int line, int column, const std::string& text, const QColor& colour) {
        const double left = column == 0 ? 0 : nameWidth + (column - 1) * valueWidth;
        drawText({area.left() + left, area.top() + line * m_line, (column == 0 ? nameWidth : valueWidth) - 3, m_line},
                 qs(printable(text)), colour);
    };
    const auto nearest = static_cast<int>(std::min<std::size_t>(shownRows, card.nearest.size()));
    put(0, 1, "point", look.faint);
    put(0, 2, "table", look.faint);
    for (int rank = 0; rank < nearest; ++rank)
        put(0, 3 + rank, fmt::format("#{}", rows.number(card.nearest[rank].row)), look.faint);
    for (int line = 1; line <= std::min<std::ptrdiff_t>(PointCard::traitCount, std::ssize(card.summary.traits));
         ++line) {
        const Trait& trait = card.summary.traits[line - 1];
        const FeatureEncoding& feature = m_data.encoding.features[trait.column];
        put(line, 0, m_data.encoding.featureName(trait.column), look.faint);
        put(line, 1, feature.briefText(m_points.features(point, trait.column)), look.ink);
        put(line, 2, feature.briefText(trait.usual), look.faint);
        for (int rank = 0; rank < nearest; ++rank)
            put(line, 3 + rank, rows.text(card.nearest[rank].row, trait.column), look.faint);
    }
}

void CardPainter::drawPictures(const QRectF& area, int point, const PointCard& card)
{
    const Look look = Look::current();
    const auto put = [&](QRectF box, const Eigen::RowVectorXf& cells) {
        const QImage image = imageOf(m_frame.info->overview->pixels.pictureOf(cells, m_pictureWidth));
        box.setSize(QSizeF(image.size()).scaled(box.size(), Qt::KeepAspectRatio));
        m_painter.drawImage(box, image);
    };
    put({area.topLeft(), QSizeF(area.height(), area.height())}, m_points.features.row(point));
    const QRectF beside = area.adjusted(area.height() + 8, 0, 0, 0);
    const double stride = beside.width() / 3;
    drawText({beside.topLeft(), QSizeF(beside.width(), m_line)}, "nearest real rows", look.faint);
    for (int rank = 0; rank < std::ssize(card.nearest); ++rank)
        put({beside.left() + rank * stride, beside.top() + m_line + 2, stride - 4, beside.height() - m_line - 2},
            m_data.training.features.row(card.nearest[rank].row));
}

QString cardText(const Frame& frame, const LabelledRows& points, int point)
{
    const PointCard* card = cardOf(frame, points, point);
    QStringList lines{titleOf(frame, points, point), card == nullptr ? "…" : qs(card->summary.text()), needOf(card),
                      linkOf(frame, card, point)};
    lines.removeAll(QString());
    return lines.join('\n');
}

} // namespace icd
