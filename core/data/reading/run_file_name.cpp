#include "core/data/reading/run_file_name.h"

#include "core/base/platform/files.h"

namespace icd {

bool startsAsARun(std::istream& file)
{
    std::string start(runMagic.size(), ' ');
    return file.read(start.data(), std::ssize(start)) && start == runMagic;
}

bool isRunFile(const std::string& path)
{
    if (path.ends_with(runFileSuffix) || !isPlainFile(path)) // Peeking into a pipe would use up its first bytes.
        return path.ends_with(runFileSuffix);
    std::ifstream file(path, std::ios::binary);
    return startsAsARun(file);
}

} // namespace icd
