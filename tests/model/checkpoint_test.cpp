#include "core/base/random.h"
#include "tests/model/tensor_checks.h"
#include "tests/support/testing.h"

#include <sstream>

namespace icd::test {
namespace {

using namespace std::string_literals;

Model loadBytes(const std::string& bytes)
{
    std::istringstream file(bytes);
    return loadModel(file, "test.ckpt", Device::cpu());
}

std::string whyRefused(const std::string& bytes)
{
    return refusal([&] { loadBytes(bytes); });
}

std::string pickledInteger(int value)
{
    const auto bytes = std::bit_cast<std::array<char, 4>>(value);
    return "J" + std::string(bytes.begin(), bytes.end());
}

std::string pickledText(const std::string& text)
{
    return "X" + pickledInteger(static_cast<int>(text.size())).substr(1) + text;
}

/// ({"w": a view of storage "0"}, None, {...}), where `configItems` fills the config.
std::string pickledTensor(int offset, const std::vector<int>& sizes, const std::vector<int>& strides,
                          const std::string& configItems = {})
{
    std::string pickle = "}" + pickledText("w") + "ctorch._utils\n_rebuild_tensor_v2\n((" + pickledText("storage") +
                         "ctorch\nFloatStorage\n" + pickledText("0") + pickledText("cpu") + pickledInteger(12) + "tQ" +
                         pickledInteger(offset);
    for (const std::vector<int>& counts : {sizes, strides}) {
        pickle += "(";
        for (const int count : counts)
            pickle += pickledInteger(count);
        pickle += "t";
    }
    return pickle + "tRsN}" + configItems + "\x87.";
}

} // namespace

class CheckpointTest : public QObject {
    Q_OBJECT

private slots:
    void recognisesArchitectureAndSizes()
    {
        const ModelInfo first = loadModel(sourcePath("tests/parity/fixtures/v1.ckpt"), Device::cpu()).info();
        COMPARE_TEXT(first.architecture, "tabpfn-v1");
        QCOMPARE(first.maxFeatures, 20);
        COMPARE_TEXT(loadModel(sourcePath("tests/parity/fixtures/v2.ckpt"), Device::cpu()).info().architecture,
                     "tabpfn-v2");
        QCOMPARE(loadBytes(weightFileWith(Flaw::ModulePrefix)).info().weights, mini().model.info().weights);
        VERIFY_MENTIONS(mini().model.info().provenance, "icd pretrain mini");
    }

    void namesWhatIsWrong()
    {
        const std::map<Flaw, std::string> causes{
            {Flaw::LaterGeneration, "later generation"},
            {Flaw::Foreign, "not those of TabPFN"},
            {Flaw::WrongShape, "decoder.0.bias has the shape [3] instead of [256]"},
            {Flaw::MissingTensor, "no tensor called transformer_encoder.layers.2.norm1.bias"},
            {Flaw::NoHeadCount, "nhead"},
            {Flaw::Ranking, "normalize_to_ranking"},
            {Flaw::NotFinite, "not finite"}};
        for (const auto& entry : causes)
            VERIFY_MENTIONS(whyRefused(weightFileWith(entry.first)), entry.second);
        VERIFY_MENTIONS(whyRefused(""), "not a PyTorch weight file");
        VERIFY_MENTIONS(whyRefused("<html>403</html>"), "not a PyTorch weight file");
        VERIFY_MENTIONS(whyRefused(weightFileWith(Flaw::None).substr(0, 100'000)), "cut short");
        VERIFY_MENTIONS(whyRefused(archiveWith("}.")), "not a TabPFN's weights");
        VERIFY_MENTIONS(
            whyRefused(archiveWith("}N}"s + pickledText("icd_format_version") + pickledInteger(2) + "s\x87.")),
            "newer ICD Explorer");
    }

    void refusesAnOversizedFileUnread()
    {
        const Scratch scratch;
        std::filesystem::resize_file(scratch.write("huge.ckpt", "PK\x03\x04"), std::uintmax_t{3} << 30);
        VERIFY_MENTIONS(refusal([&] { loadModel(scratch.path("huge.ckpt"), Device::cpu()); }), "limit of 1 GiB");
    }

    void honoursOffsetAndStrides()
    {
        QCOMPARE(firstTensorOf(archiveWith(pickledTensor(1, {2, 3}, {1, 4}))), (std::vector<float>{1, 5, 9, 2, 6, 10}));
    }

    void refusesTensorsBeyondTheirStorage()
    {
        for (const std::string& pickle : {pickledTensor(3, {2, 3}, {1, 4}), pickledTensor(-1, {2}, {1}),
                                          pickledTensor(0, {1 << 30, 1 << 30}, {0, 0})})
            VERIFY_MENTIONS(whyRefused(archiveWith(pickle)), "more numbers than the file holds");
        VERIFY_MENTIONS(whyRefused(archiveWith(pickledTensor(11, {2}, {-1}))), "impossible shape");
    }

    void leavesCallsInert()
    {
        const Scratch scratch;
        const std::string call = "cos\nmkdir\n" + pickledText(scratch.path("made")) + "\x85R";
        QCOMPARE(firstTensorOf(archiveWith(pickledTensor(0, {2}, {1}, pickledText("hook") + call + "s"))),
                 (std::vector<float>{0, 1}));
        QVERIFY(!std::filesystem::exists(scratch.path("made")));
    }

    void survivesRandomDamage()
    {
        const std::string intact = readFile(sourcePath("tests/parity/fixtures/v2.ckpt"), 1 << 20);
        Random random(0, Stream::Sample);
        int refused = 0;
        for (int trial = 0; trial < 300; ++trial) {
            std::string damaged = intact;
            const int place =
                random.below(4000); // The table of contents is at the start, and the archive's at the end.
            damaged[trial % 2 == 0 ? place : damaged.size() - 1 - place] = static_cast<char>(random.below(256));
            refused += whyRefused(damaged).starts_with("Cannot use") ? 1 : 0;
        }
        QCOMPARE_GT(refused, 100);
    }
};

const bool isCheckpointTestRegistered = registerTest<CheckpointTest>();

} // namespace icd::test

#include "checkpoint_test.moc"
