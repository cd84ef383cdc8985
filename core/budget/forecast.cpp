#include "core/budget/forecast.h"

#include "core/base/parallel.h"
#include "core/base/quantiles.h"
#include "core/budget/least_squares.h"

#include <algorithm>
#include <array>
#include <numbers>
#include <numeric>

namespace headroom::budget {
namespace {

constexpr double tailShare = 0.05;       // left outside the range at each end
constexpr double normalQuantile = 1.645; // of that tail
constexpr std::size_t fewestDays = 6;
constexpr std::size_t mostTestWeeks = 8;

std::size_t stepsIn(double durationS, const History& history)
{
    return static_cast<std::size_t>(std::max(1.0, std::round(durationS / history.stepS)));
}

// The mean of each `width` values in turn; NaN where none is known.
std::vector<double> blockMeans(std::span<const double> values, std::size_t width)
{
    std::vector<double> means;
    for (std::size_t from = 0; from < values.size(); from += width) {
        double sum = 0;
        int known = 0;
        for (const double value : values.subspan(from, std::min(width, values.size() - from)))
            if (!std::isnan(value)) {
                sum += value;
                ++known;
            }
        means.push_back(known > 0 ? sum / known : NAN);
    }
    return means;
}

// The periods of the waves that the seasons are made of. Each lasts more than two steps, or it could not be seen.
std::vector<double> wavePeriodsS(const History& history)
{
    constexpr std::pair<double, int> seasons[] = {{secondsPerDay, 11}, {secondsPerWeek, 6}, {secondsPerYear, 3}};
    std::vector<double> periods;
    for (const auto& [periodS, waves] : seasons)
        for (int wave = 1; wave <= waves; ++wave)
            if (history.spanS() >= 2 * periodS && periodS / wave > 2 * history.stepS)
                periods.push_back(periodS / wave);
    return periods;
}

// Demand is level * exp(slope * step) * season(step).
struct SeasonalFit {
    std::vector<double> periodsS;
    double stepS = 0;
    std::vector<double> weights; // of appendWaves()
    double level = 0;
    double slope = 0;

    void appendWaves(std::vector<double>& terms, std::size_t step) const
    {
        for (const double periodS : periodsS) {
            const double angle = 2 * std::numbers::pi * static_cast<double>(step) * stepS / periodS;
            terms.insert(terms.end(), {std::sin(angle), std::cos(angle)});
        }
    }

    double trendAt(std::size_t step) const { return level * std::exp(slope * static_cast<double>(step)); }

