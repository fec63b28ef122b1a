#include "core/data/reading/text_stream.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/data/interpreting/unicode.h"
#include "core/data/reading/record_reader.h"

#include <algorithm>
#include <cstring>

#include <uchardet.h>
#include <unicode/ucnv.h>
#include <utility>

namespace icd {
namespace {

using namespace std::string_view_literals;

/// The files that people most often mistake for a CSV, by how they start.
constexpr std::array<std::pair<std::string_view, std::string_view>, 16> foreignFormats{{
    {"\xd0\xcf\x11\xe0", "an older Excel spreadsheet (.xls), one with a password, or another Office file"},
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
        throw InputError("not-a-table", fmt::format("{} is {}, not a text table", name, format),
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

std::string guessEncoding(std::string_view bytes)
{
    const std::shared_ptr<uchardet> detector(uchardet_new(), uchardet_delete);
    uchardet_handle_data(detector.get(), bytes.data(), bytes.size());
    uchardet_data_end(detector.get());
    const std::string name = uchardet_get_charset(detector.get());
    return name == "UHC" ? "WINDOWS-949" : name; // ICU's name for it.
}

} // namespace

/// From one encoding to UTF-8. A character may straddle two pieces.
class TextStream::Decoder {
public:
    explicit Decoder(std::string encoding) : m_encoding(std::move(encoding)) { open(m_encoding.c_str()); }
    const std::string& encoding() const { return m_encoding; }

    /// Empty if the bytes are not valid, as the last are not if they end within a character.
    std::optional<std::string> operator()(std::string_view bytes, bool isLast)
    {
        const bool isFirst = std::exchange(m_isFirst, false);
        if (isFirst && ucnv_getType(m_converter.getAlias()) == UCNV_UTF16 && !bytes.starts_with("\xfe\xff"))
            open("UTF-16LE"); // What Windows means by that name, and ICU does not.
        std::u16string wide(2 * bytes.size() + 2, u'\0');
        char16_t* written = wide.data();
        const char* read = bytes.data();
        UErrorCode status = U_ZERO_ERROR;
        ucnv_toUnicode(m_converter.getAlias(), &written, written + wide.size(), &read, read + bytes.size(), nullptr,
                       static_cast<UBool>(isLast), &status);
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
            throw InputError("unknown-encoding", fmt::format("The encoding {} is not known", inQuotes(encoding)),
                             {"give {} a name such as UTF-8 or windows-1252", {Setting::Encoding}});
    }

    std::string m_encoding;
    icu::LocalUConverterPointer m_converter;
    bool m_isFirst = true;
};

TextStream::TextStream(ByteStream bytes, const std::string& encoding)
    : m_bytes(std::move(bytes)), m_decoder(encoding.empty() ? nullptr : std::make_shared<Decoder>(encoding))
{
    readStart();
}

void TextStream::readStart()
{
    m_piece = nextPiece(true);
    m_startLines = std::max(std::ranges::count(m_piece, '\n'), std::ranges::count(m_piece, '\r'));
    m_startShare = share();
}

std::string TextStream::read()
{
    return m_piece.empty() ? nextPiece() : std::exchange(m_piece, {});
}

bool TextStream::readLine(std::string_view& line)
{
    std::size_t end = 0;
    // A carriage return at the very end may be half of a Windows line end.
    while (((end = m_piece.find_first_of("\r\n", m_lineStart)) == std::string::npos ||
            (end + 1 == m_piece.size() && m_piece[end] == '\r')) &&
           !atEnd()) {
        if (m_piece.size() - m_lineStart > maxRecordBytes)
            throw InputError("long-line", fmt::format("Line {} of {} is over 16 MB long", m_lineNumber + 1, name()),
                             "check that it is a table", {}, m_lineNumber + 1);
        m_piece.erase(0, std::exchange(m_lineStart, 0)) += nextPiece();
    }
    if (m_lineStart >= m_piece.size())
        return false;
    end = std::min(end, m_piece.size());
    line = std::string_view(m_piece).substr(m_lineStart, end - m_lineStart);
    m_lineStart = end + (m_piece.compare(end, 2, "\r\n") == 0 ? 2 : 1);
    ++m_lineNumber;
    return true;
}

Notes TextStream::notes() const
{
    if (m_guessedEncoding.empty())
        return {};
    return {{"encoding-guessed", "The text was read as " + m_guessedEncoding, overruledBy({Setting::Encoding})}};
}

std::string TextStream::nextPiece(bool isFirst)
{
    if (atEnd())
        return {};
    std::string text = std::exchange(m_unendedLine, {});
    const std::size_t start = text.size();
    m_bytes.appendTo(text);
    if (isFirst)
        refuseForeignFormat(name(), text, m_decoder != nullptr);
    decodeFrom(text, start);
    if (const std::size_t lastEnd = text.rfind('\n'); !atEnd() && lastEnd != std::string::npos) {
        m_unendedLine = text.substr(lastEnd + 1);
        text.resize(lastEnd + 1);
    }
    return text;
}

void TextStream::decodeFrom(std::string& text, std::size_t start)
{
    const std::string_view bytes = std::string_view(text).substr(start);
    if (!m_decoder) {
        if (isAscii(bytes)) // Says nothing yet about the encoding.
            return;
        m_guessedEncoding = Decoder("UTF-8")(bytes, atEnd()) ? "" : guessEncoding(bytes);
        m_decoder = std::make_shared<Decoder>(m_guessedEncoding.empty() ? "UTF-8" : m_guessedEncoding);
    }
    const std::optional<std::string> decoded = (*m_decoder)(bytes, atEnd());
    if (!decoded)
        throw InputError("invalid-text", fmt::format("{} is not all valid {} text", name(), m_decoder->encoding()),
                         {"name its encoding with {}, or save it again as UTF-8", {Setting::Encoding}});
    text.replace(start, std::string::npos, *decoded);
}

} // namespace icd
