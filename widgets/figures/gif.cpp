#include "widgets/figures/gif.h"

#include <algorithm>
#include <array>
#include <gif_lib.h>
#include <memory>

namespace icd {
namespace {

constexpr int unchangedIndex = 255; // Transparent, so that the picture before shows through.

/// The 255 commonest colours, where those that agree in the top five bits of each channel count as one.
QList<QRgb> commonestColours(const std::vector<QImage>& pictures)
{
    struct Tally {
        std::int64_t pixels = 0;
        QRgb colour = 0;
    };
    std::vector<Tally> tallies(1 << 15);
    for (std::size_t index = 0; index < pictures.size(); index += 1 + pictures.size() / 8) {
        const QImage& picture = pictures[index];
        for (int y = 0; y < picture.height(); ++y) {
            for (int x = 0; x < picture.width(); ++x) {
                const QRgb colour = picture.pixel(x, y);
                Tally& tally = tallies[(qRed(colour) >> 3 << 10) | (qGreen(colour) >> 3 << 5) | (qBlue(colour) >> 3)];
                tally.colour = tally.pixels++ == 0 ? colour : tally.colour;
            }
        }
    }
    std::ranges::stable_sort(tallies, std::greater(), &Tally::pixels);
    QList<QRgb> colours(unchangedIndex);
    std::transform(tallies.begin(), tallies.begin() + unchangedIndex, colours.begin(),
                   [](const Tally& tally) { return tally.colour | 0xff000000; });
    return colours;
}

void checkGif(int status)
{
    if (status != GIF_OK)
        throw Error("cannot-encode", "The animation could not be encoded", "free some memory, and try again");
}

void writeScreen(GifFileType* gif, QSize size, const QList<QRgb>& colours)
{
    std::array<GifColorType, 256> entries{};
    std::ranges::transform(colours, entries.begin(), [](QRgb colour) {
        return GifColorType{static_cast<GifByteType>(qRed(colour)), static_cast<GifByteType>(qGreen(colour)),
                            static_cast<GifByteType>(qBlue(colour))};
    });
    const ColorMapObject palette{256, 8, false, entries.data()};
    EGifSetGifVersion(gif, true);
    checkGif(EGifPutScreenDesc(gif, size.width(), size.height(), 8, 0, &palette));
    checkGif(EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE));
    checkGif(EGifPutExtensionBlock(gif, 11, "NETSCAPE2.0"));
    checkGif(EGifPutExtensionBlock(gif, 3, "\x01\0\0")); // Loop for ever.
    checkGif(EGifPutExtensionTrailer(gif));
}

void writePicture(GifFileType* gif, const QImage& indexed, const QImage& before, int hundredths)
{
    const GraphicsControlBlock control{DISPOSE_DO_NOT, false, hundredths, unchangedIndex};
    std::array<GifByteType, 4> extension{};
    EGifGCBToExtension(&control, extension.data());
    checkGif(EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()));
    checkGif(EGifPutImageDesc(gif, 0, 0, indexed.width(), indexed.height(), false, nullptr));
    for (int y = 0; y < indexed.height(); ++y) {
        std::vector<GifPixelType> line(indexed.constScanLine(y), indexed.constScanLine(y) + indexed.width());
        for (int x = 0; x < before.width(); ++x)
            line[x] = line[x] == before.constScanLine(y)[x] ? unchangedIndex : line[x];
        checkGif(EGifPutLine(gif, line.data(), indexed.width()));
    }
}

} // namespace

std::string encodeGif(const std::vector<QImage>& pictures, const StopToken& stop)
{
    std::string bytes;
    const auto append = [](GifFileType* file, const GifByteType* data, int length) {
        static_cast<std::string*>(file->UserData)->append(data, data + length);
        return length;
    };
    std::shared_ptr<GifFileType> gif(EGifOpen(&bytes, append, nullptr),
                                     [](GifFileType* file) { EGifCloseFile(file, nullptr); });
    checkGif(gif ? GIF_OK : GIF_ERROR);
    const QList<QRgb> colours = commonestColours(pictures);
    writeScreen(gif.get(), pictures.at(0).size(), colours);
    QImage before;
    for (const QImage& picture : pictures) {
        stop.check();
        const QImage indexed = picture.convertToFormat(QImage::Format_Indexed8, colours);
        writePicture(gif.get(), indexed, before, &picture == &pictures.back() ? 250 : before.isNull() ? 80 : 8);
        before = indexed;
    }
    gif.reset(); // Writes the end.
    return bytes;
}

} // namespace icd
