#include "core/data/reading/xml_events.h"

#include "core/base/text.h"

#include <expat.h>

namespace icd {
namespace {

std::string_view localName(std::string_view name)
{
    return name.substr(name.rfind(':') + 1);
}

struct XmlReading {
    XML_Parser parser;
    const XmlHandlers& handlers;
    std::string text = {};
    std::exception_ptr failure = {};

    /// No exception may pass through Expat, which is C.
    static void guarded(void* data, const auto& action)
    {
        auto& self = *static_cast<XmlReading*>(data);
        try {
            if (!self.failure)
                action(self);
        } catch (...) {
            self.failure = std::current_exception();
            XML_StopParser(self.parser, XML_FALSE);
        }
    }
};

} // namespace

std::string_view XmlTag::operator[](std::string_view attribute) const
{
    for (const char** pair = attributes; *pair != nullptr; pair += 2) {
        if (localName(pair[0]) == attribute)
            return pair[1];
    }
    return {};
}

void readXml(ByteStream bytes, const XmlHandlers& handlers, const StopToken& stop)
{
    const std::shared_ptr<XML_ParserStruct> parser(XML_ParserCreate(nullptr), XML_ParserFree);
    XmlReading reading{parser.get(), handlers};
    XML_SetUserData(parser.get(), &reading);
    XML_SetElementHandler(
        parser.get(),
        [](void* data, const char* name, const char** attributes) {
            XmlReading::guarded(data, [&](XmlReading& self) {
                self.text.clear();
                self.handlers.opened({localName(name), attributes});
            });
        },
        [](void* data, const char* name) {
            XmlReading::guarded(data, [&](XmlReading& self) {
                if (self.handlers.closed)
                    self.handlers.closed(localName(name), self.text);
                self.text.clear();
            });
        });
    XML_SetCharacterDataHandler(parser.get(), [](void* data, const char* text, int length) {
        XmlReading::guarded(data, [&](XmlReading& self) { self.text.append(text, length); });
    });
    XML_SetStartDoctypeDeclHandler(parser.get(), [](void* data, const char*, const char*, const char*, int) {
        XmlReading::guarded(data, [](XmlReading&) { throw BadContents("it defines XML entities of its own"); });
    });
    for (std::string piece; !bytes.atEnd(); piece.clear()) {
        stop.check();
        bytes.appendTo(piece);
        const XML_Status status =
            XML_Parse(parser.get(), piece.data(), static_cast<int>(piece.size()), bytes.atEnd() ? 1 : 0);
        if (reading.failure)
            std::rethrow_exception(reading.failure);
        if (status != XML_STATUS_OK)
            throw BadContents(fmt::format("its XML is damaged: {}", XML_ErrorString(XML_GetErrorCode(parser.get()))));
    }
}

} // namespace icd
