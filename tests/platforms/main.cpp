// The platform layer's tests without Qt, so that tests/platforms/run can build them for Wine.

#include "core/base/error.h"
#include "core/base/platform/file_lock.h"
#include "core/base/platform/files.h"
#include "core/base/platform/process.h"
#include "core/base/platform/scratch_file.h"

#include <iostream>

namespace icd::test {
namespace {

bool platformLayerWorks()
{
    namespace fs = std::filesystem;
    bool allHold = true;
    const auto expect = [&](const char* claim, bool holds) {
        std::cout << (holds ? "Passed: " : "FAILED: ") << claim << '\n';
        allHold = allHold && holds;
    };
    const fs::path folder = os::ownPath().parent_path() / "données de Łódź";
    fs::remove_all(folder);
    fs::create_directory(folder);
    const std::string path = (folder / "prix d'été.csv").string();
    const std::string bytes("a\r\nb\n\x1a\0c", 8);

    writeFile(path, "older");
    OutputFile(path).write("abandoned");
    expect("an abandoned file replaces nothing", readFile(path, 100) == "older");
    writeFile(path, bytes);
    expect("a whole one does, byte for byte", readFile(path, 100) == bytes);
    expect("no draft is left", std::distance(fs::directory_iterator(folder), {}) == 1);
    expect("the name keeps its accents", fs::directory_iterator(folder)->path().filename() == L"prix d'été.csv");
    expect("another spelling is the same file", areSameFile(path, (folder / "." / "prix d'été.csv").string()));
    expect("an older file is set aside", OutputFile(path).setOlderAside().ends_with("été.1.csv"));
    {
        const FileLock first(folder / "clé");
        expect("a lock has one holder", first.isHeld() && !FileLock(folder / "clé").isHeld());
    }
    expect("and is free after that", FileLock(folder / "clé").isHeld());

    std::string kept;
    std::string scratchPath;
    {
        ScratchFile scratch;
        scratch.write(bytes);
        scratch.readBack([&](std::string_view piece) { kept += piece; });
        scratchPath = scratch.path();
    }
    expect("a scratch file reads back, and goes", kept == bytes && !fs::exists(scratchPath));
    expect("the user's folders are found", userCacheFolder().is_absolute() && userDataFolder().is_absolute());
    std::string failure;
    expect("an absent library is explained",
           os::loadLibrary(folder / "absent", false, failure) == nullptr && !failure.empty());
    return allHold;
}

} // namespace
} // namespace icd::test

int main()
{
    try {
        return icd::test::platformLayerWorks() ? 0 : 1;
    } catch (const std::exception& failure) {
        std::cerr << failure.what() << '\n';
        return 1;
    }
}
