#pragma once

#include "core/health/evaluation.h"
#include "sample-traces/generator/fleet_model.h"

namespace headroom::test {

// What the collectors do to the truth.
struct Recording {
    double lostRows = 0;        // share
    double lostCells = 0;       // share
    double progressStepPct = 0; // progress is rounded down to multiples of this
    bool staggered = false;     // each node samples at its own offset within the step
};

// Generated telemetry, with what was planted in it.
struct PlantedFleet {
    sample::FleetPlan plan;
    Scenario scenario;
    Telemetry telemetry;
    QMap<QString, double> stragglerStartS;

    health::Fleet fleet() const { return health::joinFleet(telemetry, telemetry, scenario, 0); }
};

PlantedFleet plant(const sample::FleetPlan& plan, const Recording& recording = {});

// Adds faults of each cause in turn, on different nodes, within the middle of the telemetry.
sample::FleetPlan withFaults(sample::FleetPlan plan, int faults, double pace);

// Only the samples up to a moment.
Telemetry cutShort(Telemetry telemetry, double untilS);

// What was found, against what was planted.
struct Marks {
    int planted = 0;
    int found = 0;
    int falseAlarms = 0; // also a wrong cause, and a second report of one episode
    health::Mean delayS;
};

struct Marking {
    Marks faults;
    Marks stragglers; // those on faulty nodes really are slow, so they count neither way

    void add(const PlantedFleet& planted);
};

} // namespace headroom::test
