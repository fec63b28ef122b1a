#include "core/desktop/session/import.h"

#include "core/base/platform/files.h"
#include "core/data/encoding/dataset.h"
#include "core/data/interpreting/column_builder.h"

namespace icd {

Import Import::of(const std::shared_ptr<const Table>& table)
{
    Import import{.table = table, .origin = table};
    import.options.columns.label = import.table->label().name;
    if (table->isRegression())
        import.options.columns.task = Task::Regression;
    for (const Column& column : import.table->columns) {
        if (column.role != Role::Label)
            import.options.columns.roles[column.name] = column.role;
    }
    return import;
}

Import Import::with(const ReadOptions& changed, int maxClasses, const ReportProgress& progress,
                    const StopToken& stop) const
{
    Import next{.source = source,
                .options = changed,
                .sheet = changed.dialect == options.dialect ? sheet : nullptr,
                .origin = origin};
    try {
        if (source && (source->bytes || isPlainFile(source->name))) // A pipe can be read only once.
            next.sheets = sheetsOf(*source);
        if (!next.sheet)
            next.sheet = std::make_shared<const Sheet>(source ? readSheet(*source, changed.dialect, progress, stop)
                                                              : sheetOf(*origin));
        next.table = std::make_shared<const Table>(interpret(*next.sheet, changed.columns, stop));
        next.summaries = next.table->columnSummaries();
        requireClearLabel(*next.table);
        checkDistillable(*next.table, maxClasses);
    } catch (const InputError& error) {
        next.problem = error.note();
    }
    return next;
}

} // namespace icd
