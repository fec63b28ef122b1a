#pragma once

#include <QImage>
#include <functional>

class QCPPainter;
class QWidget;

namespace icd {

/// A picture that can be drawn on any device.
struct Figure {
    QSize size; ///< In logical pixels.
    std::function<void(QCPPainter&)> paint;
};

Figure sideBySide(const std::vector<Figure>& figures);

QImage rasterise(const Figure& figure, double pixelRatio);
void copyFigure(const Figure& figure);

/// Throws InputError unless the suffix is .png, .svg or .pdf.
void checkFigurePath(const std::string& path);
void saveFigure(const Figure& figure, const std::string& path);
void savePng(const QImage& image, const std::string& path);

/// A save dialog that adds the chosen filter's suffix before it checks for an older file. Empty if cancelled.
QString askForSavePath(QWidget* parent, const QString& title, const QString& suggestion, const QStringList& filters);
QString askForFigurePath(QWidget* parent, const QString& suggestion);

} // namespace icd
