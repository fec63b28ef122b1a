// The only file that includes Arrow. It is all of libicd-parquet.so.

#include "core/data/parquet/parquet.h"

#include <arrow/api.h>
#include <arrow/io/file.h>
#include <map>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/writer.h>
#include <parquet/file_reader.h>
#include <parquet/metadata.h>

namespace icd {
namespace {

void require(const arrow::Status& status)
{
    if (!status.ok())
        throw std::runtime_error(status.message());
}

template <typename Value>
Value valueOf(arrow::Result<Value> result)
{
    require(result.status());
    return std::move(result).ValueUnsafe();
}

constexpr std::int64_t spareTextBytes = 64 << 20;

/// The unit of pandas' periods, such as "M". Empty for any other column.
std::string periodOf(const arrow::Field& field)
{
    const auto entry = [&](const char* key) { return field.metadata() ? field.metadata()->Get(key).ValueOr("") : ""; };
    const std::string details =
        entry("ARROW:extension:name") == "pandas.period" ? entry("ARROW:extension:metadata") : "";
    const std::size_t start = details.find('"', details.find(':'));
    return start == std::string::npos ? ""
                                      : details.substr(start + 1, details.find_first_of("-\"", start + 1) - start - 1);
}

/// Its start. pandas counts periods from the one in which 1970 begins, but weeks from the one before.
std::string periodText(std::int64_t number, const std::string& unit)
{
    static const std::map<std::string, std::int64_t> months{{"Y", 12}, {"A", 12}, {"Q", 3}, {"M", 1}};
    static const std::map<std::string, std::int64_t> seconds{{"W", 604'800}, {"D", 86'400}, {"h", 3600}, {"H", 3600},
                                                             {"min", 60},    {"T", 60},     {"s", 1},    {"S", 1}};
    if (std::abs(static_cast<double>(number)) > 1e11 || (!months.contains(unit) && !seconds.contains(unit)))
        return numberText(number);
    if (const auto found = months.find(unit); found != months.end()) {
        const std::int64_t month = 1970 * 12 + number * found->second;
        return fmt::format("{:04}-{:02}", month / 12, month % 12 + 1);
    }
    return arrow::TimestampScalar(number * seconds.at(unit) - (unit == "W" ? 10 * 86'400 : 0), arrow::TimeUnit::SECOND)
        .ToString();
}

std::string elapsedText(const arrow::DurationArray& array, std::int64_t row)
{
    const auto unit = static_cast<int>(dynamic_cast<const arrow::DurationType&>(*array.type()).unit());
    const double seconds = static_cast<double>(array.Value(row)) / std::pow(1000.0, unit);
    const double whole = std::floor(seconds);
    const auto minutes = static_cast<std::int64_t>(whole / 60);
    return fmt::format("{}:{:02}:{:09.6f}", minutes / 60, minutes % 60,
                       std::min(59.999999, seconds - 60.0 * static_cast<double>(minutes)));
}

/// In hexadecimal, and sixteen bytes as a UUID.
std::string bytesText(std::string_view bytes)
{
    std::string text;
    for (std::size_t place = 0; place < bytes.size(); ++place)
        text += fmt::format("{}{:02x}", bytes.size() == 16 && place >= 4 && place <= 10 && place % 2 == 0 ? "-" : "",
                            static_cast<unsigned char>(bytes[place]));
    return text;
}

ParquetColumn describe(const arrow::Field& field)
{
    const arrow::Type::type type = field.type()->id();
    // pandas stores an unnamed index under such a name.
    if (arrow::is_nested(type) || field.name().starts_with("__index_level_"))
        return {field.name(), {}, Role::Ignored};
    if (arrow::is_floating(type) || arrow::is_decimal(type))
        return {field.name(), ValueKind::Number};
    if (type == arrow::Type::DICTIONARY || arrow::is_base_binary_like(type) || arrow::is_binary_view_like(type))
        return {field.name(), ValueKind::Category};
    return {field.name()};
}

/// With a fraction or an exponent only where it needs one, and the fewest digits that give the value back.
template <typename Real>
std::string realText(Real value)
{
    if (std::isnan(value))
        return {};
    return std::abs(value) < 1e15 && value == std::floor(value) ? numberText(static_cast<std::int64_t>(value))
                                                                : numberText(value);
}

std::string cellText(const arrow::Array& array, std::int64_t row)
{
    if (array.IsNull(row) || arrow::is_nested(array.type_id()))
        return {};
    switch (array.type_id()) {
    case arrow::Type::DOUBLE:
        return realText(dynamic_cast<const arrow::DoubleArray&>(array).Value(row));
    case arrow::Type::FLOAT:
        return realText(dynamic_cast<const arrow::FloatArray&>(array).Value(row));
    case arrow::Type::INT64:
        return numberText(dynamic_cast<const arrow::Int64Array&>(array).Value(row));
    case arrow::Type::STRING:
    case arrow::Type::BINARY:
        return dynamic_cast<const arrow::BinaryArray&>(array).GetString(row);
    case arrow::Type::LARGE_STRING:
    case arrow::Type::LARGE_BINARY:
        return dynamic_cast<const arrow::LargeBinaryArray&>(array).GetString(row);
    case arrow::Type::BOOL:
        return dynamic_cast<const arrow::BooleanArray&>(array).Value(row) ? "True" : "False";
    case arrow::Type::DURATION:
        return elapsedText(dynamic_cast<const arrow::DurationArray&>(array), row);
    case arrow::Type::FIXED_SIZE_BINARY:
        return bytesText(dynamic_cast<const arrow::FixedSizeBinaryArray&>(array).GetView(row));
    case arrow::Type::EXTENSION:
        return cellText(*dynamic_cast<const arrow::ExtensionArray&>(array).storage(), row);
    case arrow::Type::DICTIONARY: {
        const auto& coded = dynamic_cast<const arrow::DictionaryArray&>(array);
        return cellText(*coded.dictionary(), coded.GetValueIndex(row));
    }
    case arrow::Type::TIMESTAMP:
    case arrow::Type::TIME32:
    case arrow::Type::TIME64: { // Arrow gives every decimal of a second that the type has.
        std::string text = valueOf(array.GetScalar(row))->ToString();
        const std::size_t point = std::min(text.find('.'), text.size());
        const std::size_t end = std::min(text.find_first_not_of('0', point + 1), text.size());
        return end == text.size() || text[end] == 'Z' ? text.erase(point, end - point) : text;
    }
    default:
        return valueOf(array.GetScalar(row))->ToString();
    }
}

class ArrowFile final : public ParquetFile {
public:
    ArrowFile(const std::string& path, bool keepsStoredNumbers) : m_keepsStoredNumbers(keepsStoredNumbers)
    {
        parquet::arrow::FileReaderBuilder builder;
        require(builder.OpenFile(path));
        const std::shared_ptr<parquet::FileMetaData> metadata = builder.raw_reader()->metadata();
        for (int group = 0; group < metadata->num_row_groups(); ++group) {
            const auto own = metadata->RowGroup(group);
            if (own->total_byte_size() > spareTextBytes + 2000 * own->num_rows() * metadata->num_columns())
                throw std::length_error("too long");
        }
        parquet::ArrowReaderProperties properties;
        properties.set_batch_size(4096);
        properties.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MILLI); // Nanoseconds end in 2262.
        for (int column = 0; column < metadata->num_columns();
             ++column) // So that a text is held once, however many rows have it.
            properties.set_read_dictionary(column, metadata->schema()->Column(column)->physical_type() ==
                                                       parquet::Type::BYTE_ARRAY);
        m_file = valueOf(builder.memory_pool(arrow::system_memory_pool())->properties(properties)->Build());
        m_batches = valueOf(m_file->GetRecordBatchReader());
        const std::shared_ptr<arrow::Schema> schema = m_batches->schema();
        for (const std::shared_ptr<arrow::Field>& field : schema->fields())
            m_periods.push_back(keepsStoredNumbers || field->type()->id() != arrow::Type::INT64 ? ""
                                                                                                : periodOf(*field));
    }

    std::vector<ParquetColumn> columns() const override
    {
        std::vector<ParquetColumn> found;
        const std::shared_ptr<arrow::Schema> schema = m_batches->schema();
        for (const std::shared_ptr<arrow::Field>& field : schema->fields())
            found.push_back(describe(*field));
        return found;
    }

    std::int64_t rows() const override { return m_file->parquet_reader()->metadata()->num_rows(); }

    bool next(std::vector<std::string>& cells) override
    {
        while (!m_batch || m_row == m_batch->num_rows()) {
            require(m_batches->ReadNext(&m_batch));
            if (!m_batch)
                return false;
            require(m_batch->ValidateFull());
            m_arrays = m_batch->columns();
            for (std::shared_ptr<arrow::Array>& array : m_arrays) {
                if (m_keepsStoredNumbers && array->type_id() == arrow::Type::DURATION)
                    array = valueOf(array->View(arrow::int64()));
            }
            m_row = 0;
        }
        cells.resize(m_arrays.size());
        for (std::size_t column = 0; column < cells.size(); ++column) {
            const arrow::Array& array = *m_arrays[column];
            cells[column] =
                m_periods[column].empty() || array.IsNull(m_row)
                    ? cellText(array, m_row)
                    : periodText(dynamic_cast<const arrow::Int64Array&>(array).Value(m_row), m_periods[column]);
            m_spareBytes += 2000 - std::ssize(cells[column]);
        }
        if (m_spareBytes < 0)
            throw std::length_error("too long");
        ++m_row;
        return true;
    }

private:
    std::unique_ptr<parquet::arrow::FileReader> m_file;
    std::unique_ptr<arrow::RecordBatchReader> m_batches;
    std::shared_ptr<arrow::RecordBatch> m_batch;
    arrow::ArrayVector m_arrays;
    std::int64_t m_row = 0;
    bool m_keepsStoredNumbers;
    std::vector<std::string> m_periods;
    std::int64_t m_spareBytes = spareTextBytes;
};

std::shared_ptr<arrow::DataType> typeFor(ValueKind kind)
{
    return kind == ValueKind::Number        ? arrow::float64()
           : kind == ValueKind::Date        ? arrow::date32()
           : kind == ValueKind::DateAndTime ? arrow::timestamp(arrow::TimeUnit::MILLI)
                                            : arrow::utf8(); // A time may pass 24 hours, which Parquet's cannot.
}

class ArrowEncoder final : public TableEncoder {
public:
    ArrowEncoder(const std::string& path, const std::vector<OutputColumn>& columns)
        : m_sink(valueOf(arrow::io::FileOutputStream::Open(path)))
    {
        arrow::FieldVector fields;
        for (const OutputColumn& column : columns)
            fields.push_back(arrow::field(column.name, typeFor(column.kind)));
        const std::shared_ptr<arrow::Schema> schema = arrow::schema(fields);
        m_rows = valueOf(arrow::RecordBatchBuilder::Make(schema, arrow::system_memory_pool()));
        m_writer = valueOf(parquet::arrow::FileWriter::Open(
            *schema, arrow::system_memory_pool(), m_sink,
            parquet::WriterProperties::Builder().compression(arrow::Compression::SNAPPY)->build()));
    }

    void add(const std::vector<std::string>& texts, const std::vector<double>& values) override
    {
        for (int column = 0; column < m_rows->num_fields(); ++column)
            require(append(*m_rows->GetField(column), texts[column], values[column]));
        if (m_rows->GetField(0)->length() * m_rows->num_fields() >= 1'000'000)
            flush();
    }

    void finish() override
    {
        flush();
        require(m_writer->Close());
        require(m_sink->Close());
    }

private:
    static arrow::Status append(arrow::ArrayBuilder& builder, const std::string& text, double value)
    {
        if (auto* texts = dynamic_cast<arrow::StringBuilder*>(&builder); texts != nullptr && !text.empty())
            return texts->Append(text);
        if (std::isnan(value))
            return builder.AppendNull();
        if (auto* dates = dynamic_cast<arrow::Date32Builder*>(&builder))
            return dates->Append(static_cast<std::int32_t>(value));
        if (auto* moments = dynamic_cast<arrow::TimestampBuilder*>(&builder))
            return moments->Append(std::llround(value * 86'400'000));
        return dynamic_cast<arrow::DoubleBuilder&>(builder).Append(value);
    }

    void flush() { require(m_writer->WriteRecordBatch(*valueOf(m_rows->Flush()))); }

    std::shared_ptr<arrow::io::FileOutputStream> m_sink;
    std::unique_ptr<arrow::RecordBatchBuilder> m_rows;
    std::unique_ptr<parquet::arrow::FileWriter> m_writer;
};

} // namespace
} // namespace icd

extern "C" [[gnu::visibility("default")]] const icd::ParquetLibrary* icdParquetLibrary()
{
    using namespace icd;
    static const ParquetLibrary library{
        [](const std::string& path, bool keepsStoredNumbers) -> std::unique_ptr<ParquetFile> {
            return std::make_unique<ArrowFile>(path, keepsStoredNumbers);
        },
        [](const std::string& path, const std::vector<OutputColumn>& columns) -> std::unique_ptr<TableEncoder> {
            return std::make_unique<ArrowEncoder>(path, columns);
        }};
    return &library;
}
