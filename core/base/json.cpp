#include "core/base/json.h"

namespace icd {

std::string jsonText(const Json& json)
{
    return json.dump(4, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json parseJson(std::string_view text)
{
    const auto refuseDepth = [](int depth, Json::parse_event_t, const Json&) {
        if (depth > 64)
            throw std::length_error("too deep");
        return true;
    };
    try {
        return Json::parse(text, refuseDepth);
    } catch (const std::length_error&) {
        return {};
    } catch (const Json::exception&) {
        return {};
    }
}

Json toJson(const Note& note)
{
    const auto textOrNull = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
    Json settings = Json::array();
    for (const Choice& choice : note.remedy.choices)
        settings.push_back(
            {{"name", settingName(choice.setting)}, {"value", textOrNull(choice.value == "N" ? "" : choice.value)}});
    return {{"code", note.code},
            {"text", sentence(note)},
            {"cause", note.cause},
            {"column", textOrNull(note.column)},
            {"line", note.line > 0 ? Json(note.line) : Json()},
            {"remedy", textOrNull(remedyText(note.remedy, asFlag))},
            {"settings", settings}};
}

} // namespace icd
