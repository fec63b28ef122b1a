#pragma once

#include <QDateTime>
#include <QStringDecoder>
#include <memory>
#include <optional>
#include <string>

struct gzFile_s;

namespace icd {

/// Where a table's bytes are: in a file, which may be gzipped, or in memory.
struct TableSource {
    std::string name; ///< The path, or what to call `bytes` in messages.
    std::optional<std::string> bytes = {};
};

/// A source as UTF-8 text, a piece at a time.
class TextSource {
public:
    /// An empty `encoding` is guessed.
    TextSource(TableSource source, const std::string& encoding);

    /// Empty at the end. Valid until the next call.
    std::string_view read();
    /// Makes the next `read` give its last piece again.
    void unread() { m_repeat = true; }

    const std::string& name() const { return m_source.name; }
    /// Empty unless it was guessed to be something other than UTF-8.
    const std::string& guessedEncoding() const { return m_guessedEncoding; }
    /// How much has been read, from 0 to 1. Always 0 for a pipe.
    double share() const;
    bool atEnd() const { return m_atEnd; }

private:
    void readBytes();
    void decode();

    TableSource m_source;
    std::shared_ptr<gzFile_s> m_file;
    std::int64_t m_size = 0;
    QDateTime m_modified; ///< When it was opened. Invalid unless it is a plain file.
    std::int64_t m_position = 0;
    std::optional<QStringDecoder> m_decoder;
    std::string m_guessedEncoding;
    std::string m_piece;
    bool m_repeat = false;
    bool m_atEnd = false;
};

} // namespace icd
