#pragma once

#include "core/autoscale/problem.h"

#include <array>

namespace headroom::autoscale {

// The demand to plan for, interval by interval. Unless it is the perfect forecast, it reads no interval before it has
// passed, except the very first: an application that appears later is expected to have no demand at first.
class Forecaster {
public:
    explicit Forecaster(const Problem& problem);

    // For each application; to be called for interval 0, 1, 2 and so on.
    const std::vector<double>& next();

private:
    // The last value, a smoothed level, the last value with its trend, and the last value with its usual daily change.
    using Guesses = std::array<double, 4>;

    // What has been learned of one application.
    struct Track {
        int seen = 0;
        double last = 0;
        double level = 0;
        double trend = 0;
        double peak = 0;
        Guesses guesses{};
        Guesses errors{};           // recent mean squares
        double expected = 0;        // the best of the guesses
        double surprise = 0;        // the mean square of what demand has been above `expected`
        std::vector<double> season; // the usual change into each part of the day
    };

    void learn(Track& track, double demand) const;
    double plan(Track& track) const;
    std::size_t partOfDay(std::size_t interval) const;

    const Problem& m_problem;
    std::size_t m_interval = 0;
    std::size_t m_partsOfDay = 0;
    std::size_t m_part = 0; // of the day, for the interval being planned and the one before
    std::size_t m_lastPart = 0;
    double m_capacity = 0; // of the smallest server
    double m_lead = 0;     // the intervals that a new instance on a new server takes to serve
    std::vector<Track> m_tracks;
    std::vector<double> m_forecast;
};

} // namespace headroom::autoscale
