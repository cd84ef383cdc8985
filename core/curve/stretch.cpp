#include "core/curve/stretch.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

// Most runs of requests hold no window that beats the hull found so far. A replay at the hull's own rates proves that
// cheaply, and then only the run's heads and tails are needed. Any other run is halved until its parts pass.

namespace headroom::curve {
namespace {

constexpr std::size_t runRequests = 512;

struct Run {
    std::span<const Nanos> time;
    std::span<const double> work;

    std::size_t count() const { return time.size(); }
    Run part(std::size_t from, std::size_t to) const
    {
        return {time.subspan(from, to - from), work.subspan(from, to - from)};
    }
};

// Two doubles in one register, on every processor that the compilers support.
using Pair = double __attribute__((vector_size(16)));
constexpr std::size_t pairsAtOnce = 4;
constexpr std::size_t edgesAtOnce = 2 * pairsAtOnce;
constexpr std::size_t mostEdgesTried = 4 * edgesAtOnce;

// A tie, as in steady traffic, must pass in spite of rounding.
constexpr double tieTolerance = 1e-13;

// Whether the run passes the bucket of each edge between up to edgesAtOnce + 1 vertices.
bool passesBuckets(const Run& run, std::span<const Window> vertices)
{
    std::array<Pair, pairsAtOnce> rate{};
    std::array<Pair, pairsAtOnce> level{};
    std::array<Pair, pairsAtOnce> peak{};
    std::array<double, edgesAtOnce> bucket{};
    for (std::size_t at = 0; at + 1 < vertices.size(); ++at) {
        const Edge edge = edgeBetween(vertices[at], vertices[at + 1]);
        rate[at / 2][at % 2] = edge.perNano;
        bucket[at] = edge.burst + tieTolerance * vertices[at + 1].work;
    }
    Nanos before = run.time.front();
    for (std::size_t request = 0; request < run.count(); ++request) {
        const auto pause = static_cast<double>(run.time[request] - before);
        const double work = run.work[request];
        const Pair alone{work, work};
        before = run.time[request];
#pragma GCC unroll 4
        for (std::size_t pair = 0; pair < pairsAtOnce; ++pair) {
            const Pair queued = level[pair] + (alone - rate[pair] * pause);
            level[pair] = queued > alone ? queued : alone;
            peak[pair] = peak[pair] > level[pair] ? peak[pair] : level[pair];
        }
    }
    for (std::size_t at = 0; at + 1 < vertices.size(); ++at) {
        if (peak[at / 2][at % 2] > bucket[at])
            return false;
    }
    return true;
}

// The start of a hull, as far as windows with this much work can reach.
std::span<const Window> reachable(std::span<const Window> hull, double work)
{
    const auto beyond = std::ranges::lower_bound(hull, work, {}, &Window::work);
    return {hull.begin(), beyond == hull.end() ? beyond : beyond + 1};
}

// True only if no window of the run, whose work is `work`, lies above the hull.
bool staysUnder(const Run& run, double work, std::span<const Window> hull)
{
    if (hull.empty() || hull.back().work < work || hull.size() > mostEdgesTried)
        return false;
    for (std::size_t from = 0; from + 1 < hull.size(); from += edgesAtOnce) {
        if (!passesBuckets(run, hull.subspan(from, std::min(edgesAtOnce + 1, hull.size() - from))))
            return false;
    }
    return true;
}

// All of a run's stretch but `inside`.
Stretch outline(const Run& run)
{
    static thread_local std::array<Window, runRequests> heads;
    static thread_local std::array<Window, runRequests> tails;
    const Nanos first = run.time.front();
    const Nanos last = run.time.back();
    double headWork = 0;
    double tailWork = 0;
    double largest = 0;
    for (std::size_t front = 0, back = run.count() - 1; front < run.count(); ++front, --back) {
        headWork += run.work[front];
        tailWork += run.work[back];
        largest = std::max(largest, run.work[front]);
        heads[front] = {static_cast<double>(run.time[front] - first), headWork};
        tails[front] = {static_cast<double>(last - run.time[back]), tailWork};
    }
    return {.first = first,
            .last = last,
            .work = headWork,
            .largest = largest,
            .heads = hullOf(std::span(heads).first(run.count())),
            .tails = hullOf(std::span(tails).first(run.count()))};
}

// The run's stretch, whose `inside` may lack the windows that `known` already beats.
Stretch reduced(const Run& run, std::span<const Window> known)
{
    if (run.count() == 1) {
        const Hull alone{{0, run.work[0]}};
        return {run.time[0], run.time[0], run.work[0], run.work[0], alone, alone, alone};
    }
    const double work = std::reduce(run.work.begin(), run.work.end());
    known = reachable(known, work);
    if (staysUnder(run, work, known))
        return outline(run);

    const std::size_t half = run.count() / 2;
    Stretch stretch = reduced(run.part(0, half), known);
    stretch.append(reduced(run.part(half, run.count()), united({known.begin(), known.end()}, stretch.inside)));
    return stretch;
}

} // namespace

void Stretch::append(const Stretch& next)
{
    if (next.empty())
        return;
    if (empty()) {
        *this = next;
        return;
    }
    inside = united(inside, joined(tails, next.heads, static_cast<double>(next.first - last)));
    if (!next.inside.empty())
        inside = united(inside, next.inside);

    extend(heads, next.heads, {static_cast<double>(next.first - first), work});
    const Hull earlierTails = std::exchange(tails, next.tails);
    extend(tails, earlierTails, {static_cast<double>(next.last - last), next.work});

    last = next.last;
    work += next.work;
    largest = std::max(largest, next.largest);
    for (Hull* hull : {&heads, &tails, &inside})
        limit(*hull);
}

Curve curveOf(const Stretch& stretch)
{
    const Hull& hull = stretch.inside;
    Curve curve{.points = {{0, hull.empty() ? 0 : hull.back().work}}, .largest = stretch.largest};
    if (stretch.last > stretch.first)
        curve.meanRate = stretch.work / toSeconds(stretch.last - stretch.first);
    for (std::size_t longer = hull.size(); longer-- > 1;) {
        const Edge edge = edgeBetween(hull[longer - 1], hull[longer]);
        const CurvePoint point{edge.perNano * nanosPerSecond, std::max(edge.burst, hull.front().work)};
        // Rounding can leave a vertex in the middle of a straight edge.
        if (point.rate > curve.points.back().rate && point.burst < curve.points.back().burst)
            curve.points.push_back(point);
    }
    return curve;
}

void StretchBuilder::add(std::span<const Nanos> time, std::span<const double> work)
{
    while (!time.empty()) {
        const std::size_t taken = std::min(time.size(), runRequests - m_waitingTime.size());
        if (taken == runRequests) {
            reduce(time.first(taken), work.first(taken));
        } else {
            m_waitingTime.insert(m_waitingTime.end(), time.begin(), time.begin() + taken);
            m_waitingWork.insert(m_waitingWork.end(), work.begin(), work.begin() + taken);
        }
        if (m_waitingTime.size() == runRequests) {
            reduce(m_waitingTime, m_waitingWork);
            m_waitingTime.clear();
            m_waitingWork.clear();
        }
        time = time.subspan(taken);
        work = work.subspan(taken);
    }
}

Stretch StretchBuilder::finish() &&
{
    if (!m_waitingTime.empty())
        reduce(m_waitingTime, m_waitingWork);
    return std::move(m_reduced);
}

void StretchBuilder::reduce(std::span<const Nanos> time, std::span<const double> work)
{
    m_reduced.append(reduced({time, work}, m_reduced.inside));
}

} // namespace headroom::curve
