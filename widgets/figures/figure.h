#pragma once

#include <QImage>
#include <functional>

class QCPPainter;

namespace icd {

/// A picture that can be drawn on any device.
struct Figure {
    QSize size; ///< In logical pixels.
    std::function<void(QCPPainter&)> paint;
    double pixelRatio = 2; ///< Of a PNG or a copy.
};

Figure sideBySide(const std::vector<Figure>& figures);

QImage rasterise(const Figure& figure, double pixelRatio);
void copyFigure(const Figure& figure);

/// Throws InputError unless the suffix is .png, .svg or .pdf.
void checkFigurePath(const std::string& path);
void saveFigure(const Figure& figure, const std::string& path);
void savePng(const QImage& image, const std::string& path);

} // namespace icd