    double at(std::size_t step) const
    {
        std::vector<double> waves;
        appendWaves(waves, step);
        return trendAt(step) * std::exp(std::inner_product(waves.begin(), waves.end(), weights.begin(), 0.0));
    }
};

SeasonalFit fitSeasons(const History& history, double mean)
{
    SeasonalFit fit{.periodsS = wavePeriodsS(history), .stepS = history.stepS};
    const auto steps = static_cast<double>(history.values.size());
    std::vector<double> terms;
    std::vector<double> values;
    for (std::size_t step = 0; step < history.values.size(); ++step) {
        if (std::isnan(history.values[step]))
            continue;
        terms.insert(terms.end(), {1, static_cast<double>(step) / steps});
        fit.appendWaves(terms, step);
        values.push_back(history.values[step] / mean);
    }
    const std::vector<double> coefficients = fitExponential(terms, values);
    fit.level = mean * std::exp(coefficients[0]);
    fit.slope = coefficients[1] / steps;
    fit.weights.assign(coefficients.begin() + 2, coefficients.end());
    return fit;
}

// The standard error of a slope a day, and the half width of its range.
struct SlopeDoubt {
    double error = 0;
    double reach = 0;
};

// From each day's miss of the fit. A day that is like the one before it counts for less than a whole observation.
std::optional<SlopeDoubt> slopeDoubt(const std::vector<double>& misses)
{
    double days = 0;
    double daySum = 0;
    double daySquares = 0;
    double squares = 0;
    double neighbours = 0;
    double previous = 0;
    for (std::size_t day = 0; day < misses.size(); ++day) {
        if (std::isnan(misses[day]))
            continue;
        days += 1;
        daySum += static_cast<double>(day);
        daySquares += static_cast<double>(day * day);
        squares += misses[day] * misses[day];
        neighbours += misses[day] * std::exchange(previous, misses[day]);
    }
    if (days < fewestDays)
        return {};
    // Misses of a fitted line look less alike than the errors behind them, by about the term added here.
    const double seen = squares > 0 ? neighbours / squares : 0;
    const double likeness = std::clamp(seen + (2 + 4 * seen) / days, 0.0, 1 - 2 / days);
    const double worth = (1 - likeness) / (1 + likeness);
    const double error = std::sqrt(squares / (days - 2) / (daySquares - daySum * daySum / days) / worth);
    // Student's quantile, by the first term of its series.
    const double freedom = std::max(2.0, days * worth - 2);
    return SlopeDoubt{error, error * normalQuantile * (1 + (normalQuantile * normalQuantile + 1) / (4 * freedom))};
}

// Sums of demand and of its fit over the known steps of a stretch.
std::pair<double, double> totalsOf(const History& history, const std::vector<double>& fitted, std::size_t from,
                                   std::size_t to)
{
    std::pair<double, double> totals;
    for (std::size_t step = from; step < std::min(to, fitted.size()); ++step)
        if (!std::isnan(history.values[step])) {
            totals.first += history.values[step];
            totals.second += fitted[step];
        }
    return totals;
}

std::vector<double> dailyMisses(const History& history, const std::vector<double>& fitted)
{
    std::vector<double> misses;
    const std::size_t day = stepsIn(secondsPerDay, history);
    for (std::size_t from = 0; from < fitted.size(); from += day) {
        const auto [actual, expected] = totalsOf(history, fitted, from, from + day);
        misses.push_back(expected > 0 ? actual / expected - 1 : NAN);
    }
    return misses;
}

// What smooth waves miss in the same way each week, such as a sharp start of the working day.
class WeeklyHabit {
public:
    WeeklyHabit(const History& history, const std::vector<double>& fitted) : m_week(stepsIn(secondsPerWeek, history))
    {
        for (std::size_t step = 0; step < fitted.size(); ++step)
            m_misses.push_back(fitted[step] > 0 ? history.values[step] / fitted[step] - 1 : NAN);
        // It is trusted as far as the other weeks foretell each one.
        constexpr std::array trusts{0.0, 0.25, 0.5, 0.75, 1.0};
        std::array<double, trusts.size()> errors{};
        for (std::size_t step = 0; step < fitted.size(); ++step) {
            const double usual = usualMiss(step);
            for (std::size_t i = 0; i < trusts.size() && !std::isnan(m_misses[step]); ++i)
                errors[i] += fitted[step] * std::abs(m_misses[step] - trusts[i] * usual);
        }
        m_trust = trusts[std::ranges::min_element(errors) - errors.begin()];
    }

    // What to multiply the fit by. A step of the history has no say in its own.
    double factorAt(std::size_t step) const { return 1 + m_trust * usualMiss(step); }

private:
    // The median, which one flash crowd does not move.
    double usualMiss(std::size_t step) const
    {
        std::vector<double> others;
        for (std::size_t other = step % m_week; other < m_misses.size(); other += m_week)
            if (other != step && !std::isnan(m_misses[other]))
                others.push_back(m_misses[other]);
        return others.empty() ? 0 : median(others);
    }

