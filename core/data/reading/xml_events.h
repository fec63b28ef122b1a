#pragma once

#include "core/data/reading/byte_stream.h"

namespace icd {

/// An opening tag. Names have no namespace prefix.
struct XmlTag {
    std::string_view name;
    const char** attributes; ///< Names and values in turn, and then a null.

    /// Empty if there is no such attribute.
    std::string_view operator[](std::string_view attribute) const;
};

struct XmlHandlers {
    std::function<void(const XmlTag&)> opened;
    /// With the text since the last tag.
    std::function<void(std::string_view name, const std::string& text)> closed = {};
};

/// Streams a document through Expat. Throws BadContents if it is not well formed, and whatever a handler throws.
void readXml(ByteStream bytes, const XmlHandlers& handlers, const StopToken& stop = {});

} // namespace icd
