#include "widgets/lessons/slide_figure.h"

#include "widgets/lessons/chart_plot.h"
#include "widgets/stage/stage_painter.h"
#include "widgets/stage/stage_plot.h"
#include "widgets/style/controls.h"
#include "widgets/style/sketch_painter.h"

namespace icd {

Scene sceneOf(const StagePicture& picture)
{
    Sketch both = picture.sketch;
    both.add(picture.rowSketch);
    return {.info = picture.info,
            .history = picture.history,
            .pane = picture.pane,
            .plane = picture.shownPlane(),
            .region = picture.region,
            .layers = {.gradients = picture.showsGradients},
            .caption = qs(picture.pane.title),
            .sketch = std::make_shared<const Sketch>(std::move(both)),
            .numbersPoints = picture.numbersPoints,
            .isToScale = picture.isToScale()};
}

QRect areaOf(const Region& place, QSize size)
{
    const auto pixel = [&](double x, double y) {
        return QPoint(qRound(x * size.width()), qRound((1 - y) * size.height()));
    };
    return {pixel(place.left, place.top), pixel(place.right, place.bottom) - QPoint(1, 1)};
}

void drawDiagram(QPainter& painter, const Sketch& diagram, QSize size, double magnification)
{
    drawSketch(painter, diagram, StagePainter::toPixels({0, 1, 0, 1}, QRect({}, size).marginsRemoved({8, 8, 8, 8})),
               magnification);
}

Drawing drawingOf(const Slide& slide, const QString& name)
{
    const auto paint = [slide](QCPPainter& painter, QSize size) {
        const std::vector<Region> places = slide.layout();
        auto place = places.begin();
        const auto paintPart = [&](const std::function<void(QSize)>& part) {
            const QRect area = areaOf(*place++, size);
            painter.save();
            painter.translate(area.topLeft());
            part(area.size());
            painter.restore();
        };
        for (const StagePicture& picture : slide.stages)
            paintPart([&](QSize part) { StagePlot::figureOf(sceneOf(picture), part).paint(painter); });
        if (slide.diagram)
            paintPart([&](QSize part) { drawDiagram(painter, *slide.diagram, part, 1); });
        for (const Chart& chart : slide.charts) {
            ChartPlot plot;
            plot.setChart(chart);
            paintPart([&](QSize part) { plot.toPainter(&painter, part.width(), part.height()); });
        }
    };
    return {name, paint, qs(slide.moment.empty() ? slide.finding : slide.moment + " · " + slide.finding),
            !slide.stages.empty()};
}

} // namespace icd
