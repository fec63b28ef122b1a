#include "core/reading/formats.h"

#include "core/reading/delimited_text.h"

namespace icd {

std::unique_ptr<Source> openSource(TableFile file, const Dialect& dialect)
{
    return std::make_unique<DelimitedText>(std::move(file), dialect);
}

Sheet readSheet(TableFile file, const Dialect& dialect, const ReportProgress& progress, const StopToken& stop)
{
    return openSource(std::move(file), dialect)->readAll(progress, stop, anyRows);
}

Table readTable(TableFile file, const ReadOptions& options, const ReportProgress& progress, const StopToken& stop)
{
    return interpret(readSheet(std::move(file), options.dialect, progress, stop), options.columns, stop);
}

} // namespace icd
