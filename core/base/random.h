#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <numeric>
#include <span>
#include <vector>

namespace icd {

/// What a stream of random numbers is for. Each purpose has its own, so that one never shifts another.
enum class Stream : std::uint8_t {
    Split = 1,
    Start,
    Batch,
    RandomRows,
    Prior,
    Shapes,
    Sample,
    HeldOut,
    Teacher,
    Escape,
    Synthetic,
    Ensemble
};

/// SplitMix64. The standard distributions differ between libraries, and a saved run must find the same split anywhere.
class Random {
public:
    Random(std::uint64_t seed, Stream stream, std::uint64_t index = 0) : m_state(seed)
    {
        m_state = bits() + static_cast<std::uint64_t>(stream);
        m_state = bits() + index;
        m_state = bits();
    }

    std::uint64_t bits()
    {
        std::uint64_t mixed = m_state += 0x9e3779b97f4a7c15;
        mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
        mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
        return mixed ^ (mixed >> 31);
    }

    /// From 0 up to, but not including, `count`.
    int below(int count) { return static_cast<int>(bits() % static_cast<std::uint64_t>(count)); }
    double uniform(double low = 0, double high = 1) { return low + (high - low) * std::ldexp(bits() >> 11, -53); }
    double logUniform(double low, double high) { return std::exp(uniform(std::log(low), std::log(high))); }
    bool chance(double probability) { return uniform() < probability; }

    double normal()
    {
        const double radius = std::sqrt(-2 * std::log(1 - uniform()));
        return radius * std::cos(uniform(0, 2 * std::numbers::pi));
    }

    template <typename T>
    void shuffle(std::vector<T>& items)
    {
        for (int left = static_cast<int>(items.size()); left > 1; --left)
            std::swap(items[left - 1], items[below(left)]);
    }

private:
    std::uint64_t m_state;
};

/// Draws places in proportion to their weights.
class WeightedDraw {
public:
    explicit WeightedDraw(std::span<const float> weights) : m_ends(weights.begin(), weights.end())
    {
        std::partial_sum(m_ends.begin(), m_ends.end(), m_ends.begin());
    }

    int operator()(Random& random) const
    {
        return static_cast<int>(std::upper_bound(m_ends.begin(), m_ends.end() - 1, random.uniform(0, m_ends.back())) -
                                m_ends.begin());
    }

private:
    std::vector<double> m_ends;
};

} // namespace icd
