#pragma once

#include "core/data/reading/byte_stream.h"

struct zip;

namespace icd {

/// A ZIP file, through libzip. Nothing is unpacked to the disk under its own name.
class ZipArchive {
public:
    explicit ZipArchive(ByteStream bytes);

    /// The files, without folders and what desktops add unasked, such as __MACOSX.
    std::vector<std::string> members() const;
    bool has(const std::string& member) const;
    /// Refuses one that would expand too far, before any of it is unpacked. `name` is for messages.
    ByteStream open(const std::string& member, const std::string& name) const;

    const std::string& name() const { return m_bytes->name(); }
    const std::string& path() const { return m_bytes->path(); }

private:
    std::shared_ptr<ByteStream> m_bytes;
    std::shared_ptr<zip> m_zip;
};

} // namespace icd
