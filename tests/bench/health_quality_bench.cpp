// Where detection stops working, and what scheduling by scores gains, on generated telemetry.

#include "core/health/findings.h"
#include "tests/health/planted_fleet.h"

#include <cstdio>

using namespace headroom;

namespace {

constexpr int seeds = 10;

struct Case {
    const char* name;
    sample::FleetPlan plan;
    double pace = 0.5; // under a fault, and of a straggler
    test::Recording recording;
    double faultyShare = 0.3;     // of the nodes
    std::optional<double> startS; // of all faults; otherwise each has its own
};

void markDetection(const Case& of)
{
    test::Marking faulty;
    test::Marking healthy;
    for (int seed = 1; seed <= seeds; ++seed) {
        sample::FleetPlan plan = of.plan;
        plan.seed = seed;
        healthy.add(test::plant(plan, of.recording));
        plan.stragglerShare = 0.04;
        plan.stragglerPace = of.pace;
        plan = test::withFaults(plan, static_cast<int>(of.faultyShare * plan.nodes), of.pace);
        for (sample::Fault& fault : plan.faults)
            fault.startS = of.startS.value_or(fault.startS);
        faulty.add(test::plant(plan, of.recording));
    }
    std::printf("| %s ", of.name);
    for (const test::Marks& marks : {faulty.faults, faulty.stragglers})
        std::printf("| %d of %d | %s | %d ", marks.found, marks.planted,
                    marks.found > 0 ? qPrintable(QString::number(marks.delayS.value(), 'f', 0)) : "-",
                    marks.falseAlarms);
    std::printf("| %d |\n", healthy.faults.falseAlarms + healthy.stragglers.falseAlarms);
}

void compareSchedulers(const char* name, sample::FleetPlan plan, int faults, std::optional<int> slotsPerNode)
{
    std::array<std::array<health::Mean, 2>, 3> means;
    for (plan.seed = 1; plan.seed <= seeds; ++plan.seed) {
        test::PlantedFleet planted = test::plant(test::withFaults(plan, faults, 0.5));
        planted.scenario.health.replaySlots = slotsPerNode;
        const auto replays = *health::examine(planted.fleet(), planted.scenario, health::Keep::Everything).replays;
        for (const int i : {0, 1}) {
            const health::ReplayResult& result = i == 0 ? replays.scores : replays.fair;
            means[0][i].add(result.meanCompletionS);
            means[1][i].add(100 * result.meanUtilization);
            means[2][i].add(100 * result.utilizationSpread);
        }
    }
    std::printf("| %s ", name);
    for (const auto& pair : means)
        std::printf("| %.0f / %.0f ", pair[0].value(), pair[1].value());
    std::puts("|");
}

} // namespace

int main()
{
    std::puts("| Case | Faults found | Delay, s | False | Stragglers found | Delay, s | False | Alarms when healthy |");
    for (const Case& of : std::vector<Case>{{"Base"},
                                            {"Slowed by 30%", {}, 0.7},
                                            {"Slowed by 25%", {}, 0.75},
                                            {"Slowed by 15%", {}, 0.85},
                                            {"Noise 20%", {.noise = 0.2}},
                                            {"Noise 35%", {.noise = 0.35}},
                                            {"Noise 50%", {.noise = 0.5}},
                                            {"Healthy tasks vary by 10%", {.taskVariation = 0.1}},
                                            {"Healthy tasks vary by 20%", {.taskVariation = 0.2}},
                                            {"20% of rows lost", {}, 0.5, {.lostRows = 0.2}},
                                            {"60% of rows lost", {}, 0.5, {.lostRows = 0.6}},
                                            {"20% of cells empty", {}, 0.5, {.lostCells = 0.2}},
                                            {"Progress in steps of 5%", {}, 0.5, {.progressStepPct = 5}},
                                            {"Clocks staggered", {}, 0.5, {.staggered = true}},
                                            {"Sampled every second, for 10 minutes", {.stepS = 1, .lengthS = 600}},
                                            {"Sampled every 30 s", {.stepS = 30}},
                                            {"Sampled every 60 s", {.stepS = 60}},
                                            {.name = "Faults from the first sample", .startS = 0},
                                            {.name = "30% of nodes fail at once", .startS = 900},
                                            {.name = "70% of nodes fail at once", .faultyShare = 0.7, .startS = 900},
                                            {"One task a node", {.tasksPerNode = 1}},
                                            {"10 nodes", {.nodes = 10}},
                                            {"5 nodes", {.nodes = 5}},
                                            {"30 programs", {.programs = 30}}})
        markDetection(of);

    std::puts("\n| By scores / fair with LATE | Completion, s | Utilization, % | Spread, points |");
    compareSchedulers("2 tasks a node, healthy", {.tasksPerNode = 2}, 0, {});
    compareSchedulers("4 tasks a node, healthy", {}, 0, {});
    compareSchedulers("4 tasks a node, faults and stragglers", {.stragglerShare = 0.04}, 12, {});
    compareSchedulers("The same, 16 slots a node", {.stragglerShare = 0.04}, 12, 16);
    compareSchedulers("6 tasks a node, faults and stragglers", {.tasksPerNode = 6, .stragglerShare = 0.04}, 12, {});
}