    std::size_t m_week;
    std::vector<double> m_misses;
    double m_trust = 0;
};

// How far below and above its fit a single step falls, as shares of the fit.
std::pair<double, double> scatterOf(const History& history, const std::vector<double>& fitted, std::size_t terms)
{
    std::vector<double> misses;
    for (std::size_t step = 0; step < fitted.size(); ++step)
        if (!std::isnan(history.values[step]) && fitted[step] > 0)
            misses.push_back(history.values[step] / fitted[step] - 1);
    std::ranges::sort(misses);
    const auto count = static_cast<double>(misses.size());
    const auto tail = static_cast<std::size_t>(tailShare * count);
    // A fit is closer to its own data than to new data, the more so the more terms it has.
    const double used = std::min(0.5, static_cast<double>(terms) / count);
    const double widened = std::sqrt((1 + used) / (1 - used));
    return {std::max(0.0, -misses[tail]) * widened, std::max(0.0, misses[misses.size() - 1 - tail]) * widened};
}

} // namespace

History coarsened(const History& history)
{
    const std::size_t width = stepsIn(history.spanS() > secondsPerYear ? secondsPerDay : secondsPerHour, history);
    return {history.stepS * static_cast<double>(width), blockMeans(history.values, width)};
}

std::optional<Forecast> forecast(const History& history, std::size_t stepsAhead)
{
    const std::size_t steps = history.values.size();
    const std::size_t week = stepsIn(secondsPerWeek, history);
    const double mean = steps < week ? 0 : blockMeans(history.values, steps).front();
    if (std::isnan(mean) || mean <= 0)
        return {};

    SeasonalFit fit = fitSeasons(history, mean);
    Forecast result;
    std::vector<double> fitted(steps);
    for (std::size_t step = 0; step < steps; ++step)
        fitted[step] = fit.at(step);
    const std::optional<SlopeDoubt> doubt = slopeDoubt(dailyMisses(history, fitted));
    if (!doubt)
        return {};
    const WeeklyHabit habit(history, fitted);
    for (std::size_t step = 0; step < steps; ++step) {
        fitted[step] *= habit.factorAt(step);
        result.trend.push_back(fit.trendAt(step));
    }
    const auto [below, above] = scatterOf(history, fitted, fit.weights.size() + 2);

    // A slope counts as far as it stands out from its own error: noise is not carried on for years.
    const auto day = static_cast<double>(stepsIn(secondsPerDay, history));
    const double error = doubt->error / day;
    const double reach = doubt->reach / day;
    const double slope = std::abs(fit.slope) > error ? fit.slope - error * error / fit.slope : 0;
    const auto yearly = [&](double perStep) { return std::expm1(perStep * secondsPerYear / history.stepS); };
    result.growthPerYear = {yearly(fit.slope - reach), yearly(slope), yearly(fit.slope + reach)};

    // The forecast sets out from the level of the last week, so that a past step in demand does not linger.
    const auto [lately, latelyFitted] = totalsOf(history, fitted, steps - week, steps);
    const double anchor = latelyFitted > 0 ? lately / latelyFitted : 1;
    for (std::size_t step = steps; step < steps + stepsAhead; ++step) {
        const double since = static_cast<double>(step - steps) + static_cast<double>(week + 1) / 2;
        const double base = anchor * fit.at(step) * habit.factorAt(step) * std::exp((slope - fit.slope) * since);
        const double drift = reach * since;
        result.ahead.push_back({base * std::max(0.0, 1 - std::hypot(below, -std::expm1(-drift))), base,
                                base * (1 + std::hypot(above, std::expm1(drift)))});
    }
    return result;
}

std::optional<BackTest> backTest(const History& history, const Progress& progress)
{
    const std::size_t week = stepsIn(secondsPerWeek, history);
    const std::size_t whole = history.values.size() / week;
    if (whole < 2)
        return {};
    // Where the history allows it, each forecast has two weeks to tell the weekly season from the trend.
    std::vector<std::optional<Forecast>> made(std::clamp<std::size_t>(whole - 2, 1, mostTestWeeks));
    BackTest test{.firstStep = history.values.size() - made.size() * week};
    parallelFor(
        made.size(),
        [&](std::size_t i) {
            const auto known = std::span(history.values).first(test.firstStep + i * week);
            made[i] = forecast({history.stepS, {known.begin(), known.end()}}, week);
        },
        progress);

    double demand = 0;
    double compared = 0;
    for (const std::optional<Forecast>& weekly : made) {
        test.weeks += weekly ? 1 : 0;
        for (std::size_t i = 0; i < week; ++i) {
            const std::size_t step = test.firstStep + test.forecasts.size();
            const Estimate& guess = test.forecasts.emplace_back(weekly ? weekly->ahead[i] : Estimate{NAN, NAN, NAN});
            const double actual = history.values[step];
            const double weekBefore = history.values[step - week];
            if (std::isnan(actual + weekBefore + guess.base))
                continue;
            demand += actual;
            compared += 1;
            test.error += std::abs(guess.base - actual);
            test.lastWeekError += std::abs(weekBefore - actual);
            test.rangeHeld += guess.low <= actual && actual <= guess.high ? 1 : 0;
        }
    }
    if (demand <= 0)
        return {};
    test.error /= demand;
    test.lastWeekError /= demand;
    test.rangeHeld /= compared;
    return test;
}

} // namespace headroom::budget
