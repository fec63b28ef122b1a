#pragma once

#include "core/reading/formats.h"

#include <filesystem>

struct gzFile_s;

namespace icd {

/// A file as UTF-8 text, a piece at a time.
class TextStream {
public:
    /// An empty `encoding` is guessed.
    TextStream(TableFile source, const std::string& encoding);

    /// Empty at the end. Valid until the next call.
    std::string_view read();
    /// Makes the next `read` give its last piece again.
    void unread() { m_repeat = true; }

    const std::string& name() const { return m_source.name; }
    /// Absolute. Empty unless it is a plain file.
    const std::string& path() const { return m_path; }
    /// Empty unless it was guessed to be something other than UTF-8.
    const std::string& guessedEncoding() const { return m_guessedEncoding; }
    /// How much has been read, from 0 to 1. Always 0 for a pipe.
    double share() const;
    bool atEnd() const { return m_atEnd; }

private:
    class Decoder;

    void readBytes();
    void decode();

    TableFile m_source;
    std::shared_ptr<gzFile_s> m_file;
    std::int64_t m_size = 0;
    std::string m_path;
    std::filesystem::file_time_type m_modified; ///< When it was opened.
    std::int64_t m_position = 0;
    std::shared_ptr<Decoder> m_decoder;
    std::string m_guessedEncoding;
    std::string m_piece;
    bool m_repeat = false;
    bool m_atEnd = false;
};

} // namespace icd
