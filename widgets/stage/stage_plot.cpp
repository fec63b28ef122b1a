#include "widgets/stage/stage_plot.h"

#include "widgets/stage/stage_axis.h"
#include "widgets/stage/stage_header.h"
#include "widgets/stage/stage_painter.h"
#include "widgets/style/sketch_painter.h"

namespace icd {
namespace {

class PaintedItem : public QCPLayerable {
public:
    PaintedItem(QCPLayer* layer, std::function<void(QCPPainter&)> paint)
        : QCPLayerable(layer->parentPlot(), layer->name()), m_paint(std::move(paint))
    {
    }

protected:
    void applyDefaultAntialiasingHint(QCPPainter* /*painter*/) const override {}
    void draw(QCPPainter* painter) override { m_paint(*painter); }

private:
    std::function<void(QCPPainter&)> m_paint;
};

QCPLayer* addBackdropLayer(QCustomPlot& plot)
{
    plot.addLayer("backdrop", plot.layer("overlay"), QCustomPlot::limBelow);
    plot.layer("backdrop")->setMode(QCPLayer::lmBuffered);
    return plot.layer("backdrop");
}

} // namespace

StagePlot::StagePlot(QWidget* parent)
    : ThemedPlot(parent), m_backdrop(addBackdropLayer(*this)), m_foreground(layer("overlay"))
{
    // The plot owns both.
    new PaintedItem(m_backdrop, [this](QCPPainter& painter) { paintBackdrop(painter); });
    new PaintedItem(m_foreground, [this](QCPPainter& painter) { paintForeground(painter); });
    setMinimumSize(240, 180);
    reserveHeader();
}

void StagePlot::setScene(Scene scene, bool glide)
{
    const Scene old = std::exchange(m_scene, std::move(scene));
    const Scene& now = m_scene;
    const bool newView = !old.info || old.info->overview != now.info->overview || old.plane != now.plane;
    if (newView) {
        std::tie(m_training, m_test) = now.info->overview->marksOn(now.plane);
        labelAxes();
    }
    const bool newPoints = newView || old.pane.snapshot != now.pane.snapshot;
    if (newPoints) {
        m_destinations = now.plane.project(now.pane.snapshot->context);
        if (newView || !glide || m_points.rows() != m_destinations.rows())
            m_points = m_destinations;
    }
    if (old.pane.map != now.pane.map || old.layers.hardShading != now.layers.hardShading)
        m_shading = {};

    if (mReplotQueued || newView || old.region != now.region || headerLines(old) != headerLines(now)) {
        xAxis->setRange(now.region.left, now.region.right);
        yAxis->setRange(now.region.bottom, now.region.top);
        reserveHeader();
        replot(rpQueuedReplot);
        return;
    }
    const bool newBackdrop = old.pane.map != now.pane.map || old.layers != now.layers || old.caption != now.caption ||
                             old.onlyClass != now.onlyClass || old.selection != now.selection ||
                             old.colouring != now.colouring ||
                             (now.layers.mistakes && old.pane.evaluation != now.pane.evaluation);
    if (newBackdrop)
        m_backdrop->replot();
    if (m_points == m_destinations &&
        (newPoints || old.layers != now.layers || old.selected != now.selected || old.probe != now.probe ||
         old.sketch != now.sketch || old.onlyClass != now.onlyClass || old.explanation != now.explanation))
        m_foreground->replot();
}

void StagePlot::glideOn()
{
    if (m_points == m_destinations)
        return;
    const float remaining = (m_destinations - m_points).cwiseAbs().maxCoeff();
    if (remaining > 1e-3F * m_scene.region.width() && remaining < 1e3F)
        m_points += 0.4F * (m_destinations - m_points);
    else
        m_points = m_destinations;
    m_foreground->replot();
}

QTransform StagePlot::toPixels() const
{
    return StagePainter::toPixels(m_scene.region, axisRect()->rect());
}

Eigen::Vector2f StagePlot::positionOf(QPointF pixel) const
{
    const QPointF position = toPixels().inverted().map(pixel);
    return Eigen::Vector2d(position.x(), position.y()).cast<float>();
}

Eigen::Vector2f StagePlot::strideOfKey(int key) const
{
    const auto sign = [key](Qt::Key up, Qt::Key down) { return key == up ? 1.0F : key == down ? -1.0F : 0.0F; };
    return {sign(Qt::Key_Right, Qt::Key_Left) * m_scene.region.width() / 50,
            sign(Qt::Key_Up, Qt::Key_Down) * m_scene.region.height() / 50};
}

int StagePlot::pointAt(QPointF pixel) const
{
    if (m_points.rows() == 0)
        return -1;
    const QTransform transform = toPixels();
    const QPointF position = transform.inverted().map(pixel);
    const Eigen::VectorXf scale = Eigen::VectorXd{{transform.m11(), transform.m22()}}.cast<float>();
    const Eigen::RowVectorXf target = Eigen::RowVectorXd{{position.x(), position.y()}}.cast<float>();
    const auto points = static_cast<int>(m_points.rows());
    // Among many points, a generous reach would leave no row to be clicked.
    const double reach = magnification() * StagePainter::pointRadius(points) + (points <= 50 ? 4 : 1);
    for (const Neighbour& neighbour : nearestRows(target * scale.asDiagonal(), m_points * scale.asDiagonal(), 20)) {
        if (neighbour.distance <= reach && m_scene.shows(m_scene.pane.snapshot->context.labels.stratum(neighbour.row)))
            return neighbour.row;
    }
    return -1;
}

int StagePlot::rowAt(QPointF pixel) const
{
    std::pair nearest(6 * magnification(), -1);
    forEachRow([&](int row, QPointF centre) { nearest = std::min(nearest, {QLineF(pixel, centre).length(), row}); });
    return nearest.second;
}

std::vector<int> StagePlot::rowsWithin(const QPolygonF& outline) const
{
    std::vector<int> rows;
    forEachRow([&](int row, QPointF centre) {
        if (outline.containsPoint(centre, Qt::WindingFill))
            rows.push_back(row);
    });
    return rows;
}

Eigen::Vector2f StagePlot::placeOf(int row) const
{
    const RealRows rows(*m_scene.info->data);
    if (row < m_training.rows() && m_training(row, 0) < Overview::outOfSight)
        return m_training.row(row).transpose();
    if (const int testRow = rows.testRowOf(row);
        testRow >= 0 && testRow < m_test.rows() && m_test(testRow, 0) < Overview::outOfSight)
        return m_test.row(testRow).transpose();
    return m_scene.plane.project(rows.pick({row})).transpose();
}

void StagePlot::forEachRow(const std::function<void(int, QPointF)>& visit) const
{
    if (!m_scene.info)
        return;
    const QTransform transform = toPixels();
    const auto visitAll = [&](const Matrix& positions, const LabelledRows& rows, int first) {
        for (int row = 0; row < rows.size(); ++row) {
            if (m_scene.shows(rows.labels.stratum(row)))
                visit(first + row, transform.map(QPointF(positions(row, 0), positions(row, 1))));
        }
    };
    if (m_scene.layers.training)
        visitAll(m_training, m_scene.info->overview->training, 0);
    if (m_scene.layers.test)
        visitAll(m_test, m_scene.info->overview->test, RealRows(*m_scene.info->data).ofTest(0));
}

void StagePlot::showLasso(const QPolygonF& outline)
{
    m_lasso = outline;
    m_foreground->replot();
}

Figure StagePlot::figureOf(const Scene& scene, QSize size)
{
    return {size, [scene, size](QCPPainter& painter) {
                StagePlot plot;
                plot.setScene(scene);
                plot.toPainter(&painter, size.width(), size.height());
            }};
}

void StagePlot::updateLayout()
{
    ThemedPlot::updateLayout();
    if (!m_scene.isToScale)
        return;
    const QSize room = axisRect()->rect().size();
    const QSize spare =
        room - QSizeF(m_scene.region.width(), m_scene.region.height()).scaled(room, Qt::KeepAspectRatio).toSize();
    axisRect()->setOuterRect(
        axisRect()->outerRect().adjusted(spare.width() / 2, 0, -spare.width() / 2, -spare.height()));
}

void StagePlot::restyle()
{
    ThemedPlot::restyle();
    m_shading = {};
    reserveHeader();
    if (m_scene.info)
        labelAxes();
}

void StagePlot::paintBackdrop(QCPPainter& painter)
{
    if (!m_scene.info)
        return;
    const QRectF area = axisRect()->rect();
    const Layers& layers = m_scene.layers;
    const bool showsMap = m_scene.pane.map && layers.shading;
    painter.setFont(font());
    StagePainter stage(painter, m_scene, area, magnification());
    const bool showsCurve = showsMap && m_scene.pane.map->curve.size() > 0;
    if (showsCurve) {
        stage.drawBand();
    } else if (showsMap) {
        if (m_shading.isNull())
            m_shading = shadeMap(*m_scene.pane.map, layers.hardShading, Look::of(m_scene.info->data->encoding));
        stage.drawShading(m_shading);
    }
    if (layers.training)
        stage.drawRows(m_training, m_scene.info->overview->training.labels.strata(), Mark::TrainingRow, 0);
    if (layers.test)
        stage.drawRows(m_test, m_scene.info->overview->test.labels.strata(), Mark::TestRow,
                       RealRows(*m_scene.info->data).ofTest(0));
    if (m_scene.selection) {
        stage.drawSelectedRows(m_training, m_scene.info->overview->training.labels.strata(), 0);
        stage.drawSelectedRows(m_test, m_scene.info->overview->test.labels.strata(),
                               RealRows(*m_scene.info->data).ofTest(0));
    }
    if (layers.mistakes && m_scene.pane.evaluation)
        stage.drawMistakes(m_test);
    if (showsCurve)
        stage.drawCurve();
    else if (showsMap)
        stage.drawBoundary();
    m_legend =
        drawHeader(painter, m_scene,
                   {area.left(), 0, viewport().width() - area.left() - axisRect()->margins().right(), area.top()});
    drawMapNote(painter, m_scene, area);
}

void StagePlot::paintForeground(QCPPainter& painter)
{
    if (!m_scene.info)
        return;
    painter.setFont(font());
    StagePainter stage(painter, m_scene, axisRect()->rect(), magnification());
    if (m_scene.sketch) {
        painter.save();
        painter.setClipRect(axisRect()->rect());
        drawSketch(painter, *m_scene.sketch, toPixels(), magnification());
        painter.restore();
    }
    const bool showsMoves = m_scene.history && m_scene.plane.isFlat();
    if (m_scene.layers.trails && showsMoves)
        stage.drawTrails(m_points);
    if (m_scene.layers.gradients && showsMoves)
        stage.drawGradients(m_points);
    std::optional<Eigen::Vector2f> explained;
    if (const std::shared_ptr<const RowExplanation>& why = m_scene.explanation) {
        // Changed values take it from where it is drawn.
        const Matrix own = RealRows(*m_scene.info->data).pick({why->row}).features;
        explained = placeOf(why->row) + (m_scene.plane.place(why->cells) - m_scene.plane.place(own)).transpose();
    }
    if (m_scene.probe && !m_scene.probe->isOfNearbyRows)
        stage.drawReliance(m_points, m_scene.probe->reliance, m_scene.probe->position);
    else if (explained)
        stage.drawReliance(m_points, m_scene.explanation->reliance, *explained);
    stage.drawPoints(m_points);
    if (m_scene.numbersPoints)
        stage.drawNumbers(m_points);
    if (explained)
        stage.drawExplainedRow(*explained);
    if (m_scene.probe)
        stage.drawAnswers();
    painter.setPen(QPen(Look::current().accent, 2, Qt::DotLine));
    painter.setBrush(Qt::NoBrush);
    if (!m_lasso.isEmpty())
        painter.drawPolygon(m_lasso);
}

void StagePlot::labelAxes()
{
    labelAxis(*xAxis, 0, m_scene.plane, m_scene.info->data->encoding);
    labelAxis(*yAxis, 1, m_scene.plane, m_scene.info->data->encoding);
}

void StagePlot::reserveHeader()
{
    const int lines = headerLines(m_scene);
    axisRect()->setMinimumMargins({10, lines * (fontMetrics().height() + 4) + 8, 14, 10});
}

} // namespace icd
