#include "widgets/lessons/prose_view.h"

#include "core/base/text.h"
#include "widgets/lessons/typesetting.h"
#include "widgets/style/controls.h"
#include "widgets/style/theme.h"

#include <QApplication>
#include <QDesktopServices>
#include <QPainter>
#include <QScrollBar>
#include <QtMath>

namespace icd {
namespace {

constexpr double proseScale = 1.15;
constexpr double formulaScale = 1.16; // A serif face looks smaller than the text's.
constexpr int proseGutter = 28;       // For the margins and a scroll bar.

} // namespace

ProseView::ProseView(const QString& name, bool fits) : m_fits(fits)
{
    setObjectName(name);
    setAccessibleName(name);
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::TabFocus);
    setOpenLinks(false);
    viewport()->setAutoFillBackground(false);
    connect(this, &QTextBrowser::anchorClicked, [](const QUrl& address) {
        if (!address.scheme().isEmpty())
            QDesktopServices::openUrl(address);
    });
}

void ProseView::setProse(Prose prose, std::shared_ptr<const Pictures> pictures)
{
    m_prose = std::move(prose);
    m_pictures = std::move(pictures);
    m_decoded.clear();
    layOut();
}

QVariant ProseView::loadResource(int /*type*/, const QUrl& name)
{
    const std::size_t index = name.path().toUInt();
    return index < m_images.size() ? m_images[index]() : QImage();
}

void ProseView::changeEvent(QEvent* event)
{
    QTextBrowser::changeEvent(event);
    if (event->type() == QEvent::FontChange || event->type() == QEvent::PaletteChange)
        layOut();
}

void ProseView::resizeEvent(QResizeEvent* event)
{
    QTextBrowser::resizeEvent(event);
    if (maximumViewportSize() != m_room) // Not for a scroll bar that comes or goes.
        layOut();
}

void ProseView::layOut()
{
    m_room = maximumViewportSize();
    const double least = 0.9 * QApplication::font().pointSizeF() / font().pointSizeF();
    double scale = proseScale;
    while (m_fits && scale > least) {
        QTextDocument trial;
        // With room for a scroll bar, or one that an earlier card had would wrap the lines and keep itself needed.
        trial.setTextWidth(m_room.width() - verticalScrollBar()->sizeHint().width());
        fill(trial, scale);
        if (trial.size().height() <= m_room.height() && trial.idealWidth() <= m_room.width())
            break;
        scale = std::max(least, 0.95 * scale);
    }
    fill(*document(), scale);
    moveCursor(QTextCursor::Start);
}

void ProseView::fill(QTextDocument& text, double scale)
{
    QFont type = font();
    type.setPointSizeF(scale * type.pointSizeF());
    m_images.clear();
    const Look look = Look::current();
    text.setDefaultFont(type);
    text.setIndentWidth(1.3 * QFontMetrics(type).height());
    text.setDefaultStyleSheet(
        QString("p, ul, ol, h3, table { margin-top: 0; margin-bottom: %1px } td, th { padding: %2px }"
                "a { color: %3 } .option { color: %4; text-decoration: none }"
                ".choice { background: %5 } .chosen { background: %6 }")
            .arg(QFontMetrics(type).height() / 2)
            .arg(QFontMetrics(type).height() / 4)
            .arg(look.accent.name(), look.ink.name(), look.paper.name(),
                 look.dark ? look.accent.darker(190).name() : look.accent.lighter(185).name()));
    text.setHtml(qs(finishedHtml(
        m_prose, [&](const std::string& latex, bool standsAlone) { return addFormula(latex, standsAlone, type); },
        [&](const std::string& name, const std::string& description) {
            return addPicture(name, description, scale);
        })));
}

std::string ProseView::addImage(QSize size, const std::string& description, std::function<QImage()> draw)
{
    m_images.push_back(std::move(draw));
    return fmt::format("{}{}{}{}{}{}{}{}{}", R"(<img style="vertical-align: middle" src="part:)", m_images.size() - 1,
                       R"(" width=")", size.width(), R"(" height=")", size.height(), R"(" alt=")",
                       plainProse(description), R"(">)");
}

std::string ProseView::addFormula(const std::string& latex, bool standsAlone, const QFont& type)
{
    const SetFormulaBox box = typeset(latex, standsAlone);
    const double unit = std::min(formulaScale * QFontInfo(type).pixelSize() / SetFormulaBox::em,
                                 std::max(20, m_room.width() - proseGutter) / (box.width + 1));
    // Qt centres an image a quarter of the x-height above the baseline.
    const double middle = standsAlone ? unit * (box.ascent - box.descent) / 2 : QFontMetricsF(type).xHeight() / 4;
    const int half = qCeil(std::max(unit * box.ascent - middle, unit * box.descent + middle));
    const QSize size(qCeil(unit * box.width) + 1, 2 * half + 1);
    const std::string tag = addImage(size, latex, [=, ratio = devicePixelRatioF()] {
        QImage image(size * ratio, QImage::Format_ARGB32_Premultiplied);
        image.setDevicePixelRatio(ratio);
        image.fill(Qt::transparent);
        QPainter painter(&image);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.translate(0.5, qRound(half + 0.5 + middle));
        painter.scale(unit, unit);
        painter.setPen(QPen(Look::current().ink, 1.2)); // Or hairlines fade beside the text.
        painter.setBrush(Look::current().ink);
        painter.drawPath(box.path);
        return image;
    });
    return standsAlone ? R"(<p align="center">)" + tag + "</p>" : tag + "&#8288;"; // Which holds on to a full stop.
}

std::string ProseView::addPicture(const std::string& name, const std::string& description, double scale)
{
    if (!m_decoded.contains(name) && m_pictures)
        m_decoded[name] = QImage::fromData(QByteArray::fromStdString(m_pictures->at(name)));
    const QImage picture = m_decoded[name];
    if (picture.isNull())
        return plainProse(fmt::format("[{} cannot be shown] {}", name, description));
    const QSize room = QSize(m_room.width() - proseGutter, qRound(0.65 * scale * m_room.height())).expandedTo({20, 20});
    const QSize size = picture.size().scaled(room.boundedTo(picture.size()), Qt::KeepAspectRatio).expandedTo({1, 1});
    return addImage(size, description, [=, ratio = devicePixelRatioF()] {
        return picture.scaled(size * ratio, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    });
}

} // namespace icd
