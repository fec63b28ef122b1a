// The only file that includes Arrow. It is all of libicd-parquet.so.

#include "core/data/parquet/parquet.h"

#include <arrow/api.h>
#include <arrow/io/file.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/writer.h>
#include <parquet/file_reader.h>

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
        return numberText(dynamic_cast<const arrow::DurationArray&>(array).Value(row));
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
    explicit ArrowFile(const std::string& path)
        : m_file(valueOf(
              parquet::arrow::OpenFile(valueOf(arrow::io::ReadableFile::Open(path)), arrow::system_memory_pool())))
    {
        m_file->set_batch_size(4096);
        m_batches = valueOf(m_file->GetRecordBatchReader());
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
            m_row = 0;
        }
        cells.resize(m_arrays.size());
        for (std::size_t column = 0; column < cells.size(); ++column)
            cells[column] = cellText(*m_arrays[column], m_row);
        ++m_row;
        return true;
    }

private:
    std::unique_ptr<parquet::arrow::FileReader> m_file;
    std::unique_ptr<arrow::RecordBatchReader> m_batches;
    std::shared_ptr<arrow::RecordBatch> m_batch;
    arrow::ArrayVector m_arrays;
    std::int64_t m_row = 0;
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
        [](const std::string& path) -> std::unique_ptr<ParquetFile> { return std::make_unique<ArrowFile>(path); },
        [](const std::string& path, const std::vector<OutputColumn>& columns) -> std::unique_ptr<TableEncoder> {
            return std::make_unique<ArrowEncoder>(path, columns);
        }};
    return &library;
}
