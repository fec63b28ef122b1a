#include "core/data/reading/workbook.h"

#include "core/base/text.h"
#include "core/data/reading/delimited_text.h"
#include "core/data/reading/row_source.h"
#include "core/data/reading/workbook_cells.h"
#include "core/data/reading/worksheet.h"
#include "core/data/reading/xml_events.h"

#include <algorithm>
#include <utility>

namespace icd {
namespace {

constexpr const char* workbookPart = "xl/workbook.xml";
constexpr int mostRowsOfNotes = 200;

struct WorkbookIndex {
    struct Entry {
        std::string name;
        std::string part;
        bool isVisible = true;
    };

    std::vector<Entry> sheets;
    std::string stringsPart;
    std::string stylesPart;
    bool countsFrom1904 = false;
};

WorkbookIndex indexOf(const ZipArchive& archive)
{
    WorkbookIndex index;
    std::map<std::string, std::string, std::less<>> worksheets;
    readXml(archive.open("xl/_rels/workbook.xml.rels", archive.name()), {[&](const XmlTag& tag) {
                const std::string_view target = tag["Target"];
                const std::string part =
                    target.starts_with('/') ? fmt::to_string(target.substr(1)) : fmt::format("xl/{}", target);
                if (tag["Type"].ends_with("/worksheet"))
                    worksheets.emplace(tag["Id"], part);
                else if (tag["Type"].ends_with("/sharedStrings"))
                    index.stringsPart = part;
                else if (tag["Type"].ends_with("/styles"))
                    index.stylesPart = part;
            }});
    readXml(archive.open(workbookPart, archive.name()), {[&](const XmlTag& tag) {
                if (tag.name == "workbookPr")
                    index.countsFrom1904 = index.countsFrom1904 || tag["date1904"] == "1" || tag["date1904"] == "true";
                if (const auto found = worksheets.find(tag["id"]); tag.name == "sheet" && found != worksheets.end()) {
                    index.sheets.push_back({fmt::to_string(tag["name"]), found->second,
                                            tag["state"].empty() || tag["state"] == "visible"});
                    worksheets.erase(found);
                }
            }});
    if (index.sheets.empty())
        throw BadContents("it has no worksheet");
    return index;
}

std::vector<std::string> namesIn(const WorkbookIndex& index)
{
    std::vector<std::string> names(index.sheets.size());
    std::ranges::transform(index.sheets, names.begin(), &WorkbookIndex::Entry::name);
    return names;
}

std::unique_ptr<Source> readWorkbook(const ZipArchive& archive, Dialect dialect, const StopToken& stop)
{
    const WorkbookIndex index = indexOf(archive);
    const std::vector<std::string> names = namesIn(index);
    dialect.encoding = "UTF-8";
    dialect.separator = ';'; // A comma would vouch for decimal points, in numbers that were typed as text.
    dialect.quote = '"';

    const WorkbookCells cells(archive, index.stringsPart, index.stylesPart, index.countsFrom1904, dialect, stop);

    std::optional<Worksheet> text;
    std::size_t chosen = dialect.sheet.empty() ? 0 : placeOfSheet(archive.name(), names, dialect.sheet);
    // A cover, a summary or a list of the columns often comes before the table, and is much shorter.
    for (std::size_t place = 0; dialect.sheet.empty() && names.size() > 1 && place < names.size(); ++place) {
        if (!index.sheets[place].isVisible || (text && text->filledRows() > mostRowsOfNotes))
            continue;
        Worksheet other(archive, index.sheets[place].part, cells, stop);
        if (other.filledRows() >= 2 && other.width() >= 2 && (!text || other.filledRows() > 4 * text->filledRows())) {
            text = std::move(other);
            chosen = place;
        }
    }
    if (!text)
        text.emplace(archive, index.sheets[chosen].part, cells, stop);

    Notes notes;
    if (dialect.sheet.empty() && names.size() > 1)
        notes.push_back({"sheet-guessed",
                         fmt::format("The sheets are {}, of which {} is read", listed(names), inQuotes(names[chosen])),
                         overruledBy({Setting::Sheet})});
    if (text->formulasWithoutValue() > 0)
        notes.push_back({"formulas-without-value",
                         fmt::format("The workbook has {} with no stored result, read as missing",
                                     counted(text->formulasWithoutValue(), "formula")),
                         "open it in a spreadsheet, and save it again"});
    if (text->hiddenRows() > 0)
        notes.push_back({"hidden-rows",
                         fmt::format("The sheet has {}, hidden or filtered out, which are read like the others",
                                     counted(text->hiddenRows(), "row")),
                         "to leave them out, copy the visible rows to a new sheet"});
    ByteStream bytes(TableFile{archive.name(), text->take()});
    bytes.setPath(archive.path());
    return openDelimitedText(TextStream(std::move(bytes), dialect.encoding), dialect, notes);
}

template <typename Action>
auto refusingDamage(const ZipArchive& archive, const Action& action)
{
    try {
        return action();
    } catch (const BadContents& fault) {
        throw InputError("damaged-workbook",
                         fmt::format("{} cannot be read, since {}", archive.name(), fault.note().cause),
                         "open it in a spreadsheet, and save it again");
    }
}

} // namespace

bool isWorkbook(const ZipArchive& archive)
{
    return archive.has(workbookPart);
}

std::vector<std::string> sheetsOfWorkbook(const ZipArchive& archive)
{
    return refusingDamage(archive, [&] { return namesIn(indexOf(archive)); });
}

std::unique_ptr<Source> openWorkbook(const ZipArchive& archive, const Dialect& dialect, const StopToken& stop)
{
    return refusingDamage(archive, [&] { return readWorkbook(archive, dialect, stop); });
}

} // namespace icd
