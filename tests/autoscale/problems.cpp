#include "tests/autoscale/problems.h"

#include "core/base/random.h"

#include <numeric>

namespace headroom::autoscale::fixtures {

Pool blades(std::optional<int> count, int serverSlots)
{
    return {.name = "blade", .count = count, .capacity = 100, .serverSlots = serverSlots, .power = {{130, 205}, 20}};
}

Problem exactProblem(std::vector<Pool> pools, const std::vector<std::vector<double>>& demandByApp)
{
    Problem problem{.pools = std::move(pools),
                    .intervalS = 300,
                    .settings = {.forecast = DemandForecast::Perfect, .targetUtilization = 1, .loadUnit = 1}};
    for (const std::vector<double>& demand : demandByApp) {
        problem.applications.push_back({.name = QString("app%1").arg(problem.applications.size()), .demand = demand});
        problem.intervals = std::max(problem.intervals, demand.size());
    }
    return problem;
}

Problem protocolProblem(const Protocol& protocol)
{
    Random random(protocol.seed);
    std::vector<double> weights(protocol.size);
    std::ranges::generate(weights, [&] { return random.uniform(); });
    const double scale = protocol.demandRatio * protocol.size * 100 / std::reduce(weights.begin(), weights.end());
    std::vector<std::vector<double>> demand(protocol.size);
    for (std::size_t interval = 0; interval < protocol.intervals; ++interval) {
        const double phase = static_cast<double>(interval) / static_cast<double>(protocol.intervals - 1);
        const double level = protocol.halving ? 0.5 + std::abs(phase - 0.5) : 1;
        for (int app = 0; app < protocol.size; ++app)
            demand[app].push_back(std::max(1.0, std::round(weights[app] * scale * level * random.uniform(0.8, 1.2))));
    }
    return exactProblem({blades(protocol.size, protocol.serverSlots)}, demand);
}

Problem arbitraryProblem(std::uint64_t seed)
{
    Random random(seed);
    const auto upTo = [&](std::size_t most) { return static_cast<int>(random.below(most)) + 1; };
    std::vector<Pool> pools;
    for (int left = upTo(3); left > 0; --left)
        pools.push_back({.name = QString("pool%1").arg(left),
                         .count = random.chance(0.3) ? std::nullopt : std::optional(upTo(12) - 1),
                         .capacity = 10.0 * upTo(10),
                         .serverSlots = upTo(6),
                         .power = {{random.uniform(50, 100), random.uniform(100, 200), random.uniform(200, 300)}, 5}});
    Problem problem = exactProblem(pools, {});
    problem.intervals = 25;
    const double typical = random.uniform(1, 60);
    for (int left = upTo(20); left > 0; --left) {
        Application application{.name = QString("app%1").arg(left), .first = random.chance(0.3) ? random.below(20) : 0};
        const std::size_t longest = problem.intervals - application.first;
        double level = random.exponential(typical);
        for (std::size_t length = random.chance(0.3) ? upTo(longest) : longest; length > 0; --length) {
            level = random.chance(0.1) ? random.exponential(typical) : level * random.uniform(0.7, 1.3);
            application.demand.push_back(random.chance(0.1) ? 0 : std::round(level));
        }
        problem.applications.push_back(application);
    }
    return problem;
}

std::vector<std::size_t> everyInterval(const Problem& problem)
{
    std::vector<std::size_t> all(problem.intervals);
    std::iota(all.begin(), all.end(), 0);
    return all;
}

} // namespace headroom::autoscale::fixtures
