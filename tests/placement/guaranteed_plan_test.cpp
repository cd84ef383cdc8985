#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/curve/curve_cache.h"
#include "core/placement/report/parts.h"
#include "tests/placement/guaranteed_oracles.h"
#include "tests/placement/guaranteed_tiers.h"

#include <QTest>

using namespace headroom;
using namespace headroom::placement;
using namespace headroom::test;

namespace {

unsigned placedSet(const Plan& plan)
{
    unsigned set = 0;
    for (const Server& server : plan.servers)
        for (const Placed& placed : server.tenants)
            set |= 1U << placed.tenant;
    return set;
}

// Twenty servers' worth of tenants, three to a server and 98% full, in random order.
Problem plantedTier()
{
    std::vector<double> workMs;
    Random random(1);
    for (int server = 0; server < 20; ++server) {
        const double first = random.uniform(26, 45);
        const double second = random.uniform(26, 70 - first);
        workMs.insert(workMs.end(), {first, second, 98 - first - second});
    }
    random.shuffle(workMs);
    return pulseTier(workMs);
}

} // namespace

class GuaranteedPlanTest : public QObject {
    Q_OBJECT

private slots:
    void noReplayThroughTheLimitsExceedsItsBound()
    {
        constexpr std::array rules{LimitRule::Optimal, LimitRule::Optimal, LimitRule::Knee, LimitRule::Optimal,
                                   LimitRule::MeanAndAHalf};
        constexpr std::array searches{Search::FirstFit, Search::FastFirstFit, Search::Best};
        std::array<int, 2> replayed{};
        double closest = 0;
        for (std::uint64_t seed = 1; seed <= 90; ++seed) {
            Problem problem = randomTier(seed, 10);
            problem.settings.limits = rules[seed % rules.size()];
            problem.settings.search = searches[seed % searches.size()];
            if (seed % 4 == 0)
                problem.classes.push_back(randomServerClass(1000 + seed, "other"));
            for (const Server& server : freshPlan(problem).servers) {
                const std::vector<double> worst = worstLatenciesS(problem, server);
                for (std::size_t place = 0; place < worst.size(); ++place) {
                    const Placed& placed = server.tenants[place];
                    QVERIFY2(worst[place] <= placed.latencyS * (1 + 1e-6), qPrintable(QString::number(seed)));
                    QVERIFY(placed.latencyS <= problem.tenants[placed.tenant].sloS() * (1 + 1e-6));
                    closest = std::max(closest, worst[place] / placed.latencyS);
                    ++replayed[problem.classes[server.serverClass].placement.preemptive];
                }
            }
        }
        // The replays must press on the bounds, or they would show nothing.
        QVERIFY(replayed[0] > 200 && replayed[1] > 200);
        QVERIFY2(closest > 0.9, qPrintable(QString::number(closest)));
    }

    void aServerFilledByHandMeetsItsBoundExactly()
    {
        const Problem problem = pulseTier({20, 30, 50});
        const Plan plan = freshPlan(problem);
        QCOMPARE(plan.servers.size(), 1U);
        QVERIFY(std::abs(std::ranges::max(worstLatenciesS(problem, plan.servers[0])) - 0.1) < 1e-9);
        QVERIFY(std::abs(plan.servers[0].tenants[0].latencyS - 0.1) < 1e-7);
    }

    void bestFindsTheFewestServersAndTheBoundIsNeverAboveThem()
    {
        int bettered = 0;
        int proved = 0;
        for (std::uint64_t seed = 1; seed <= 25; ++seed) {
            Problem problem = randomTier(seed, 8);
            const Plan best = freshPlan(problem);
            QCOMPARE(double(best.servers.size()), cheapestPartition(problem, placedSet(best)));
            QVERIFY(best.lowerBound <= std::ssize(best.servers));
            proved += best.lowerBound == std::ssize(best.servers) ? 1 : 0;
            problem.settings.search = Search::FirstFit;
            bettered += freshPlan(problem).servers.size() > best.servers.size() ? 1 : 0;
        }
        QVERIFY2(bettered > 0 && proved > 5, qPrintable(QString("%1, %2").arg(bettered).arg(proved)));
    }

