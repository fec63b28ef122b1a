#include "core/simd/path.h"

#include <array>
#include <atomic>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace icd::fused {
namespace {

std::vector<Path> detectPaths()
{
    std::vector<Path> paths{Path::Plain, Path::Generic};
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        paths.push_back(Path::Avx2);
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq"))
        paths.push_back(Path::Avx512);
#endif
    return paths;
}

std::atomic<Path>& chosenPath()
{
    static std::atomic<Path> path = availablePaths().back();
    return path;
}

} // namespace

std::string pathName(Path path)
{
    constexpr std::array names{"plain", "generic", "avx2", "avx512"};
    return names.at(static_cast<std::size_t>(path));
}

const std::vector<Path>& availablePaths()
{
    static const std::vector<Path> paths = detectPaths();
    return paths;
}

Path currentPath()
{
    return chosenPath();
}

const Primitives& primitives()
{
#ifdef __x86_64__
    if (currentPath() == Path::Avx512)
        return avx512Primitives;
    if (currentPath() == Path::Avx2)
        return avx2Primitives;
#endif
    return genericPrimitives;
}

DenormalsAsZero::DenormalsAsZero()
{
#ifdef __x86_64__
    constexpr unsigned flushAndTreatAsZero = 0x8040;
    m_previous = _mm_getcsr();
    _mm_setcsr(m_previous | flushAndTreatAsZero);
#endif
}

DenormalsAsZero::~DenormalsAsZero()
{
#ifdef __x86_64__
    _mm_setcsr(m_previous);
#endif
}

PathChoice::PathChoice(Path path) : m_previous(chosenPath().exchange(path)) {}

PathChoice::~PathChoice()
{
    chosenPath() = m_previous;
}

} // namespace icd::fused
