#pragma once

#include "core/placement/guaranteed/footprint.h"

// Slow and plain ways to the answers, which share no logic with the engine.
namespace headroom::test {

// A server's load, by an LP in the rates and bursts themselves, with each curve as half-planes.
double loadByHalfPlanes(placement::Footprints tenants, bool preemptive);

// For each set of tenants, as a bit mask: whether it fits on a server of the class.
std::vector<bool> setsThatFit(const placement::Problem& problem, std::size_t serverClass);

// The least price of servers that hold `tenants`, over all partitions. A server without a price counts as 1.
double cheapestPartition(const placement::Problem& problem, unsigned tenants);

// The longest latency of each of a server's tenants when its requests, with growth and margin, go through its token
// buckets and the priority queue at each stage. Each trace is shifted so that its worst burst starts at time 0.
std::vector<double> worstLatenciesS(const placement::Problem& problem, const placement::Server& server);

} // namespace headroom::test
