#pragma once

#include "core/autoscale/problem.h"
#include "core/base/progress.h"

namespace headroom::autoscale {

// One interval of a replay. Watts are means over it, at the servers: the site's PUE is not in them.
struct Interval {
    double demand = 0;
    double served = 0;
    double meanServed = 0; // less than `served` where demand stays below its peak for part of the interval
    double planned = 0;    // the forecast with its margin, rounded up to load units
    int active = 0;
    int lowerBound = 0; // no placement of the same planned load has fewer servers on
    int starts = 0;     // of instances; none are counted in the first interval
    int stops = 0;
    int wakes = 0; // of servers
    double watts = 0;
    double alwaysOnWatts = 0;
};

// What one pool did, with an entry for each interval.
struct PoolUse {
    std::vector<int> active;
    std::vector<double> served;
    double meanActive = 0;
    int peakActive = 0;
    int fleet = 0;        // the servers owned or, without a count, the peak number: those that are off are in standby
    double energyKwh = 0; // with standby
};

// Sums over all intervals.
struct ApplicationUse {
    double demand = 0;
    double unserved = 0;
    double unservedWithAllOn = 0; // the part of it in intervals with no server left to switch on
    int shortIntervals = 0;       // with any demand unserved
    int homelessIntervals = 0;    // without an instance, as no slot was free
    int peakInstances = 0;
    int starts = 0;
};

struct PlacedInstance {
    int server = 0;      // into Result::poolOfServer
    int application = 0; // into Problem::applications
    double load = 0;     // served
};

struct Snapshot {
    std::size_t interval = 0;
    std::vector<PlacedInstance> instances; // by server
};

struct Result {
    std::vector<Interval> intervals;
    std::vector<PoolUse> pools;               // as Problem::pools
    std::vector<ApplicationUse> applications; // as Problem::applications
    std::vector<int> poolOfServer;
    std::vector<Snapshot> snapshots;

    double meanActive = 0;
    int peakActive = 0;
    double meanLowerBound = 0;
    double satisfaction = 1; // served over demand
    std::int64_t changes = 0;
    double energyKwh = 0;
    double alwaysOnKwh = 0; // the same served load, spread evenly over servers that are never off
    double peakWatts = 0;
    double meanDecisionMs = 0; // measured, so these two differ from run to run
    double maxDecisionMs = 0;
};

// Runs the problem's algorithm and forecast over its demand. The placement is kept for the intervals in `snapshotsAt`,
// which rise. Throws an Error if the problem is past the engine's limits.
Result replay(const Problem& problem, const Progress& progress = {}, const std::vector<std::size_t>& snapshotsAt = {});

Result replayWith(ScalingAlgorithm algorithm, const Problem& problem, const Progress& progress = {},
                  const std::vector<std::size_t>& snapshotsAt = {});

// The mean over the intervals after the first.
double changesPerInterval(const Result& result);

} // namespace headroom::autoscale
