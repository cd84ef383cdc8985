#pragma once

#include "core/base/progress.h"
#include "core/base/time.h"

#include <optional>
#include <vector>

namespace headroom::budget {

constexpr double secondsPerWeek = 7 * secondsPerDay;
constexpr double secondsPerYear = 365.25 * secondsPerDay;

// Evenly spaced demand, none of it negative. NaN where it is not known.
struct History {
    double stepS = secondsPerHour;
    std::vector<double> values;

    double spanS() const { return stepS * static_cast<double>(values.size()); }
};

// Means over hours, or over days if it is longer than a year. Coarser history stays as it is.
History coarsened(const History& history);

// The range from low to high is meant to hold nine times in ten.
struct Estimate {
    double low = 0;
    double base = 0;
    double high = 0;
};

struct Forecast {
    Estimate growthPerYear;      // compounded; 0.3 is 30%
    std::vector<double> trend;   // for each step of the history, without its seasons
    std::vector<Estimate> ahead; // for each step after it, with them
};

// Fits compound growth times daily, weekly and yearly seasons, each if the history has shown it twice.
// Nothing if the history has under a week of demand, or too few samples to judge a trend by.
std::optional<Forecast> forecast(const History& history, std::size_t stepsAhead);

// How forecasts of a week did on the last weeks of a history, each made from the time before it alone.
struct BackTest {
    int weeks = 0;
    double error = 0;          // absolute errors as a share of the demand
    double lastWeekError = 0;  // the same for repeating the week before
    double rangeHeld = 0;      // the share of steps from low to high
    std::size_t firstStep = 0; // of the history, where `forecasts` begin
    std::vector<Estimate> forecasts;
};

std::optional<BackTest> backTest(const History& history, const Progress& progress = {});

} // namespace headroom::budget
