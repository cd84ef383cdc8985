#include "core/health/findings.h"
#include "tests/bench/measure.h"
#include "tests/health/planted_fleet.h"

using namespace headroom;

namespace {

// The mean over all rounds, the first included, when everything is still to be learned.
double scoringMs(int nodes, int programs)
{
    constexpr int rounds = 40;
    const test::PlantedFleet planted =
        test::plant({.nodes = nodes, .tasksPerNode = 8, .programs = programs, .lengthS = 5 * rounds});
    const health::Fleet fleet = planted.fleet();
    const bench::Timing timing = bench::measure([&] {
        health::Scorer scorer(fleet, planted.scenario.health);
        for (const health::Round& round : fleet.rounds)
            scorer.score(round);
    });
    return 1000 * timing.cpuS / rounds;
}

void wholeStudy()
{
    const test::PlantedFleet planted =
        test::plant(test::withFaults({.nodes = 300, .lengthS = 3600, .stragglerShare = 0.04}, 30, 0.5));
    const auto study = [&](health::Keep keep) {
        return bench::measure([&] { health::examine(planted.fleet(), planted.scenario, keep); });
    };
    bench::print("An hour of 300 nodes, 1.08 million samples: scores and alarms", study(health::Keep::Findings));
    bench::print("The same with the demand estimate and both replays", study(health::Keep::Everything));
}

} // namespace

int main()
{
    const double ms = scoringMs(3000, 3);
    bench::print("Four scores, 3,000 nodes, 24,000 tasks (published for RCE: 60 ms)", ms, "ms a round, on one core");
    const double tenfoldMs = scoringMs(30000, 3);
    bench::print("Four scores, 30,000 nodes, 240,000 tasks", tenfoldMs, "ms a round");
    bench::print("Growth for ten times the fleet (linear: 10)", tenfoldMs / ms, "times");
    bench::print("3,000 nodes whose tasks run 30 programs, not 3", scoringMs(3000, 30), "ms a round");
    bench::print("3,000 nodes and 300 programs, while their baselines are learned", scoringMs(3000, 300), "ms a round");
    wholeStudy();
}
