#include "core/base/random.h"
#include "core/budget/growth.h"
#include "tests/support/files.h"

#include <QTest>

#include <numbers>
#include <span>

using namespace headroom;
using namespace headroom::budget;

namespace {

constexpr int hoursPerWeek = 168;

// Hourly demand with a daily wave and quiet weekends.
History seasonal(int weeks, double growthPerYear, double noise = 0, std::uint64_t seed = 1)
{
    Random random(seed);
    History history;
    double dayLevel = 1;
    for (int hour = 0; hour < weeks * hoursPerWeek; ++hour) {
        if (hour % 24 == 0)
            dayLevel = random.logNormal(noise);
        const double trend = 100 * std::pow(1 + growthPerYear, hour * secondsPerHour / secondsPerYear);
        const double season =
            std::exp(0.5 * std::sin(hour * std::numbers::pi / 12) + 0.2 * std::cos(hour * std::numbers::pi / 84));
        history.values.push_back(trend * season * dayLevel * random.logNormal(noise));
    }
    return history;
}

} // namespace

class ForecastTest : public QObject {
    Q_OBJECT

private slots:
    void recoversTrendAndSeasons_data()
    {
        QTest::addColumn<double>("rate");
        for (const double rate : {-0.3, 0.0, 0.4, 3.0})
            QTest::addRow("%g a year", rate) << rate;
    }

    void recoversTrendAndSeasons()
    {
        QFETCH(double, rate);
        const Forecast found = *forecast(seasonal(5, rate), hoursPerWeek);
        QVERIFY(std::abs(found.growthPerYear.base - rate) < 0.005);
        const History truth = seasonal(6, rate);
        for (int hour = 0; hour < hoursPerWeek; ++hour)
            QVERIFY(std::abs(found.ahead[hour].base / truth.values[5 * hoursPerWeek + hour] - 1) < 0.001);
    }

    void idleNightsAndGapsDoNotBendTheTrend()
    {
        History history = seasonal(8, 0.5);
        for (std::size_t hour = 0; hour < history.values.size(); ++hour)
            if (hour % 24 < 8)
                history.values[hour] = 0;
        std::fill_n(history.values.begin() + 300, 100, NAN);
        QVERIFY(std::abs(forecast(history, 0)->growthPerYear.base - 0.5) < 0.05);
    }

    void aSharpWeeklyHabitIsLearntAndAFlashCrowdIsNot()
    {
        History history = seasonal(7, 0.4, 0.01);
        for (std::size_t hour = 30; hour < history.values.size(); hour += hoursPerWeek)
            history.values[hour] *= 3;
        history.values[2 * hoursPerWeek + 100] *= 3;
        const BackTest test = *backTest(history);
        const auto missAt = [&](std::size_t hour) {
            const std::size_t step = 6 * hoursPerWeek + hour;
            return std::abs(test.forecasts[step - test.firstStep].base / history.values[step] - 1);
        };
        QVERIFY(missAt(30) < 0.1 && missAt(100) < 0.1);
        QVERIFY(test.error < test.lastWeekError);
    }

    void theRangeHoldsAboutNineTimesInTen()
    {
        int held = 0;
        for (std::uint64_t seed = 0; seed < 100; ++seed) {
            const Estimate rate = forecast(seasonal(6, 0.4, 0.03, seed), 0)->growthPerYear;
            QVERIFY(rate.low <= rate.base && rate.base <= rate.high);
            held += rate.low <= 0.4 && 0.4 <= rate.high ? 1 : 0;
        }
        QVERIFY2(held >= 80 && held <= 98, qPrintable(QString::number(held)));
    }

    void theBackTestSeesOnlyThePast()
    {
        History history = seasonal(6, 0.4, 0.05);
        const BackTest before = *backTest(history);
        QCOMPARE(before.weeks, 4);
        QVERIFY(before.error < before.lastWeekError);
        for (double& value : std::span(history.values).last(hoursPerWeek))
            value *= 3;
        const BackTest after = *backTest(history);
        QCOMPARE(after.forecasts.back().base, before.forecasts.back().base);
        QVERIFY(after.error > 2 * before.error);
        QVERIFY(after.rangeHeld < before.rangeHeld);
    }

    void tooLittleHistoryAsksForARate()
    {
        const History idle{secondsPerHour, std::vector<double>(2000)};
        const History twoSamples{60 * secondsPerDay, {1, 2}};
        for (const History& history : {seasonal(3, 0.4), idle, twoSamples})
            QVERIFY(test::errorOf([&] { fitGrowth(history, {}); }).contains("budget.growth_per_year"));
    }

    void growthCountsCalendarMonths()
    {
        const Growth doubling{1, QDate(2027, 1, 31)};
        QCOMPARE(doubling.at(QDate(2029, 1, 31)), 4.0);
        QCOMPARE(doubling.at(QDate(2026, 7, 31)), std::sqrt(0.5));
        for (QDate day(2026, 12, 1); day.year() < 2028; day = day.addDays(1))
            QVERIFY(doubling.at(day) < doubling.at(day.addDays(1)));
    }
};

QTEST_GUILESS_MAIN(ForecastTest)
#include "forecast_test.moc"
