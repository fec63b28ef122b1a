#include "core/pipeline/predict/query_preview.h"

#include "core/data/encoding/queries.h"

#include "core/data/encoding/queries.h"
#include "core/data/interpreting/categories.h"
#include "core/data/interpreting/codes.h"
#include "core/data/interpreting/numbers.h"
#include "core/data/reading/formats.h"

#include <algorithm>
#include <set>

namespace icd {
namespace {

constexpr int previewedRows = 2000;

std::vector<std::string> identifierColumns(const Sheet& queries, const Encoding& encoding)
{
    std::set<std::optional<int>> used{queries.findColumn(encoding.columns[encoding.labelColumn])};
    for (const FeatureEncoding& feature : encoding.features)
        used.insert(queries.findColumn(encoding.columns[feature.column]));
    const auto isFraction = [](const Spelling& spelling) {
        return spelling.text.find('.') != std::string::npos && parseBareNumber(spelling.text, '.');
    };
    std::vector<std::string> names;
    for (int index = 0; index < std::ssize(queries.columns); ++index) {
        const SheetColumn column = withCodes(queries.columns[index]);
        const bool tellsRowsApart = 10 * std::ssize(column.spellings) >= std::int64_t{9} * queries.rows &&
                                    std::ranges::none_of(column.spellings, isFraction);
        if (isNamedAsIdentifier(column.name) ||
            (!used.contains(index) && (tellsRowsApart || isNamedAsGroup(column.name))))
            names.push_back(column.name);
    }
    return names;
}

} // namespace

QueryPreview previewQueries(const PredictionJob& job, const StopToken& stop)
{
    QueryPreview preview;
    try {
        preview.sheets = sheetsOf({job.queries});
        Dialect dialect = job.reading.dialect;
        dialect.keepsWrittenCells = true;
        const std::unique_ptr<Source> source = openSource({job.queries}, dialect, stop);
        preview.sheet = std::make_shared<const Sheet>(source->readBatch(previewedRows));
        preview.notes = source->notes();
        const FittedContext context = readContext(job, stop);
        preview.identifiers = identifierColumns(*preview.sheet, context.encoding);
        QueryReader reader(context.encoding, job.reading.columns);
        reader.watchForDrift(context.points.features);
        reader.rows(*preview.sheet);
        append(preview.notes, reader.notes());
    } catch (const InputError& error) {
        preview.problem = error.note();
    }
    return preview;
}

} // namespace icd
