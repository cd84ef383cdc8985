#pragma once

#include "core/trace/trace.h"

namespace headroom::test {

enum class Shape { Bursty, Poisson, Steady, WholeSeconds, RampUp, RampDown };

struct NamedShape {
    const char* name;
    Shape shape;
};

constexpr std::array<NamedShape, 6> shapes{{{"bursty", Shape::Bursty},
                                            {"Poisson", Shape::Poisson},
                                            {"steady", Shape::Steady},
                                            {"whole seconds", Shape::WholeSeconds},
                                            {"ramp up", Shape::RampUp},
                                            {"ramp down", Shape::RampDown}}};

// Generated requests in time order, with dates in 2026.
Requests traffic(Shape shape, std::size_t count, std::uint64_t seed = 1);

// The oracle: the highest level of a bucket that drains at `rate` a second.
double replayedBurst(std::span<const Nanos> time, std::span<const double> work, double rate);

} // namespace headroom::test
