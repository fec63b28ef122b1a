#include "core/compare/benchmark/paper_scores.h"

#include "core/data/interpreting/numbers.h"
#include "core/data/reading/formats.h"

namespace icd {

void addPaperScores(const std::string& path, BenchmarkResults& results)
{
    const Sheet sheet = readSheet({path});
    const SheetColumn& names = sheet.columns[sheet.column("name")];
    for (int row = 0; row < sheet.rows; ++row) {
        const auto table = std::ranges::find(results.tables, names.cell(row), &TableResult::name);
        for (const SheetColumn& column : sheet.columns) {
            if (table == results.tables.end() || !column.name.ends_with("_auc"))
                continue;
            std::string learner = column.name.substr(0, column.name.rfind('_'));
            const auto number = [&](const char* suffix) {
                const std::string cell = sheet.columns[sheet.column(learner + suffix)].cell(row);
                return parseBareNumber(cell, cell.find(',') == std::string::npos ? '.' : ',').value_or(std::nan(""));
            };
            const ClassScores scores{number("_auc"), number("_f1"), number("_accuracy")};
            std::ranges::replace(learner, '_', '-');
            if (!std::isnan(scores.auc))
                table->learners[fmt::format("{}{}", paperPrefix, learner)] = {scores, std::nan("")};
        }
    }
}

} // namespace icd
