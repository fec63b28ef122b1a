#pragma once

#include "core/base/platform/files.h"
#include "core/base/text.h"

#include <filesystem>
#include <map>
#include <unistd.h>
#include <zip.h>

// ZIP files and workbooks, made without the code that is being tested.

namespace icd::test {

inline std::string zipOf(const std::map<std::string, std::string>& members)
{
    const std::string path = std::filesystem::temp_directory_path() / ("icd-test-" + std::to_string(getpid()) + ".zip");
    zip_t* archive = zip_open(path.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
    for (const auto& [name, bytes] : members) {
        const auto index =
            zip_file_add(archive, name.c_str(), zip_source_buffer(archive, bytes.data(), bytes.size(), 0), 0);
        zip_set_file_compression(archive, index, bytes.size() < 10'000 ? ZIP_CM_STORE : ZIP_CM_DEFLATE, 0);
    }
    zip_close(archive);
    std::string bytes = readFile(path, 1 << 30);
    std::filesystem::remove(path);
    return bytes;
}

/// Each part is what stands inside its outermost element. `sheets` are names, each with its rows.
inline std::string workbookOf(const std::vector<std::pair<std::string, std::string>>& sheets,
                              const std::string& strings = {}, const std::string& styles = {},
                              const std::string& properties = {})
{
    std::map<std::string, std::string> members{{"xl/sharedStrings.xml", "<sst>" + strings + "</sst>"},
                                               {"xl/styles.xml", "<styleSheet>" + styles + "</styleSheet>"}};
    std::string links = R"(<Relationship Id="s" Type="x/sharedStrings" Target="sharedStrings.xml"/>)"
                        R"(<Relationship Id="y" Type="x/styles" Target="/xl/styles.xml"/>)";
    std::string entries;
    for (const auto& [name, rows] : sheets) {
        const std::string id = std::to_string(members.size());
        links += fmt::format("{}{}{}{}{}", R"(<Relationship Type="x/worksheet" Id=")", id, R"(" Target="worksheets/)",
                             id, R"(.xml"/>)");
        entries += fmt::format("{}{}{}{}{}", R"(<sheet name=")", name, R"(" r:id=")", id, R"("/>)");
        members["xl/worksheets/" + id + ".xml"] = "<x:worksheet><sheetData>" + rows + "</sheetData></x:worksheet>";
    }
    members["xl/_rels/workbook.xml.rels"] = "<Relationships>" + links + "</Relationships>";
    members["xl/workbook.xml"] = "<workbook>" + properties + "<sheets>" + entries + "</sheets></workbook>";
    return zipOf(members);
}

} // namespace icd::test
