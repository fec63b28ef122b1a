#include "core/reading/text_source.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <QFileInfo>
#include <algorithm>
#include <cstring>

#include <uchardet/uchardet.h>
#include <zlib.h>

namespace icd {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t pieceBytes = 1 << 20;

/// The files that people most often mistake for a CSV, by how they start.
constexpr std::array<std::pair<std::string_view, std::string_view>, 18> foreignFormats{{
    {"PK\x03\x04", "a ZIP archive, such as an Excel (.xlsx) or OpenDocument spreadsheet"},
    {"\xd0\xcf\x11\xe0", "an older Excel spreadsheet (.xls), or another Office file"},
    {"PAR1", "a Parquet file"},
    {"ARROW1", "an Arrow or Feather file"},
    {"SQLite format 3", "an SQLite database"},
    {"%PDF-", "a PDF document"},
    {"\x89PNG", "a PNG image"},
    {"\xff\xd8\xff", "a JPEG image"},
    {"\x89HDF", "an HDF5 file"},
    {"\x93NUMPY", "a NumPy array"},
    {"\xfd\x37zXZ", "an xz archive"},
    {"BZh91AY", "a bzip2 archive"},
    {"<?xml", "an XML document"},
    {"<!DOCTYPE", "a web page"},
    {"{\"", "a JSON document"},
    {"{\n", "a JSON document"},
    {"[{", "a JSON document"},
    {"ICDRUN\n\0"sv, "a saved run"},
}};

void refuseForeignFormat(const std::string& name, std::string_view start, bool mayBeWide)
{
    const auto isControl = [](unsigned char byte) { return byte < '\t' || (byte > '\r' && byte < 0x1a); };
    const std::string_view sample = start.substr(0, 8192);
    const auto controls = std::ranges::count_if(sample, isControl);
    mayBeWide = mayBeWide || start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff");
    std::string_view format = !mayBeWide && controls > 2 && controls * 30 > std::ssize(sample) ? "a binary file" : "";
    for (const auto& [magic, description] : foreignFormats)
        format = start.starts_with(magic) ? description : format;
    if (!format.empty())
        throw InputError(concat(name, " is ", format, ", not a text table; save or export the table as CSV (UTF-8)."));
}

bool isAscii(std::string_view bytes)
{
    std::uint64_t bits = 0; // Eight bytes at a time, since every byte of most files passes through here.
    for (std::uint64_t word = 0; bytes.size() >= sizeof word; bytes.remove_prefix(sizeof word)) {
        std::memcpy(&word, bytes.data(), sizeof word);
        bits |= word;
    }
    for (const unsigned char byte : bytes)
        bits |= byte;
    return (bits & 0x8080808080808080) == 0;
}

/// Given the few accents that a table of numbers has, uchardet misjudges valid UTF-8, and takes Western text for code
/// pages that no spreadsheet writes. So it is asked only about the rest.
std::string guessEncoding(std::string_view bytes)
{
    QStringDecoder utf8(QStringDecoder::Utf8);
    [[maybe_unused]] const QString decoded = utf8(QByteArrayView(bytes));
    if (!utf8.hasError())
        return "UTF-8";
    const std::shared_ptr<uchardet> detector(uchardet_new(), uchardet_delete);
    uchardet_handle_data(detector.get(), bytes.data(), bytes.size());
    uchardet_data_end(detector.get());
    const std::string guess = uchardet_get_charset(detector.get());
    return guess.empty() || guess.starts_with("ISO-8859") || guess.starts_with("IBM") ? "WINDOWS-1252" : guess;
}

QStringDecoder decoderFor(const std::string& encoding)
{
    QStringDecoder decoder(encoding.c_str());
    if (!decoder.isValid())
        throw InputError(concat("The encoding ", inQuotes(encoding),
                                " is not known; give --encoding a name such as UTF-8 or windows-1252."));
    return decoder;
}

} // namespace

TextSource::TextSource(TableSource source, const std::string& encoding) : m_source(std::move(source))
{
    if (!encoding.empty())
        m_decoder = decoderFor(encoding);
    if (m_source.bytes) {
        m_size = std::ssize(*m_source.bytes);
        return;
    }
    const QFileInfo file(QString::fromStdString(name()));
    if (file.isDir())
        throw InputError(name() + " is a folder; choose a CSV file in it.");
    gzFile opened = gzopen(name().c_str(), "rb"); // This reads plain files too.
    if (opened == nullptr)
        throw InputError(concat("Cannot open ", name(), " (", std::strerror(errno), "); check the path."));
    m_file.reset(opened, gzclose);
    m_size = file.size();
    if (file.isFile()) // A pipe changes by its nature.
        m_modified = file.lastModified();
}

std::string_view TextSource::read()
{
    if (std::exchange(m_repeat, false))
        return m_piece;
    const bool isFirst = m_position == 0;
    readBytes();
    if (isFirst)
        refuseForeignFormat(name(), m_piece, m_decoder.has_value());
    decode();
    return m_piece;
}

double TextSource::share() const
{
    const std::int64_t consumed = m_file && gzdirect(m_file.get()) == 0 ? gzoffset(m_file.get()) : m_position;
    return m_size > 0 ? std::min(1.0, static_cast<double>(consumed) / static_cast<double>(m_size)) : 0;
}

void TextSource::readBytes()
{
    if (m_source.bytes) {
        m_piece.assign(*m_source.bytes, m_position, pieceBytes);
    } else {
        m_piece.resize(pieceBytes);
        const int length = gzread(m_file.get(), m_piece.data(), pieceBytes);
        if (const QFileInfo now(QString::fromStdString(name()));
            m_modified.isValid() && now.exists() && (now.size() != m_size || now.lastModified() != m_modified))
            throw InputError(name() + " changed while it was being read; try again when nothing is writing to it.");
        int status = Z_OK;
        gzerror(m_file.get(), &status);
        if (length < 0 || status != Z_OK)
            throw InputError(name() + " is cut short or cannot be read to its end; copy or download it again.");
        m_piece.resize(length);
    }
    m_position += std::ssize(m_piece);
    m_atEnd = m_piece.size() < pieceBytes;
}

void TextSource::decode()
{
    if (!m_decoder) {
        if (isAscii(m_piece)) // Says nothing yet about the encoding.
            return;
        const std::string guess = guessEncoding(m_piece);
        m_decoder = decoderFor(guess);
        m_guessedEncoding = guess == "UTF-8" ? "" : guess;
    }
    m_piece = QString((*m_decoder)(QByteArrayView(m_piece))).toStdString();
    if (m_decoder->hasError())
        throw InputError(concat(name(), " is not all valid ", m_decoder->name(),
                                " text; name its encoding with --encoding, or save it again as UTF-8."));
}

} // namespace icd
