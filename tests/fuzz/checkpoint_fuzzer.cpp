// A libFuzzer target for weight files. tests/fuzz/run builds and runs it.

#include "core/distill/speed.h"
#include "tests/model/tensor_checks.h"

#include <sstream>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    // Whatever is not an archive is wrapped in one as its table of contents, so that mutations reach the interpreter.
    const std::string bytes(data, data + size);
    std::istringstream file(bytes.starts_with("PK") ? bytes : icd::test::archiveWith(bytes));
    try {
        const icd::LabelledRows rows = icd::gaussianRows(4, 3, 2, 0);
        icd::Model::load(file, "fuzzed", icd::Device::Cpu).score(rows, rows);
    } catch (const icd::InputError&) {
        return 0; // The only way in which a file may fail.
    }
    return 0;
}
