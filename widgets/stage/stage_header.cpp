#include "widgets/stage/stage_header.h"

#include "widgets/stage/stage_painter.h"
#include "widgets/style/controls.h"
#include "widgets/style/marks.h"

namespace icd {
namespace {

constexpr int oneLine = Qt::AlignVCenter | Qt::TextSingleLine;

struct LegendEntries {
    QString title;
    std::vector<std::string> names;
    Look look;
    std::function<int(int)> markOf = std::identity();
    std::function<bool(int)> isShown = [](int) { return true; };
};

std::vector<QRectF> drawLegend(QPainter& painter, LegendEntries entries, QRectF legend)
{
    const Look& look = entries.look;
    const QFontMetricsF metrics(painter.font());
    std::vector<std::string>& names = entries.names;
    const double line = legend.height();
    const auto spareWidth = [&] { // Once every entry has its mark and its whole name.
        double left = legend.width();
        for (const std::string& name : names)
            left -= metrics.horizontalAdvance(qs(printable(name))) + 1.5 * line;
        return left;
    };
    if (look.bands > 2 && spareWidth() < 0) // The two ends explain a scale of bands.
        std::fill(names.begin() + 1, names.begin() + look.bands - 1, std::string());
    const double spare = spareWidth();
    painter.setPen(look.ink);
    if (const double width = metrics.horizontalAdvance(entries.title) + line / 2;
        !entries.title.isEmpty() && width <= spare) {
        painter.drawText(legend, oneLine, entries.title);
        legend.setLeft(legend.left() + width);
    }
    const double widest = spare >= 0 ? legend.width() : legend.width() / static_cast<double>(names.size()) - 1.5 * line;
    MarkPainter marks(painter, Mark::Point, 0.27 * line, look);
    std::vector<QRectF> places;
    for (int entry = 0; entry < std::ssize(names); ++entry) {
        const QString name = metrics.elidedText(qs(printable(names[entry])), Qt::ElideRight,
                                                std::max(widest, (names.size() > 10 ? 5 : 0.8) * line));
        const QString rest = QString("+%1 more").arg(std::ssize(names) - entry);
        const double reserved = entry + 1 < std::ssize(names) ? metrics.horizontalAdvance(rest) + line / 2 : 0;
        const double width = line + metrics.horizontalAdvance(name);
        if (width + reserved > legend.width()) {
            painter.setPen(look.faint);
            painter.drawText(legend.adjusted(0, 0, line, 0), oneLine, rest);
            break;
        }
        painter.setOpacity(entries.isShown(entry) ? 1 : 0.35);
        marks.draw({legend.left() + 0.4 * line, legend.center().y()}, entries.markOf(entry));
        painter.setPen(look.ink);
        painter.drawText(legend.adjusted(line, 0, line, 0), oneLine, name);
        painter.setOpacity(1);
        places.emplace_back(legend.topLeft(), QSizeF(width + line / 4, line));
        legend.setLeft(legend.left() + width + line / 2);
    }
    return places;
}

} // namespace

QString legendTitle(const Dataset& data)
{
    return data.table && data.table->label().name != "class" ? qs(printable(data.table->label().name, 24)) + ":"
                                                             : QString();
}

void drawKey(QPainter& painter, QRectF rest, bool hasHints)
{
    const Look look = Look::current();
    const QFontMetricsF metrics(painter.font());
    const double line = rest.height();
    const auto entry = [&](const QString& text, const std::function<void(QPointF)>& drawSymbol) {
        const double width = line + metrics.horizontalAdvance(text);
        if (width <= rest.width()) {
            drawSymbol({rest.left() + 0.4 * line, rest.center().y()});
            painter.setPen(look.faint);
            painter.drawText(rest.adjusted(line, 0, line, 0), oneLine, text);
        }
        rest.setLeft(rest.left() + width + line / 2);
    };
    const auto markEntry = [&](const QString& text, Mark mark, double size) {
        entry(text,
              [&](QPointF centre) { MarkPainter(painter, mark, size * line).draw(centre, MarkPainter::anyClass); });
    };
    markEntry("point", Mark::Point, 0.27);
    markEntry("training row", Mark::TrainingRow, 0.13);
    markEntry("test row", Mark::TestRow, 0.17);
    if (!hasHints)
        return;
    entry("a prediction leans on", [&](QPointF centre) {
        painter.setPen(QPen(look.accent, 0.15 * line));
        painter.drawLine(centre - QPointF(0.35 * line, 0), centre + QPointF(0.35 * line, 0));
    });
    entry("Shift+drag: lasso", [&](QPointF centre) {
        painter.setPen(QPen(look.accent, 1.5, Qt::DotLine));
        painter.setBrush(Qt::NoBrush);
        painter.drawEllipse(centre, 0.35 * line, 0.25 * line);
    });
}

int headerLines(const Scene& scene)
{
    return 1 + (scene.caption.isEmpty() ? 0 : 1) +
           (scene.colouring || (scene.showsKey && scene.caption.isEmpty()) ? 1 : 0);
}

std::vector<QRectF> drawHeader(QPainter& painter, const Scene& scene, const QRectF& strip)
{
    const QFontMetricsF metrics(painter.font());
    const double line = metrics.height() + 4;
    const QRectF legend(strip.left(), strip.bottom() - line - 2, strip.width(), line);
    const QRectF above = legend.translated(0, -line);
    const QRectF top = legend.translated(0, -line * (headerLines(scene) - 1));
    painter.setPen(Look::current().ink);
    const QFont usual = painter.font();
    QFont fitted = usual; // It shrinks a little before it loses its end, which is the score.
    fitted.setPointSizeF(usual.pointSizeF() *
                         std::clamp(0.95 * strip.width() / (1 + metrics.horizontalAdvance(scene.caption)), 0.7, 1.0));
    painter.setFont(fitted);
    painter.drawText(top, oneLine, QFontMetricsF(fitted).elidedText(scene.caption, Qt::ElideRight, strip.width()));
    painter.setFont(usual);
    if (const std::shared_ptr<const Binning>& colouring = scene.colouring) {
        std::vector<std::string> names(colouring->bins.size());
        std::ranges::transform(colouring->bins, names.begin(), &Binning::Bin::name);
        drawLegend(painter,
                   {"Rows by " + qs(colouring->title) + ":", names, lookOfRows(scene),
                    [&](int bin) { return markOfBin(*colouring, bin); }},
                   above);
    } else if (scene.showsKey && scene.caption.isEmpty()) {
        drawKey(painter, above, true);
    }
    const Dataset& data = *scene.info->data;
    return drawLegend(painter,
                      {legendTitle(data), data.encoding.strata, Look::of(data.encoding), std::identity(),
                       [&](int label) { return scene.shows(label); }},
                      legend);
}

QString mapNote(const Scene& scene)
{
    const std::shared_ptr<const DecisionMap>& map = scene.pane.map;
    if (!map || !scene.layers.shading || !scene.plane.hidesColumns())
        return {};
    QString kind = map->presence.empty()   ? "A slice, with all else at its mean"
                   : map->curve.size() > 0 ? "The mean for nearby rows"
                                           : "Shaded from nearby rows";
    if (map->checkedRows == 0)
        return kind;
    return kind + qs(fmt::format("{}{}% of {}",
                                 scene.info->data->encoding.isRegression() ? ". It is about right for "
                                                                           : ". It matches the prediction for ",
                                 100 * map->agreeingRows / map->checkedRows, counted(map->checkedRows, "test row")));
}

QString gapNote(const Scene& scene)
{
    const std::vector<int> gaps = scene.info->overview->gapsOn(scene.plane);
    return gaps.empty() ? QString() : qs("Not drawn: " + counted(std::ssize(gaps), "row") + " with a gap");
}

void drawMapNote(QPainter& painter, const Scene& scene, const QRectF& area)
{
    const QFontMetricsF metrics(painter.font());
    QStringList parts{mapNote(scene), gapNote(scene)};
    parts.removeAll(QString());
    const QString note = metrics.elidedText(parts.join(". "), Qt::ElideMiddle, area.width() - 12);
    if (note.isEmpty())
        return;
    const double line = metrics.height() + 4;
    const QRectF box(area.left() + 1, area.bottom() - line - 1, metrics.horizontalAdvance(note) + 10, line);
    painter.fillRect(box, Look::current().paper);
    painter.setPen(Look::current().faint);
    painter.drawText(box, Qt::AlignCenter, note);
}

} // namespace icd
