#include "core/curve/stretch.h"

#include <algorithm>
#include <array>
#include <bit>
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

constexpr std::size_t edgesAtOnce = 8;
constexpr std::size_t mostEdgesTried = 4 * edgesAtOnce;

// A tie, as in steady traffic, must pass in spite of rounding.
constexpr double tieTolerance = 1e-13;

using Lanes = std::array<double, edgesAtOnce>;

// The highest level of a bucket that drains at each of the rates. The widest vectors that the processor has are chosen
// when the program loads, which is too early for the thread sanitizer.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__SANITIZE_THREAD__) && !defined(__clang__)
[[gnu::target_clones("avx2", "default")]]
#endif
Lanes peakLevels(const Run& run, const Lanes& perNano)
{
    using Quad = double __attribute__((vector_size(4 * sizeof(double))));
    using Quads = std::array<Quad, edgesAtOnce / 4>;
    const auto rate = std::bit_cast<Quads>(perNano);
    Quads level{};
    Quads peak{};
    Nanos before = run.time.front();
    for (std::size_t request = 0; request < run.count(); ++request) {
        const auto pause = static_cast<double>(run.time[request] - before);
        const double work = run.work[request];
        const Quad alone{work, work, work, work};
        before = run.time[request];
        for (std::size_t quad = 0; quad < rate.size(); ++quad) {
            const Quad queued = level[quad] + (alone - rate[quad] * pause);
            level[quad] = queued > alone ? queued : alone;
            peak[quad] = peak[quad] > level[quad] ? peak[quad] : level[quad];
        }
    }
    return std::bit_cast<Lanes>(peak);
}

// Whether the run passes the bucket of each edge between up to edgesAtOnce + 1 vertices.
bool passesBuckets(const Run& run, std::span<const Window> vertices)
{
    Lanes perNano{};
    Lanes bucket;
    bucket.fill(std::numeric_limits<double>::infinity());
    for (std::size_t at = 0; at + 1 < vertices.size(); ++at) {
        const Edge edge = edgeBetween(vertices[at], vertices[at + 1]);
        perNano[at] = edge.perNano;
        bucket[at] = edge.burst + tieTolerance * vertices[at + 1].work;
    }
    return std::ranges::equal(peakLevels(run, perNano), bucket, std::less_equal());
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

// Fills in the windows that start with the run's first request, and those that end with its last. Returns its largest
// work.
double listEnds(const Run& run, std::span<Window> heads, std::span<Window> tails)
{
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
    return largest;
}

// All of a run's stretch but `inside`.
Stretch outline(const Run& run)
{
    std::array<Window, 2 * runRequests> scratch;
    const auto heads = std::span(scratch).first(run.count());
    const auto tails = std::span(scratch).last(run.count());
    const double largest = listEnds(run, heads, tails);
    return {run.time.front(), run.time.back(), heads.back().work, largest, hullOf(heads), hullOf(tails)};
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
