#include "core/autoscale/forecast.h"

#include <algorithm>
#include <cmath>

namespace headroom::autoscale {
namespace {

// The weight of the newest interval in each running mean.
constexpr double levelWeight = 0.2;
constexpr double trendWeight = 0.4;
constexpr double seasonWeight = 0.3;
constexpr double errorWeight = 0.03;
constexpr double surpriseWeight = 0.01;
// The margin covers surprises up to this many times their root mean square.
constexpr double coveredSurprises = 3;
constexpr double mostPartsOfDay = 288;

void blend(double& mean, double value, double weight)
{
    mean += weight * (value - mean);
}

} // namespace

Forecaster::Forecaster(const Problem& problem)
    : m_problem(problem),
      m_partsOfDay(static_cast<std::size_t>(std::clamp(secondsPerDay / problem.intervalS, 1.0, mostPartsOfDay))),
      m_capacity(smallestCapacity(problem)),
      m_tracks(problem.applications.size()),
      m_forecast(problem.applications.size())
{
    for (const Pool& pool : problem.pools)
        m_lead = std::max(m_lead, (pool.wakeS + problem.settings.startS) / problem.intervalS);
}

const std::vector<double>& Forecaster::next()
{
    const std::size_t now = m_interval++;
    const DemandForecast method = now == 0 ? DemandForecast::Perfect : m_problem.settings.forecast;
    m_lastPart = m_part;
    m_part = partOfDay(now);
    for (std::size_t i = 0; i < m_forecast.size(); ++i) {
        const Application& application = m_problem.applications[i];
        if (method != DemandForecast::Auto)
            m_forecast[i] = application.demandAt(method == DemandForecast::Perfect ? now : now - 1);
        else if (application.existsAt(now - 1)) {
            learn(m_tracks[i], application.demandAt(now - 1));
            m_forecast[i] = plan(m_tracks[i]);
        }
    }
    return m_forecast;
}

std::size_t Forecaster::partOfDay(std::size_t interval) const
{
    const double middleS = (static_cast<double>(interval) + 0.5) * m_problem.intervalS;
    return static_cast<std::size_t>(middleS / secondsPerDay * static_cast<double>(m_partsOfDay)) % m_partsOfDay;
}

void Forecaster::learn(Track& track, double demand) const
{
    if (track.seen == 0) {
        track.level = demand;
        track.season.resize(std::min(m_partsOfDay, m_problem.intervals));
    } else {
        // Until there is enough history, the means are plain ones.
        const double plain = 1.0 / track.seen;
        for (std::size_t i = 0; i < track.guesses.size(); ++i)
            blend(track.errors[i], std::pow(demand - track.guesses[i], 2), std::max(errorWeight, plain));
        blend(track.surprise, std::pow(std::max(demand - track.expected, 0.0), 2), std::max(surpriseWeight, plain));
        blend(track.level, demand, std::max(levelWeight, 1.0 / (track.seen + 1)));
        blend(track.trend, demand - track.last, trendWeight);
        const double days = std::ceil(track.seen * m_problem.intervalS / secondsPerDay);
        blend(track.season[m_lastPart], demand - track.last, std::max(seasonWeight, 1 / days));
    }
    ++track.seen;
    track.last = demand;
    track.peak = std::max(track.peak, demand);
}

// Surprises of applications that share a server partly cancel, and the server has a reserve above its target. If each
// application adds s² / (4 reserve), then reserve and margins together cover the root of the sum of the s², whichever
// applications share the server, because a + b ≥ 2 √(a b).
double Forecaster::plan(Track& track) const
{
    track.guesses = {track.last, track.level, track.last + track.trend, track.last + track.season[m_part]};
    track.expected = std::max(0.0, track.guesses[std::ranges::min_element(track.errors) - track.errors.begin()]);

    const double target = m_problem.settings.targetUtilization;
    const double reserve = (1 - target) * std::max(m_capacity, track.expected / target);
    const double surprise = coveredSurprises * std::sqrt(track.surprise);
    const double margin = surprise < 4 * reserve ? surprise * surprise / (4 * reserve) : surprise;
    const double ahead = track.expected + m_lead * std::max(0.0, track.expected - track.last);
    // No margin goes beyond what the application has ever needed.
    return std::max(ahead, std::min(track.expected + margin, track.peak));
}

} // namespace headroom::autoscale
