#include "widgets/figures/figure.h"

#include "core/base/error.h"
#include "core/base/platform/files.h"
#include "core/base/text.h"

#include <QSvgGenerator>
#include <qcustomplot.h>

namespace icd {
namespace {

QString suffixOf(const std::string& path)
{
    return QFileInfo(QString::fromStdString(path)).suffix().toLower();
}

void paintAsVectors(const Figure& figure, QPaintDevice& device)
{
    QCPPainter painter(&device);
    painter.setMode(QCPPainter::pmVectorized);
    figure.paint(painter);
}

/// Points and pixels keep the screen's proportion, so that text has the same size relative to the rest.
int screenResolution()
{
    return qRound(QGuiApplication::primaryScreen()->logicalDotsPerInch());
}

} // namespace

Figure sideBySide(const std::vector<Figure>& figures)
{
    QSize size(0, 0);
    for (const Figure& figure : figures)
        size = {size.width() + figure.size.width(), std::max(size.height(), figure.size.height())};
    return {size, [figures](QCPPainter& painter) {
                for (const Figure& figure : figures) {
                    figure.paint(painter);
                    painter.translate(figure.size.width(), 0);
                }
            }};
}

QImage rasterise(const Figure& figure, double pixelRatio)
{
    QImage image(figure.size * pixelRatio, QImage::Format_RGB32);
    QCPPainter painter(&image);
    painter.setMode(QCPPainter::pmNonCosmetic);
    painter.scale(pixelRatio, pixelRatio);
    figure.paint(painter);
    return image;
}

void copyFigure(const Figure& figure)
{
    QGuiApplication::clipboard()->setImage(rasterise(figure, figure.pixelRatio));
}

void checkFigurePath(const std::string& path)
{
    if (!QStringList{"png", "svg", "pdf"}.contains(suffixOf(path)))
        throw InputError("unknown-picture-format", fmt::format("Cannot tell the picture format of {}", path),
                         "end the name in .png, .svg or .pdf");
}

void saveFigure(const Figure& figure, const std::string& path)
{
    checkFigurePath(path);
    if (suffixOf(path) == "png") {
        savePng(rasterise(figure, figure.pixelRatio), path);
        return;
    }
    QBuffer bytes;
    bytes.open(QIODevice::WriteOnly);
    if (suffixOf(path) == "svg") {
        QSvgGenerator svg;
        svg.setOutputDevice(&bytes);
        svg.setTitle("ICD Explorer");
        svg.setResolution(screenResolution());
        svg.setSize(figure.size);
        svg.setViewBox(QRect({}, figure.size));
        paintAsVectors(figure, svg);
    } else {
        QPdfWriter pdf(&bytes);
        pdf.setResolution(screenResolution());
        pdf.setPageSize(
            QPageSize(QSizeF(figure.size) * 72 / screenResolution(), QPageSize::Point, {}, QPageSize::ExactMatch));
        pdf.setPageMargins({});
        paintAsVectors(figure, pdf);
    }
    writeFile(path, bytes.data().toStdString());
}

void savePng(const QImage& image, const std::string& path)
{
    QBuffer bytes;
    if (!image.save(&bytes, "PNG"))
        throw Error("cannot-encode", "The picture could not be encoded", "make the window smaller, and try again");
    writeFile(path, bytes.data().toStdString());
}

} // namespace icd
