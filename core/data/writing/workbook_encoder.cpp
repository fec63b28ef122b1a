#include "core/data/writing/workbook_encoder.h"

#include "core/base/error.h"
#include "core/data/reading/xml_events.h"
#include "core/data/reading/zip_archive.h"

#include <map>
#include <utility>
#include <xlsxwriter.h>

namespace icd {
namespace {

constexpr double excelDayOf1970 = 25'569;
constexpr double firstTrueExcelDay = 61; // 1 March 1900.

void requireStored(lxw_error status)
{
    if (status == LXW_ERROR_WORKSHEET_INDEX_OUT_OF_RANGE || status == LXW_ERROR_MAX_STRING_LENGTH_EXCEEDED)
        throw InputError("too-large-for-excel", "A sheet can hold only 1,048,576 rows, and a cell 32,767 characters",
                         "write CSV or Parquet");
    if (status != LXW_NO_ERROR)
        throw std::runtime_error(lxw_strerror(status));
}

/// The library escapes control characters, but neither what only looks like an escape nor the two that XML forbids.
std::string escapedForExcel(std::string text)
{
    for (const auto& [plain, escaped] : {std::pair<std::string_view, std::string_view>("_x", "_x005F_x"),
                                         {"\uFFFE", "_xFFFE_"},
                                         {"\uFFFF", "_xFFFF_"}}) {
        for (std::size_t place = 0; (place = text.find(plain, place)) != std::string::npos; ++place) {
            if (plain == "_x" && (place + 6 >= text.size() || text[place + 6] != '_'))
                continue;
            text.replace(place, plain.size(), escaped);
            place += escaped.size() - 2;
        }
    }
    return text;
}

class WorkbookEncoder final : public TableEncoder {
public:
    WorkbookEncoder(const std::string& path, const std::vector<OutputColumn>& columns)
        : m_path(path), m_columns(columns)
    {
        lxw_workbook_options options{};
        options.constant_memory = LXW_TRUE;
        m_book.reset(workbook_new_opt(path.c_str(), &options));
        m_sheet = m_book ? workbook_add_worksheet(m_book.get(), "Table") : nullptr;
        requireStored(m_sheet == nullptr ? LXW_ERROR_CREATING_TMPFILE : LXW_NO_ERROR);
        lxw_doc_properties properties{};
        properties.created = 946'684'800; // Any fixed moment, so that the same table gives the same bytes.
        requireStored(workbook_set_properties(m_book.get(), &properties));
        for (const auto& [kind, code] : {std::pair(ValueKind::Date, "yyyy-mm-dd"),
                                         {ValueKind::DateAndTime, "yyyy-mm-dd hh:mm:ss"},
                                         {ValueKind::Time, "[hh]:mm:ss"}})
            format_set_num_format(m_formats[kind] = workbook_add_format(m_book.get()), code);
        worksheet_freeze_panes(m_sheet, 1, 0);
        for (lxw_col_t column = 0; column < width(); ++column) {
            const double characters = std::max(m_formats.contains(columns[column].kind) ? 19.0 : 12.0,
                                               static_cast<double>(columns[column].name.size()) + 2);
            requireStored(worksheet_set_column(m_sheet, column, column, std::min(characters, 40.0), nullptr));
            requireStored(
                worksheet_write_string(m_sheet, 0, column, escapedForExcel(columns[column].name).c_str(), nullptr));
        }
    }

    void add(const std::vector<std::string>& texts, const std::vector<double>& values) override
    {
        ++m_row;
        m_filledRows += std::ranges::all_of(texts, &std::string::empty) ? 0 : 1;
        for (lxw_col_t column = 0; column < width(); ++column) {
            const ValueKind kind = m_columns[column].kind;
            const double value = values[column] + (isDate(kind) ? excelDayOf1970 : 0);
            if (!std::isnan(value) && (!isDate(kind) || value >= firstTrueExcelDay))
                requireStored(worksheet_write_number(m_sheet, m_row, column, value, m_formats[kind]));
            else if (!texts[column].empty())
                requireStored(
                    worksheet_write_string(m_sheet, m_row, column, escapedForExcel(texts[column]).c_str(), nullptr));
        }
    }

    /// The library does not notice when its temporary files are cut short, so every part is read back.
    void finish() override
    {
        requireStored(workbook_close(m_book.release()));
        std::int64_t rows = 0;
        try {
            const ZipArchive archive{ByteStream(TableFile{m_path})};
            for (const std::string& part : archive.members())
                readXml(archive.open(part, part), {[&](const XmlTag& tag) { rows += tag.name == "row" ? 1 : 0; }});
        } catch (const InputError&) {
            rows = -1;
        }
        if (rows != m_filledRows)
            throw std::runtime_error("it was cut short");
    }

private:
    lxw_col_t width() const { return static_cast<lxw_col_t>(m_columns.size()); }

    std::string m_path;
    std::vector<OutputColumn> m_columns;
    std::unique_ptr<lxw_workbook, lxw_error (*)(lxw_workbook*)> m_book{nullptr, workbook_close};
    lxw_worksheet* m_sheet = nullptr;
    std::map<ValueKind, lxw_format*> m_formats;
    lxw_row_t m_row = 0;
    std::int64_t m_filledRows = 1;
};

} // namespace

std::unique_ptr<TableEncoder> createWorkbook(const std::string& path, const std::vector<OutputColumn>& columns)
{
    return std::make_unique<WorkbookEncoder>(path, columns);
}

} // namespace icd
