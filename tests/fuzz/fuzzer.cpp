// libFuzzer's target. ICD_READER names the reader, and tests/fuzz/run builds and runs it.
// Each input is also used after it is read, since a reader must refuse whatever later code cannot take.

#include "core/base/platform/files.h"
#include "core/compare/benchmark/report.h"
#include "core/compare/benchmark/trend_svg.h"
#include "core/data/reading/formats.h"
#include "core/data/writing/csv_writer.h"
#include "core/distill/speed.h"
#include "core/nn/architectures/loading.h"
#include "core/pipeline/pipeline.h"
#include "core/pipeline/predict/prediction.h"
#include "core/pipeline/saving/run_file.h"
#include "tests/model/tensor_checks.h"

#include <QTemporaryDir>
#include <fstream>
#include <sstream>
#include <zlib.h>

namespace icd::test {
namespace {

std::string fileWith(const std::string& name, const std::string& bytes)
{
    static const QTemporaryDir folder;
    const std::string path = folder.path().toStdString() + "/" + name;
    std::ofstream(path, std::ios::binary) << bytes;
    return path;
}

const NamedModel& fuzzedModel()
{
    static const NamedModel model = openModel("kernel", Device::cpu());
    return model;
}

void fuzzWeights(const std::string& bytes)
{
    // Whatever is not an archive is wrapped in one as its table of contents, so that mutations reach the interpreter.
    std::istringstream file(bytes.starts_with("PK") ? bytes : archiveWith(bytes));
    const Context rows = gaussianRows(4, 3, 2, 0);
    loadModel(file, "fuzzed", Device::cpu()).score(rows, rows);
}

void fuzzTable(const std::string& bytes)
{
    const auto table = std::make_shared<const Table>(readTable({fileWith("table.csv", bytes)}));
    const Dataset data = makeDataset(table, 0, fuzzedModel().model.info());
    csvText(decodeRows(data.training.head(4), data.encoding));
}

void fuzzRun(const std::string& bytes)
{
    // A right checksum is added, or no mutation would get past it.
    const auto checksum =
        static_cast<std::uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
    const SavedRun saved =
        loadRun(fileWith("saved.icdrun", bytes + std::string(reinterpret_cast<const char*>(&checksum), 4)));
    Run run(saved, saved.settings.forVote ? openModel(voteModelName, Device::cpu()) : fuzzedModel());
    // A step and the scores take far longer than reading, so most inputs only have their files written.
    const bool isThorough = checksum % 16 == 0;
    if (isThorough && !run.isFinished())
        proceed(run, {.afterStep = [](const Run&) { return false; }});
    Snapshot best = run.best();
    best.edited = true; // Or cross-validation distils the table again for each fold.
    exportStep(run, best, run.request(), StopToken([&] { return !isThorough; }));
}

void fuzzJson(const std::string& bytes)
{
    const std::string path = fileWith("export.icd.json", bytes);
    if (bytes.find("icd-benchmark") != std::string::npos) {
        const BenchmarkResults results = readResults(path);
        const BenchmarkSummary summary = summarise(results);
        summaryMarkdown(results, summary);
        if (!summary.trends.empty())
            trendSvg(summary.trends);
        return;
    }
    // The table that goes with the fixture from which these bytes were mutated.
    const bool isVote = bytes.find("grids") != std::string::npos;
    const std::string stem = isVote ? "v4" : bytes.find("numeric_label") != std::string::npos ? "v3" : "v1";
    const std::string table =
        fileWith("export.csv", readFile(ICD_SOURCE_DIR "/tests/run/fixtures/" + stem + ".csv", 1 << 20));
    predictFile({table, table, fileWith("predictions.csv", {}), isVote ? automaticModel : fuzzedModel().name});
}

} // namespace
} // namespace icd::test

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    using namespace icd::test;
    static const auto read = std::map<QString, void (*)(const std::string&)>{
        {"weights", fuzzWeights},
        {"table", fuzzTable},
        {"run", fuzzRun},
        {"json", fuzzJson}}.at(qEnvironmentVariable("ICD_READER"));
    try {
        read({data, data + size});
    } catch (const icd::InputError&) {
        return 0; // How a file may fail.
    } catch (const icd::Diverged&) {
        return 0; // How a step from absurd numbers may fail.
    }
    return 0;
}