    void bestFindsAPlantedPacking()
    {
        Problem problem = plantedTier();
        const Plan best = freshPlan(problem);
        QCOMPARE(best.servers.size(), 20U);
        QCOMPARE(best.lowerBound, 20);
        problem.settings.search = Search::FirstFit;
        QVERIFY(freshPlan(problem).servers.size() > 21);
    }

    void bestCopesWithTenantsThatTakeHalfAServer()
    {
        for (std::uint64_t seed = 1; seed <= 6; ++seed) {
            Problem problem = randomTier(seed, 14);
            problem.settings.margin = 3;
            const Plan best = freshPlan(problem);
            QCOMPARE(double(best.servers.size()), cheapestPartition(problem, placedSet(best)));
        }
    }

    void planIsTheSameOnAnyNumberOfThreads()
    {
        Problem problem = randomTier(2, 100);
        problem.settings.margin = 3;
        const int threads = threadCount();
        setThreadCount(1);
        const Plan alone = freshPlan(problem);
        setThreadCount(5);
        const Plan together = freshPlan(problem);
        setThreadCount(threads);
        QVERIFY2(alone.servers.size() >= 24, "Fewer servers anneal as a single group.");
        QCOMPARE(planJson(problem, together), planJson(problem, alone));
        QCOMPARE(together.lpSolves, alone.lpSolves);
    }

    void firstFitIsPublishedAndThenOnlyBetterPlans()
    {
        Problem problem = plantedTier();
        CurveCache curves;
        std::vector<std::size_t> counts;
        const Plan last = place(problem, curves, {}, [&](const Plan& plan) { counts.push_back(plan.servers.size()); });
        problem.settings.search = Search::FirstFit;
        QCOMPARE(counts.at(0), freshPlan(problem).servers.size());
        QVERIFY(counts.size() > 1 && last.servers.size() <= counts.back());
        QVERIFY(std::ranges::adjacent_find(counts, std::less_equal()) == counts.end());
    }

    void searchCanBeCancelled()
    {
        std::stop_source stop;
        CurveCache curves;
        QVERIFY_THROWS_EXCEPTION(
            Cancelled, place(plantedTier(), curves, {stop.get_token(), {}}, [&](const Plan&) { stop.request_stop(); }));
    }

    void hundredsOfTenantsWithSlosOfTheirOwnShareAServer()
    {
        Problem problem = randomTier(5, 300);
        for (std::size_t tenant = 0; tenant < problem.tenants.size(); ++tenant) {
            problem.tenants[tenant].spec.sloMs = 300.0 + static_cast<double>(tenant);
            problem.tenants[tenant].spec.growth = 0.01;
        }
        const Plan plan = freshPlan(problem);
        QVERIFY(plan.unplaced.empty());
        QVERIFY(plan.servers.size() <= 3 && plan.lowerBound <= std::ssize(plan.servers));
    }

    void extremeFiguresGiveAPlanOrAReason()
    {
        for (const double growth : {1e-12, 1e-4, 1e9}) {
            for (const double sloMs : {1e-6, 1.0, 1e15}) {
                Problem problem = randomTier(7, 6);
                problem.tenants[0].spec.growth = problem.tenants[1].spec.growth = growth;
                problem.tenants[1].spec.sloMs = problem.tenants[2].spec.sloMs = sloMs;
                const Plan plan = freshPlan(problem);
                QCOMPARE(std::popcount(placedSet(plan)) + plan.unplaced.size(), 6U);
                QVERIFY(plan.lowerBound <= std::ssize(plan.servers));
            }
        }
    }
};

QTEST_GUILESS_MAIN(GuaranteedPlanTest)
#include "guaranteed_plan_test.moc"
