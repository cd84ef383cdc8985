#pragma once

#include "core/autoscale/layout.h"
#include "core/autoscale/replay.h"

namespace headroom::autoscale {

// Runs the real demand on each interval's layout, and counts what was served, started, stopped and drawn. It trusts
// nothing that a scaler says about itself: changes are differences between two layouts.
class Meter {
public:
    Meter(const Problem& problem, Result& result);

    // Appends to the result. Standby power is left out, as it can depend on the peak.
    void measure(const Layout& layout);
    // Of the interval that was measured last.
    Snapshot snapshot() const;

private:
    // Times count from the start of the interval being measured.
    struct Running {
        int app = 0;
        double plan = 0;
        double readyS = 0;
        double offered = 0; // in the current phase
        double served = 0;  // over the interval
    };
    struct Machine {
        std::size_t begin = 0; // its part of m_running
        std::size_t end = 0;
        double readyS = 0;
    };
    struct Tally {
        double demand = 0;
        double evenness = 1;
        double served = 0;
        double readyPlan = 0;
        int readyInstances = 0;
        std::optional<double> wasReadyS; // on the server that is being compared
    };

    void follow(const Layout& layout);
    void followServer(const Layout& layout, int server);
    std::vector<double> phaseStarts(double lengthS) const;
    void splitDemand(double atS);
    void serve(double atS, double share);
    void tallyApplications(const Layout& layout);

    const Problem& m_problem;
    Result& m_result;
    std::size_t m_interval = 0;
    std::vector<Machine> m_machines;
    std::vector<Running> m_running;
    std::vector<Running> m_ranBefore;
    std::vector<Tally> m_tallies;
};

} // namespace headroom::autoscale
