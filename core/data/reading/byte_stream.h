#pragma once

#include "core/base/error.h"
#include "core/base/platform/scratch_file.h"
#include "core/data/reading/table_file.h"

namespace icd {

/// The most that is unpacked from an archive, or copied from a pipe, for a format that cannot be streamed.
inline constexpr std::int64_t maxUnpackedBytes = std::int64_t{4} << 30;

/// A file's bytes from first to last, with any compression undone.
class ByteStream {
public:
    /// Fills the buffer, unless the end comes first. Returns how many bytes it gave.
    using Fill = std::function<std::size_t(char* buffer, std::size_t size)>;

    explicit ByteStream(TableFile file);
    ByteStream(std::string name, std::string path, Fill fill, std::function<double()> share);

    /// Uses up nothing. Only before the first `appendTo`.
    bool startsWith(std::string_view magic);
    /// The next megabyte, or what is left.
    void appendTo(std::string& bytes);
    bool atEnd() const { return m_atEnd; }
    /// A path at which all the bytes can be read in any order: the file's own, or a copy's that lasts as long as this.
    std::string seekablePath();

    /// For bytes that were made from the file at `path`.
    void setPath(std::string path) { m_path = std::move(path); }

    const std::string& name() const { return m_name; }
    /// Absolute. Empty unless the bytes come from a plain file.
    const std::string& path() const { return m_path; }
    /// How much has been read, from 0 to 1. Always 0 for a pipe.
    double share() const { return m_share(); }

private:
    void openFile();

    std::string m_name;
    std::string m_path;
    Fill m_fill;
    std::function<double()> m_share;
    bool m_isStoredAsItIs = false;
    std::optional<std::string> m_peeked;
    std::shared_ptr<ScratchFile> m_copy;
    bool m_atEnd = false;
};

InputError expandsTooFar(const std::string& name);

} // namespace icd
