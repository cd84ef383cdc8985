#pragma once

#include <cmath>
#include <cstdint>
#include <limits>

namespace headroom {

// A moment, from the Unix epoch or from a trace's own zero, or a duration.
using Nanos = std::int64_t;

constexpr Nanos nanosPerSecond = 1'000'000'000;
constexpr double secondsPerHour = 3600;
constexpr double secondsPerDay = 86400;

// Subtract an origin first: a double cannot hold today's date to the nanosecond.
constexpr double toSeconds(Nanos duration)
{
    return static_cast<double>(duration) / nanosPerSecond;
}

inline Nanos toNanos(double seconds)
{
    return std::llround(seconds * nanosPerSecond);
}

// [from, to). The default holds every moment.
struct TimeRange {
    Nanos from = std::numeric_limits<Nanos>::min();
    Nanos to = std::numeric_limits<Nanos>::max();

    bool contains(Nanos time) const { return from <= time && time < to; }
    auto operator<=>(const TimeRange&) const = default;
};

} // namespace headroom
