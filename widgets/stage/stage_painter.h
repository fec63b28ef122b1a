#pragma once

#include "widgets/stage/scene.h"
#include "widgets/style/marks.h"

namespace icd {

/// A map as a picture, with one pixel per node and the top row first.
QImage shadeMap(const DecisionMap& map, bool hard, const Look& look);

/// In which the scene's rows are drawn.
Look lookOfRows(const Scene& scene);
/// A bin's place in that look. Beside a scale of numbers, the missing ones are grey.
int markOfBin(const Binning& binning, int bin);

/// Draws the parts of a scene into a rectangle. Positions are [n, 2], in the plane's units.
///
/// Whatever lies outside is left out here rather than clipped, because Qt's SVG writer does not clip.
class StagePainter {
public:
    StagePainter(QPainter& painter, const Scene& scene, const QRectF& area, double magnification);

    static QTransform toPixels(const Region& region, const QRectF& area);
    static double pointRadius(int points)
    {
        return points <= 50 ? 8 : points <= 120 ? 7 : points <= 300 ? 5 : points <= 600 ? 4 : 3.2;
    }

    void drawShading(const QImage& shading);
    /// `firstRow` is the first one's number among the real rows.
    void drawRows(const Matrix& positions, const std::vector<int>& labels, Mark mark, int firstRow);
    /// Those of them that are selected.
    void drawSelectedRows(const Matrix& positions, const std::vector<int>& labels, int firstRow);
    void drawMistakes(const Matrix& testPositions);
    void drawBoundary();
    /// Of a map that is a curve.
    void drawBand();
    void drawCurve();

    void drawTrails(const Matrix& positions);
    void drawGradients(const Matrix& positions);
    void drawReliance(const Matrix& positions, const std::vector<float>& reliance, const Eigen::Vector2f& from);
    void drawPoints(const Matrix& positions);
    void drawNumbers(const Matrix& positions);
    void drawExplainedRow(const Eigen::Vector2f& position);
    void drawAnswers();

private:
    QPointF pixel(const Matrix& positions, Eigen::Index row) const
    {
        return m_toPixels.map(QPointF(positions(row, 0), positions(row, 1)));
    }
    int markOf(int row, int label) const;
    QPolygonF curveOf(int answer) const;
    QPointF pulledInside(QPointF point) const;
    void drawLine(const QPolygonF& line);
    QPen pen(QColor colour, double width, double opacity = 1) const;

    QPainter& m_painter;
    const Scene& m_scene;
    const Snapshot& m_snapshot;
    QRectF m_area;
    QTransform m_toPixels;
    double m_magnification;
    double m_radius; ///< Of a distilled point, in pixels.
    Look m_look = Look::of(m_scene.info->data->encoding);
};

} // namespace icd
