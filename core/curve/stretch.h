#pragma once

#include "core/base/time.h"
#include "core/curve/hull.h"
#include "core/trace/curve_file.h"

namespace headroom::curve {

// All that the r-b curve needs to know of consecutive requests. Neighbors merge without their requests.
struct Stretch {
    Nanos first = 0;
    Nanos last = 0;
    double work = 0;
    double largest = 0;
    Hull heads;  // of the windows that start with its first request
    Hull tails;  // of those that end with its last
    Hull inside; // of all its windows

    bool empty() const { return heads.empty(); }
    // `next` must not start before this one ends.
    void append(const Stretch& next);
};

Curve curveOf(const Stretch& stretch);

// Reduces requests as they come, in bounded memory. The result does not depend on how they are split among calls.
class StretchBuilder {
public:
    // In time order, with the work of each.
    void add(std::span<const Nanos> time, std::span<const double> work);
    Stretch finish() &&;

private:
    void reduce(std::span<const Nanos> time, std::span<const double> work);

    Stretch m_reduced;
    std::vector<Nanos> m_waitingTime;
    std::vector<double> m_waitingWork;
};

} // namespace headroom::curve
