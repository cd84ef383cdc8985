#pragma once

#include <QStringList>

#include <vector>

namespace headroom::placement {

// A token bucket at one stage.
struct Limit {
    double rate = 0;   // a share of the stage
    double burstS = 0; // seconds of its work
};

struct Placed {
    std::size_t tenant = 0;    // into Problem::tenants
    double latencyS = 0;       // the guaranteed bound or, in a replayed plan, the worst replay's at its percentile
    std::vector<Limit> limits; // one for each stage; none in a replayed plan
};

struct Server {
    int number = 0;              // from 1; the number that workloads are pinned to
    std::size_t serverClass = 0; // into Problem::classes
    std::vector<Placed> tenants;
};

struct Unplaced {
    std::size_t tenant = 0;
    QString reason;
};

struct Plan {
    std::vector<Server> servers;
    std::vector<Unplaced> unplaced;
    int lowerBound = 0;
    std::int64_t lpSolves = 0;
    QStringList notices;
};

} // namespace headroom::placement
