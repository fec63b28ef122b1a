#include "core/serving/predict/query_stream.h"

#include "core/data/reading/formats.h"

#include <algorithm>
#include <sstream>
#include <utility>

namespace icd {
namespace {

Dialect queryDialect(const PredictionJob& job)
{
    Dialect dialect = job.reading.dialect;
    dialect.keepsWrittenCells = !job.keep.empty();
    return dialect;
}

/// In the order in which they were asked for, each once.
std::vector<int> columnsToKeep(const Sheet& sheet, const std::vector<std::string>& wishes)
{
    std::vector<int> kept;
    const auto keep = [&](int column) {
        if (std::ranges::count(kept, column) == 0)
            kept.push_back(column);
    };
    for (const std::string& wish : wishes) {
        if (wish == "all") {
            std::ranges::for_each(indices(static_cast<int>(sheet.columns.size())), keep);
        } else if (wish.empty() || sheet.findColumn(wish)) { // A name may have a comma in it.
            keep(sheet.column(wish));
        } else {
            std::istringstream list(wish);
            for (std::string name; std::getline(list, name, ',');)
                keep(sheet.column(name));
        }
    }
    return kept;
}

} // namespace

QueryStream::QueryStream(const PredictionJob& job, const FittedContext& context,
                         const std::vector<OutputColumn>& answers, const StopToken& stop)
    : QueryBatches(openSource({job.queries}, context.dialectOfQueries(queryDialect(job)), stop), context,
                   job.reading.columns),
      m_isStrict(job.isStrict), m_kept(columnsToKeep(cells(), job.keep))
{

    std::vector<OutputColumn> columns;
    for (const int kept : m_kept) {
        const std::string& own = cells().columns[kept].name;
        std::string name = own;
        while (std::ranges::count(answers, name, &OutputColumn::name) > 0 || (name != own && cells().findColumn(name)))
            name += " (query)";
        if (name != own)
            m_notes.push_back({"column-renamed",
                               fmt::format("The queries' own {} is kept as {}", inQuotes(own), inQuotes(name)),
                               {},
                               own});
        columns.push_back({name, ValueKind::Category});
    }
    columns.insert(columns.end(), answers.begin(), answers.end());
    m_out.emplace(job.out, std::move(columns));
}

void QueryStream::write(int row, const std::vector<std::string>& answer)
{
    std::vector<std::string> line;
    line.reserve(m_kept.size() + answer.size());
    for (const int kept : m_kept)
        line.push_back(cells().columns[kept].written[row]);
    line.insert(line.end(), answer.begin(), answer.end());
    m_out->add(line);
}

Notes QueryStream::finish()
{
    Notes notes = QueryBatches::notes();
    std::string drifts;
    for (const Note& note : notes)
        drifts += note.code == "drift" ? note.cause + ". " : "";
    if (m_isStrict && !drifts.empty())
        throw InputError("drift", drifts + "Nothing was written",
                         {"mend the queries, or leave out {}", {Setting::Strict}},
                         std::ranges::find(notes, "drift", &Note::code)->column);
    m_out->commit();
    append(notes, m_notes);

    return notes;
}

} // namespace icd
