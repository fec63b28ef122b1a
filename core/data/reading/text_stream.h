#pragma once

#include "core/data/reading/byte_stream.h"

namespace icd {

/// A file as UTF-8 text, a piece or a line at a time.
class TextStream {
public:
    /// An empty `encoding` is guessed. Throws InputError for a file that is not text.
    TextStream(ByteStream bytes, const std::string& encoding);

    /// The first piece, until something is read.
    std::string_view start() const { return m_piece; }
    /// About a megabyte, which ends with a line unless a line is longer than that. Empty at the end.
    std::string read();
    /// Without its line end, and valid until the next call. False at the end. Not to be mixed with `read`.
    bool readLine(std::string_view& line);
    /// Of the last that `readLine` gave, from 1.
    std::int64_t lineNumber() const { return m_lineNumber; }

    const std::string& name() const { return m_bytes.name(); }
    const std::string& path() const { return m_bytes.path(); }
    /// Says so if the encoding was guessed to be something other than UTF-8.
    Notes notes() const;
    double share() const { return m_bytes.share(); }
    bool atEnd() const { return m_bytes.atEnd(); }
    /// As many as the whole file would have, past its first `headerLines`, if it went on as it starts. 0 for a pipe.
    double estimatedLines(std::int64_t headerLines = 0) const
    {
        return m_startShare > 0 && m_startLines > headerLines
                   ? static_cast<double>(m_startLines - headerLines) / m_startShare
                   : 0;
    }

private:
    class Decoder;

    void readStart();
    void decodeFrom(std::string& text, std::size_t start);
    std::string nextPiece(bool isFirst = false);

    ByteStream m_bytes;
    std::shared_ptr<Decoder> m_decoder;
    std::string m_guessedEncoding;
    std::string m_piece;
    std::string m_unendedLine; ///< Held back for the next piece.
    std::size_t m_lineStart = 0;
    std::int64_t m_lineNumber = 0;
    std::int64_t m_startLines = 0;
    double m_startShare = 0;
};

} // namespace icd
