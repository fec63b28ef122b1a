#pragma once

#include "core/simd/primitives.h"

#include <cstdint>
#include <string>
#include <vector>

namespace icd::fused {

/// How a CPU computes the costly parts of a network. `Plain` is LibTorch's own operators, which are the reference and
/// what a GPU runs. The others are the fused operators of this folder, with one instruction set each.
enum class Path : std::uint8_t { Plain, Generic, Avx2, Avx512 };

std::string pathName(Path path);

/// Those that this processor can run, with the fastest last.
const std::vector<Path>& availablePaths();

/// The fastest, unless a PathChoice is alive.
Path currentPath();
const Primitives& primitives();

/// Sharp attention is full of denormal numbers, which are slow on x86. This thread drops them for as long as it lives.
class DenormalsAsZero {
public:
    DenormalsAsZero();
    DenormalsAsZero(const DenormalsAsZero&) = delete;
    DenormalsAsZero& operator=(const DenormalsAsZero&) = delete;
    ~DenormalsAsZero();

private:
    [[maybe_unused]] unsigned m_previous = 0;
};

/// Sets the whole process's path for as long as it lives, so that paths can be compared.
class PathChoice {
public:
    explicit PathChoice(Path path);
    PathChoice(const PathChoice&) = delete;
    PathChoice& operator=(const PathChoice&) = delete;
    ~PathChoice();

private:
    Path m_previous;
};

} // namespace icd::fused
