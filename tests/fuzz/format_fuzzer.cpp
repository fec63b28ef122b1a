// libFuzzer's target for the formats that we parse ourselves. It needs no Torch, so it builds and runs quickly.

#include "core/data/reading/formats.h"
#include "core/data/reading/plain_lines.h"
#include "tests/support/archives.h"

#include <cstdlib>

namespace icd::test {
namespace {

/// Whatever the quick way takes, libcsv must cut into the same cells.
void comparePlainLines(const std::string& bytes)
{
    using Form = ColumnBuilder::Form;
    cutPlainLines(bytes, {{}, {Form::Wholes, Form::Decimals, Form::Spellings}, {}});
    const std::optional<PlainLines> lines = cutPlainLines(bytes, {{}, std::vector(3, Form::Spellings), {}});
    if (!lines)
        return;
    RecordReader reader({});
    reader.feed(bytes);
    Record record;
    for (int row = 0; row < lines->rows; ++row) {
        const auto cell = [&](int column) { return lines->columns[column].texts[row]; };
        if (!reader.next(record) || record.cells != std::vector{cell(0), cell(1), cell(2)})
            std::abort();
    }
}

/// The rows, the shared strings and the styles, with "|" between them, so that mutations reach past the archive.
std::string workbookFrom(std::string_view bytes)
{
    std::array<std::string, 3> parts;
    for (std::string& part : parts) {
        part = bytes.substr(0, bytes.find('|'));
        bytes.remove_prefix(std::min(bytes.size(), part.size() + 1));
    }
    return workbookOf({{"Sheet", parts[0]}}, parts[1], parts[2]);
}

} // namespace
} // namespace icd::test

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    using namespace icd;
    static const std::string format = std::getenv("ICD_READER");
    std::string bytes(data, data + size);
    if (format == "csv")
        test::comparePlainLines(bytes);
    else if (format == "xlsx")
        bytes = test::workbookFrom(bytes);
    else if (format == "arff")
        bytes.insert(0, "@relation fuzzed\n");
    else if (format == "libsvm")
        bytes.insert(0, "1 1:1\n1 1:2\n1 2:1\n1 2:2\n1 1:3\n");
    try {
        const TableFile file{format == "orange" ? "fuzzed.tab" : "fuzzed", bytes};
        openSource(file, {.keepsWrittenCells = true})->readBatch(10);
        const Table table = readTable(file);
        table.cells(table.rows - 1);
    } catch (const InputError&) {
        return 0; // How a file may fail.
    }
    return 0;
}
