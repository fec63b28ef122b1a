#include "core/reading/text_stream.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/interpreting/unicode.h"
#include "core/platform/files.h"

#include <algorithm>
#include <cstring>

#include <uchardet/uchardet.h>
#include <unicode/ucnv.h>
#include <utility>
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
        throw InputError("not-a-table", concat(name, " is ", format, ", not a text table"),
                         "save or export the table as CSV (UTF-8)");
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

/// Given the few accents that a table of numbers has, uchardet takes Western text for code pages that no spreadsheet
/// writes.
std::string guessEncoding(std::string_view bytes)
{
    const std::shared_ptr<uchardet> detector(uchardet_new(), uchardet_delete);
    uchardet_handle_data(detector.get(), bytes.data(), bytes.size());
    uchardet_data_end(detector.get());
    const std::string guess = uchardet_get_charset(detector.get());
    return guess.empty() || guess.starts_with("ISO-8859") || guess.starts_with("IBM") ? "WINDOWS-1252" : guess;
}

} // namespace

/// From one encoding to UTF-8. A character may straddle two pieces.
class TextStream::Decoder {
public:
    explicit Decoder(std::string encoding) : m_encoding(std::move(encoding)) { open(m_encoding.c_str()); }
    const std::string& encoding() const { return m_encoding; }

    /// Empty if the bytes are not valid.
    std::optional<std::string> operator()(std::string_view bytes)
    {
        const bool isFirst = std::exchange(m_isFirst, false);
        if (isFirst && ucnv_getType(m_converter.getAlias()) == UCNV_UTF16 && !bytes.starts_with("\xfe\xff"))
            open("UTF-16LE"); // What Windows means by that name, and ICU does not.
        std::u16string wide(2 * bytes.size() + 2, u'\0');
        char16_t* written = wide.data();
        const char* read = bytes.data();
        UErrorCode status = U_ZERO_ERROR;
        ucnv_toUnicode(m_converter.getAlias(), &written, written + wide.size(), &read, read + bytes.size(), nullptr, 0,
                       &status);
        const char16_t* start = wide.data() + (isFirst && wide[0] == u'\uFEFF' ? 1 : 0);
        return U_FAILURE(status) != 0 ? std::nullopt
                                      : std::optional(toUtf8({start, static_cast<int>(written - start)}));
    }

private:
    void open(const char* encoding)
    {
        UErrorCode status = U_ZERO_ERROR;
        m_converter.adoptInstead(ucnv_open(encoding, &status));
        ucnv_setToUCallBack(m_converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
        if (U_FAILURE(status) != 0)
            throw InputError("unknown-encoding", concat("The encoding ", inQuotes(encoding), " is not known"),
                             {"give {} a name such as UTF-8 or windows-1252", {Setting::Encoding}});
    }

    std::string m_encoding;
    icu::LocalUConverterPointer m_converter;
    bool m_isFirst = true;
};

TextStream::TextStream(TableFile source, const std::string& encoding) : m_source(std::move(source))
{
    if (!encoding.empty())
        m_decoder = std::make_shared<Decoder>(encoding);
    if (m_source.bytes) {
        m_size = std::ssize(*m_source.bytes);
        return;
    }
    if (std::error_code ignored; std::filesystem::is_directory(name(), ignored))
        throw InputError("is-a-folder", name() + " is a folder", "choose a CSV file in it");
    gzFile opened = gzopen(name().c_str(), "rb"); // This reads plain files too.
    if (opened == nullptr)
        throw InputError("cannot-open", concat("Cannot open ", name(), " (", std::strerror(errno), ")"),
                         "check the path");
    m_file.reset(opened, gzclose);
    if (isPlainFile(name())) { // A pipe changes by its nature.
        m_path = std::filesystem::absolute(name());
        m_size = static_cast<std::int64_t>(std::filesystem::file_size(m_path));
        m_modified = std::filesystem::last_write_time(m_path);
    }
}

std::string_view TextStream::read()
{
    if (std::exchange(m_repeat, false))
        return m_piece;
    const bool isFirst = m_position == 0;
    readBytes();
    if (isFirst)
        refuseForeignFormat(name(), m_piece, m_decoder != nullptr);
    decode();
    return m_piece;
}

double TextStream::share() const
{
    const std::int64_t consumed = m_file && gzdirect(m_file.get()) == 0 ? gzoffset(m_file.get()) : m_position;
    return m_size > 0 ? std::min(1.0, static_cast<double>(consumed) / static_cast<double>(m_size)) : 0;
}

void TextStream::readBytes()
{
    if (m_source.bytes) {
        m_piece.assign(*m_source.bytes, m_position, pieceBytes);
    } else {
        m_piece.resize(pieceBytes);
        const int length = gzread(m_file.get(), m_piece.data(), pieceBytes);
        if (isPlainFile(m_path) && (std::cmp_not_equal(std::filesystem::file_size(m_path), m_size) ||
                                    std::filesystem::last_write_time(m_path) != m_modified))
            throw InputError("file-changed", concat(name(), " changed while it was being read"),
                             "try again when nothing is writing to it");
        int status = Z_OK;
        gzerror(m_file.get(), &status);
        if (length < 0 || status != Z_OK)
            throw InputError("cut-short", concat(name(), " is cut short or cannot be read to its end"),
                             "copy or download it again");
        m_piece.resize(length);
    }
    m_position += std::ssize(m_piece);
    m_atEnd = m_piece.size() < pieceBytes;
}

void TextStream::decode()
{
    if (!m_decoder) {
        if (isAscii(m_piece)) // Says nothing yet about the encoding.
            return;
        m_guessedEncoding = Decoder("UTF-8")(m_piece) ? "" : guessEncoding(m_piece);
        m_decoder = std::make_shared<Decoder>(m_guessedEncoding.empty() ? "UTF-8" : m_guessedEncoding);
    }
    std::optional<std::string> text = (*m_decoder)(m_piece);
    if (!text)
        throw InputError("invalid-text", concat(name(), " is not all valid ", m_decoder->encoding(), " text"),
                         {"name its encoding with {}, or save it again as UTF-8", {Setting::Encoding}});
    m_piece = std::move(*text);
}

} // namespace icd
