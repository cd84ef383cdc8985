#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <utility>

namespace headroom {

// SplitMix64 with its own distributions: the standard ones differ between libraries, and a seed must not.
class Random {
public:
    // Each `stream` of a seed is independent, so that parallel pieces can each have their own.
    explicit Random(std::uint64_t seed, std::uint64_t stream = 0) : m_state(mix(mix(seed + step) + stream)) {}

    std::uint64_t next() { return mix(m_state += step); }
    // In [0, count).
    std::size_t below(std::size_t count) { return next() % count; }
    // In [0, 1).
    double uniform() { return static_cast<double>(next() >> 11) * 0x1p-53; }
    double uniform(double low, double high) { return low + (high - low) * uniform(); }
    bool chance(double probability) { return uniform() < probability; }
    double exponential(double mean) { return -mean * std::log1p(-uniform()); }
    double normal()
    {
        const double radius = std::sqrt(exponential(2));
        return radius * std::cos(2 * std::numbers::pi * uniform());
    }
    // With a median of 1.
    double logNormal(double sigma) { return std::exp(sigma * normal()); }

    template <class Items>
    void shuffle(Items& items)
    {
        for (std::size_t left = items.size(); left > 1; --left)
            std::swap(items[left - 1], items[below(left)]);
    }

private:
    static constexpr std::uint64_t step = 0x9e3779b97f4a7c15;

    static std::uint64_t mix(std::uint64_t bits)
    {
        bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
        return bits ^ (bits >> 31);
    }

    std::uint64_t m_state;
};

} // namespace headroom
