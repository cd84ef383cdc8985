#pragma once

#include "core/placement/place.h"

namespace headroom::test {

// Bursty tenants with random SLOs, growth and sizes, and one random class of one to three stages, pre-emptive or not.
placement::Problem randomTier(std::uint64_t seed, std::size_t tenants);
ServerClass randomServerClass(std::uint64_t seed, const QString& name);

// A pre-emptive server of one stage, "io", which does `speed` milliseconds of pulse in a millisecond.
ServerClass pulseServer(const QString& name, double speed = 1);
// A tier that can be placed by hand, without a margin. Tenant "wN" sends one request a second, which takes a plain
// pulseServer() workMs[N]; so tenants can share a server if their work adds up to no more than the SLO.
placement::Problem pulseTier(const std::vector<double>& workMs, double sloMs = 100);

// With a cache of its own.
placement::Plan freshPlan(const placement::Problem& problem);
// Null if the tenant is not placed.
const placement::Server* serverHolding(const placement::Plan& plan, std::size_t tenant);

} // namespace headroom::test
