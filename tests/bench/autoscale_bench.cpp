// The published experiment on generated demand: servers and changes at 1,000 by 1,000, and decision times at scale.
#include "core/autoscale/replay.h"
#include "tests/autoscale/problems.h"
#include "tests/bench/measure.h"

using namespace headroom;
using namespace headroom::autoscale;
using fixtures::Protocol;

namespace {

const std::pair<ScalingAlgorithm, QString> contenders[] = {{ScalingAlgorithm::Flow, "flow"},
                                                           {ScalingAlgorithm::ColorSets, "color-sets"}};

QString describe(const Protocol& protocol)
{
    return QString("%1 by %1, %2 slots, D %3%4")
        .arg(protocol.size)
        .arg(protocol.serverSlots)
        .arg(protocol.demandRatio)
        .arg(protocol.halving ? ", halving" : "");
}

void printQuality(const Protocol& protocol)
{
    const Problem problem = fixtures::protocolProblem(protocol);
    for (const auto& [algorithm, name] : contenders) {
        const Result result = replayWith(algorithm, problem);
        bench::print(describe(protocol) + ", " + name, result.meanActive / result.meanLowerBound,
                     QString("x the bound, %1 changes an interval, %2% served")
                         .arg(changesPerInterval(result), 0, 'f', 1)
                         .arg(100 * result.satisfaction, 0, 'f', 2));
    }
}

void printSpeed(const Protocol& protocol)
{
    const Problem problem = fixtures::protocolProblem(protocol);
    for (const auto& [algorithm, name] : contenders) {
        Result result;
        const bench::Timing timing =
            bench::measure([&, chosen = algorithm] { result = replayWith(chosen, problem); }, 1);
        bench::print(describe(protocol) + ", " + name + ": a decision", result.meanDecisionMs,
                     QString("ms, %1 at worst (%2 ms of processor time an interval)")
                         .arg(result.maxDecisionMs, 0, 'f', 1)
                         .arg(1000 * timing.cpuS / static_cast<double>(protocol.intervals), 0, 'f', 1));
    }
}

} // namespace

int main()
{
    const Protocol protocols[] = {{.serverSlots = 4, .demandRatio = 0.5},
                                  {.serverSlots = 4, .demandRatio = 0.9},
                                  {.serverSlots = 8, .demandRatio = 0.3},
                                  {.serverSlots = 8, .demandRatio = 0.7},
                                  {.serverSlots = 8, .demandRatio = 0.7, .halving = true}};
    for (const Protocol& protocol : protocols)
        printQuality(protocol);
    printQuality({.serverSlots = 8, .demandRatio = 0.125}); // units and slots run out together
    bench::print("The paper's decision at 10000 by 10000 (Python), at most", 4000, "ms");
    for (Protocol protocol : protocols) {
        protocol.size = 10'000;
        printSpeed(protocol);
    }
    printSpeed({.size = 100'000, .intervals = 10});
}
