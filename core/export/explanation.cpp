#include "core/export/explanation.h"

#include "core/explain/effects.h"
#include "core/export/csv_writer.h"
#include "core/platform/files.h"
#include "core/reading/formats.h"

namespace icd {

ExplanationSummary explainFile(const PredictionJob& job, const ReportProgress& progress, const StopToken& stop)
{
    const LoadedContext loaded = loadContextOf(job, stop);
    const FittedContext& context = loaded.context;
    const Encoding& encoding = context.encoding;
    const std::unique_ptr<Source> queries = openSource({job.queries}, job.reading.dialect);
    OutputFile out(job.out);
    std::vector<std::string> header{"prediction", "probability", "baseline"};
    for (int feature = 0; feature < context.points.columns(); ++feature)
        header.push_back("effect_" + encoding.featureName(feature));
    out.write(csvLine(header));

    const Predictor predictor(context, stop);
    const Classifier classify = [&](const Matrix& rows, const StopToken& token) {
        return predictor.probabilities(rows, token);
    };
    QueryReader reader(encoding, job.reading.columns);
    Importance importance;
    double shareDone = 0;
    for (Sheet batch; (batch = queries->readBatch(Predictor::rowsPerBatch)).rows > 0; shareDone = queries->share()) {
        const Matrix rows = reader.features(batch);
        for (int row = 0; row < batch.rows; ++row) {
            const RowEffects found =
                effectsAt(classify, context.points.features, context.decision, rows.row(row), stop);
            std::string line = csvLine({encoding.classes[found.predicted]});
            line.back() = ',';
            line += concat(found.probabilities[found.predicted], ",", found.baseline);
            for (const float effect : found.effects)
                line += concat(",", effect);
            out.write(line + '\n');
            importance.add(found);
            if (progress)
                progress(std::lerp(shareDone, queries->share(), (row + 1.0) / batch.rows));
        }
    }
    refuseNoQueries(job, importance.rows);
    out.commit();

    ExplanationSummary summary{importance.rows, {}, context.model.name, context.model.notes(), loaded.notes};
    for (int feature = 0; feature < context.points.columns(); ++feature)
        summary.importance.emplace_back(encoding.featureName(feature), importance.ofColumns[feature]);
    std::ranges::stable_sort(summary.importance, std::greater(), &std::pair<std::string, double>::second);
    append(summary.notes, queries->notes());
    append(summary.notes, reader.notes());
    return summary;
}

} // namespace icd
