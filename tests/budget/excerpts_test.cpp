#include "core/autoscale/replay.h"
#include "core/base/random.h"
#include "core/budget/excerpts.h"
#include "core/budget/tier.h"

#include <QTest>

#include <numbers>

using namespace headroom;
using namespace headroom::budget;

namespace {

// Four weeks of hourly demand with daily waves, a trend, noise and one crowd. Some applications come and go.
autoscale::Problem randomDemand(Random& random, int applications = 20)
{
    constexpr std::size_t hours = 4 * 168;
    autoscale::Problem problem{.intervals = hours, .intervalS = secondsPerHour};
    problem.pools = {{.name = "blade", .capacity = 100, .serverSlots = 2 + static_cast<int>(random.below(6))}};
    problem.pools.front().power.watts = {100, 200};
    const std::size_t crowd = random.below(hours);
    for (int i = 0; i < applications; ++i) {
        autoscale::Application& application = problem.applications.emplace_back();
        application.first = random.chance(0.2) ? random.below(hours / 2) : 0;
        const std::size_t end = random.chance(0.2) ? hours - random.below(hours / 2) : hours;
        const double size = random.uniform(5, 80);
        const double phase = random.uniform(0, 2);
        for (std::size_t hour = application.first; hour < end; ++hour) {
            const auto time = static_cast<double>(hour);
            const double wave = 1.2 + std::sin(time * std::numbers::pi / 12 + phase);
            application.demand.push_back(size * wave * (1 + time / 5000) * random.logNormal(0.1) *
                                         (hour == crowd ? 1.5 : 1));
        }
    }
    return problem;
}

} // namespace

class ExcerptsTest : public QObject {
    Q_OBJECT

private slots:
    void excerptsAnswerAsTheWholeReplayDoes()
    {
        int samePeaks = 0;
        for (std::uint64_t seed = 0; seed < 30; ++seed) {
            Random random(seed);
            const autoscale::Problem problem = randomDemand(random);
            const autoscale::Result whole = autoscale::replay(problem);

            const autoscale::Problem peaks = peakIntervals(problem, {});
            QVERIFY(peaks.intervals < problem.intervals / 5);
            const int peak = autoscale::replay(peaks).peakActive;
            QVERIFY(std::abs(peak - whole.peakActive) <= 1);
            samePeaks += peak == whole.peakActive ? 1 : 0;

            const double weekKwh = autoscale::replay(typicalWeek(problem)).energyKwh;
            QVERIFY(std::abs(4 * weekKwh / whole.energyKwh - 1) < 0.03);
            QCOMPARE(std::ranges::max(totalDemand(busiestWeek(problem))), std::ranges::max(totalDemand(problem)));
        }
        QVERIFY2(samePeaks >= 27, qPrintable(QString::number(samePeaks)));
    }

    void veryManyApplicationsGetLessThanAWeek()
    {
        Random random(1);
        QVERIFY(excerptNotices(randomDemand(random)).isEmpty());
        autoscale::Problem problem = randomDemand(random, 1000);
        problem.intervalS = 600;
        QCOMPARE(typicalWeek(problem).intervals, 500U);
        QCOMPARE(excerptNotices(problem).size(), 1);
        const double typicalKwh = autoscale::replay(typicalWeek(problem)).energyKwh / 500 * double(problem.intervals);
        QVERIFY(std::abs(typicalKwh / autoscale::replay(problem).energyKwh - 1) < 0.02);
        QCOMPARE(std::ranges::max(totalDemand(busiestWeek(problem))), std::ranges::max(totalDemand(problem)));
    }

    void peakPowerIsThatOfTheWholeFleetWhetherOrNotSparesGoOn()
    {
        for (std::uint64_t seed = 0; seed < 4; ++seed) {
            Random random(seed);
            autoscale::Problem problem = randomDemand(random);
            problem.pools.front().power.standbyW = 7;
            const TierPtr tier = demandTier(problem, {{.name = "blade"}});
            autoscale::Problem week = busiestWeek(problem);
            const int needed = autoscale::replay(week).peakActive;
            for (int servers = needed - 1; servers <= needed + 5; ++servers) {
                week.pools.front().count = servers;
                QCOMPARE(tier->peak(1, {servers}, {servers - 2}, {}).watts, autoscale::replay(week).peakWatts);
            }
        }
    }
};

QTEST_GUILESS_MAIN(ExcerptsTest)
#include "excerpts_test.moc"
