#include "core/data/reading/formats.h"

#include "core/data/reading/arff.h"
#include "core/data/reading/delimited_text.h"
#include "core/data/reading/libsvm.h"
#include "core/data/reading/parquet_source.h"
#include "core/data/reading/workbook.h"

#include <algorithm>
#include <filesystem>
#include <set>

namespace icd {
namespace {

bool startsAsZip(ByteStream& bytes)
{
    return bytes.startsWith("PK\x03\x04") || bytes.startsWith("PK\x05\x06");
}

/// A download often has a README, a licence or a description of the columns beside its table.
std::vector<std::string> tablesIn(const ZipArchive& archive)
{
    if (archive.has("mimetype") || archive.has("[Content_Types].xml"))
        throw InputError("not-a-table",
                         archive.name() +
                             " is an OpenDocument spreadsheet or another office file, which cannot be read",
                         "save the table as .xlsx or CSV");
    static const std::vector<std::set<std::string>> likeliestFirst{
        {".csv", ".tsv", ".tab", ".arff", ".xlsx", ".parquet", ".libsvm", ".svm", ".data", ".dat"}, {".txt", ""}};
    std::vector<std::string> members = archive.members();
    for (const std::set<std::string>& suffixes : likeliestFirst) {
        std::vector<std::string> tables;
        std::ranges::copy_if(members, std::back_inserter(tables), [&](const std::string& member) {
            const std::filesystem::path path(asciiLower(member));
            return suffixes.contains(path.extension().string()) && path.stem() != "readme" && path.stem() != "license";
        });
        if (!tables.empty())
            return tables;
    }
    if (members.size() != 1)
        throw InputError("not-a-table", archive.name() + " is a ZIP archive with no table in it",
                         "choose another file");
    return members;
}

std::unique_ptr<Source> openBytes(ByteStream bytes, const Dialect& dialect, const StopToken& stop, Notes notes)
{
    if (bytes.startsWith("PAR1"))
        return openParquet(std::move(bytes), dialect, std::move(notes));
    if (startsAsZip(bytes)) {
        const ZipArchive archive(std::move(bytes));
        if (!isWorkbook(archive))
            throw InputError("not-a-table", archive.name() + " is an archive inside an archive", "unpack it");
        return openWorkbook(archive, dialect, stop);
    }
    TextStream text(std::move(bytes), dialect.encoding);
    if (startsAsArff(text.start()))
        return openArff(std::move(text), dialect, std::move(notes));
    if (!dialect.separator && startsAsLibsvm(text.start()))
        return openLibsvm(std::move(text), dialect, std::move(notes), stop);
    return openDelimitedText(std::move(text), dialect, std::move(notes));
}

} // namespace

std::unique_ptr<Source> openSource(TableFile file, const Dialect& dialect, const StopToken& stop)
{
    if (std::unique_ptr<Source> parts = file.bytes ? nullptr : openParquetFolder(file.name, dialect))
        return parts;
    ByteStream bytes(std::move(file));
    if (!startsAsZip(bytes))
        return openBytes(std::move(bytes), dialect, stop, {});
    const ZipArchive archive(std::move(bytes));
    if (isWorkbook(archive))
        return openWorkbook(archive, dialect, stop);
    const std::vector<std::string> tables = tablesIn(archive);
    if (tables.size() > 1 && dialect.sheet.empty())
        throw InputError("several-tables", fmt::format("{} holds several tables: {}", archive.name(), listed(tables)),
                         {"choose one with {}", {Setting::Sheet}});
    const std::string& member = tables[tables.size() == 1 ? 0 : placeOfSheet(archive.name(), tables, dialect.sheet)];
    Dialect inner = dialect;
    inner.sheet = tables.size() == 1 ? dialect.sheet : "";
    return openBytes(archive.open(member, archive.name()), inner, stop,
                     {{"unpacked", fmt::format("The table is the archive's {}", inQuotes(member))}});
}

std::vector<std::string> sheetsOf(TableFile file)
{
    ByteStream bytes(std::move(file));
    if (!startsAsZip(bytes))
        return {};
    const ZipArchive archive(std::move(bytes));
    return isWorkbook(archive) ? sheetsOfWorkbook(archive) : tablesIn(archive);
}

Sheet readSheet(TableFile file, const Dialect& dialect, const ReportProgress& progress, const StopToken& stop)
{
    return openSource(std::move(file), dialect, stop)->readAll(progress, stop, anyRows);
}

Table readTable(TableFile file, const ReadOptions& options, const ReportProgress& progress, const StopToken& stop)
{
    return interpret(readSheet(std::move(file), options.dialect, progress, stop), options.columns, stop);
}

} // namespace icd
