#include "core/autoscale/replay.h"
#include "core/budget/memo.h"
#include "core/budget/tier.h"

#include <numeric>

namespace headroom::budget {
namespace {

// Keeps demand that grows to a round number, such as 1,000 by a tenth, from tipping over it by rounding.
constexpr double justUnder = 1 - 1e-12;

class DemandTier : public Tier {
public:
    DemandTier(autoscale::Problem problem, const std::vector<ServerClass>& all)
        : Tier(tr("Applications"), classIndexes(all, problem.pools)),
          m_problem(std::move(problem)),
          m_classCount(all.size())
    {
    }

    // Demand splits freely, so where n servers of a class carry all of it, each carries an nth.
    Fit fit(double growth, std::span<const Supply> supplies, const Progress& progress) const override
    {
        constexpr double slack = 1e-9;
        Fit fit{.servers = Fleet(m_classCount)};
        double shareLeft = 1;
        for (const Supply& supply : supplies) {
            const int alone = peakAlone(supply.serverClass, growth, progress);
            const int taken = std::min(supply.most, static_cast<int>(std::ceil(shareLeft * alone - slack)));
            fit.servers[supply.serverClass] += taken;
            if (taken >= shareLeft * alone - slack)
                return fit;
            shareLeft -= static_cast<double>(taken) / alone;
        }
        fit.leftOver = {name()};
        return fit;
    }

    Floor floor(std::size_t serverClass, const Progress&) const override
    {
        const std::vector<double> total = autoscale::totalDemand(m_problem);
        const double capacity = poolOf(serverClass, {}).capacity;
        return {.mean = std::reduce(total.begin(), total.end()) / static_cast<double>(total.size()) / capacity,
                .withBursts = std::ranges::max(total) / (capacity * m_problem.settings.targetUtilization)};
    }

    Operation operate(double growth, const Fleet& servers, const Progress& progress) const override
    {
        return m_operations.get({growth, servers}, [&]() -> Operation {
            std::vector<autoscale::Pool> pools;
            for (const std::size_t serverClass : classes())
                if (servers[serverClass] > 0)
                    pools.push_back(poolOf(serverClass, servers[serverClass]));
            if (pools.empty())
                return {};
            const autoscale::Result result = replayGrown(growth, std::move(pools), progress);
            const double hours = static_cast<double>(m_problem.intervals) * m_problem.intervalS / secondsPerHour;
            return {1000 * result.energyKwh / hours, result.peakWatts, result.satisfaction};
        });
    }

private:
    autoscale::Pool poolOf(std::size_t serverClass, std::optional<int> count) const
    {
        autoscale::Pool pool = m_problem.pools[std::ranges::find(classes(), serverClass) - classes().begin()];
        pool.count = count;
        return pool;
    }

    autoscale::Result replayGrown(double growth, std::vector<autoscale::Pool> pools, const Progress& progress) const
    {
        autoscale::Problem grown = m_problem;
        grown.pools = std::move(pools);
        if (growth != 1)
            for (autoscale::Application& application : grown.applications)
                for (double& demand : application.demand)
                    demand *= growth * justUnder;
        return autoscale::replay(grown, progress);
    }

    int peakAlone(std::size_t serverClass, double growth, const Progress& progress) const
    {
        return m_peaks.get({serverClass, growth},
                           [&] { return replayGrown(growth, {poolOf(serverClass, {})}, progress).peakActive; });
    }

    autoscale::Problem m_problem;
    std::size_t m_classCount;
    Memo<std::pair<std::size_t, double>, int> m_peaks;
    Memo<std::pair<double, Fleet>, Operation> m_operations;
};

} // namespace

TierPtr demandTier(autoscale::Problem problem, const std::vector<ServerClass>& classes)
{
    return std::make_shared<DemandTier>(std::move(problem), classes);
}

} // namespace headroom::budget
