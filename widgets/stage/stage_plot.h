#pragma once

#include "widgets/figures/figure.h"
#include "widgets/stage/scene.h"
#include "widgets/style/themed_plot.h"

namespace icd {

/// Shows a scene with its axes, redrawing only the layer that changed. It takes no input; StageView adds that.
class StagePlot : public ThemedPlot {
public:
    explicit StagePlot(QWidget* parent = nullptr);

    /// With `glide`, the points only set off for their new places, and `glideOn` takes them further.
    void setScene(Scene scene, bool glide = false);
    /// Call once per frame.
    void glideOn();
    const Scene& scene() const { return m_scene; }

    /// Between the plane's units and this widget's pixels.
    QTransform toPixels() const;
    /// The distilled point under a pixel, or -1.
    int pointAt(QPointF pixel) const;
    /// The real row that is drawn under a pixel, or -1.
    int rowAt(QPointF pixel) const;
    std::vector<int> rowsWithin(const QPolygonF& outline) const;
    /// Where a real row is drawn, or would be, in the plane's units.
    Eigen::Vector2f placeOf(int row) const;
    /// Where the first classes are in the legend.
    const std::vector<QRectF>& legendEntries() const { return m_legend; }

    /// A picture of a scene that needs no window.
    static Figure figureOf(const Scene& scene, QSize size);

protected:
    void restyle() override;
    void updateLayout() override;
    Eigen::Vector2f positionOf(QPointF pixel) const;
    /// How far an arrow key moves something, in the plane's units. Zero for any other key.
    Eigen::Vector2f strideOfKey(int key) const;
    /// In pixels. An empty one is not drawn.
    void showLasso(const QPolygonF& outline);

private:
    void paintBackdrop(QCPPainter& painter);
    void paintForeground(QCPPainter& painter);
    void reserveHeader();
    void labelAxes();
    /// Calls `visit` with the number and the pixel of each real row that can be seen.
    void forEachRow(const std::function<void(int, QPointF)>& visit) const;

    Scene m_scene;
    QCPLayer* m_backdrop;
    QCPLayer* m_foreground;
    QImage m_shading; ///< Null until it is needed.
    std::vector<QRectF> m_legend;
    QPolygonF m_lasso;
    // Positions, [rows, 2].
    Matrix m_training;
    Matrix m_test;
    Matrix m_points;
    Matrix m_destinations;
};

} // namespace icd
