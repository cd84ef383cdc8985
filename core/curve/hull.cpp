#include "core/curve/hull.h"

#include <algorithm>

namespace headroom::curve {
namespace {

// Positive if `middle` is above the chord from `left` to `right`.
double bulge(const Window& left, const Window& middle, const Window& right)
{
    return (middle.work - left.work) * (right.nanos - middle.nanos) -
           (right.work - middle.work) * (middle.nanos - left.nanos);
}

inline void push(Hull& hull, const Window& window)
{
    if (!hull.empty() && window.work <= hull.back().work)
        return;
    if (!hull.empty() && window.nanos <= hull.back().nanos)
        hull.pop_back();
    while (hull.size() > 1 && bulge(hull.end()[-2], hull.back(), window) <= 0)
        hull.pop_back();
    hull.push_back(window);
}

// Drops the windows below the chord of their neighbors, about half, and returns the rest. It has no branch to
// mispredict, which makes it several times quicker than push().
std::span<Window> sifted(std::span<Window> windows)
{
    std::size_t kept = 1;
    Window left = windows[0];
    Window middle = windows[1];
    for (const Window right : windows.subspan(2)) {
        windows[kept] = middle;
        kept += static_cast<std::size_t>(bulge(left, middle, right) >= 0);
        left = middle;
        middle = right;
    }
    windows[kept] = middle;
    return windows.first(kept + 1);
}

// What stands in for the edge from hull[at] to hull[at + 1] if the edges on either side are extended to meet.
struct Corner {
    Window window;
    double excess = 0; // as a share of the edge's burst
};

Corner cornerOver(const Hull& hull, std::size_t at)
{
    const Edge before = edgeBetween(hull[at - 1], hull[at]);
    const Edge edge = edgeBetween(hull[at], hull[at + 1]);
    const Edge after = edgeBetween(hull[at + 1], hull[at + 2]);
    const double turn = before.perNano - after.perNano;
    const double share = turn > 0 ? std::clamp((edge.perNano - after.perNano) / turn, 0.0, 1.0) : 0;
    const double run = share * (hull[at + 1].nanos - hull[at].nanos);
    const double height = run * (before.perNano - edge.perNano);
    return {hull[at] + Window{run, run * before.perNano}, edge.burst > 0 ? height / edge.burst : height};
}

} // namespace

void extend(Hull& hull, std::span<const Window> windows, Window shift)
{
    hull.reserve(hull.size() + windows.size());
    for (const Window& window : windows)
        push(hull, window + shift);
}

Hull hullOf(std::span<Window> windows)
{
    while (windows.size() > 8) {
        const std::size_t before = windows.size();
        windows = sifted(windows);
        if (windows.size() * 5 > before * 4)
            break;
    }
    Hull hull;
    extend(hull, windows);
    return hull;
}

Hull united(const Hull& one, const Hull& other)
{
    Hull hull;
    hull.reserve(one.size() + other.size());
    auto next = other.begin();
    for (const Window& window : one) {
        for (; next != other.end() && next->nanos < window.nanos; ++next)
            push(hull, *next);
        push(hull, window);
    }
    extend(hull, {next, other.end()});
    return hull;
}

Hull joined(const Hull& one, const Hull& other, double pauseNanos)
{
    Hull hull;
    hull.reserve(one.size() + other.size());
    auto a = one.begin();
    auto b = other.begin();
    while (a != one.end()) {
        hull.push_back(*a + *b + Window{pauseNanos, 0});
        // The steeper of the two next edges comes first.
        const bool alongOne =
            b + 1 == other.end() || (a + 1 != one.end() && (a[1].work - a->work) * (b[1].nanos - b->nanos) >=
                                                               (b[1].work - b->work) * (a[1].nanos - a->nanos));
        ++(alongOne ? a : b);
    }
    return hull;
}

void limit(Hull& hull)
{
    while (hull.size() > mostVertices) {
        // Of every second edge, the half that matter least go.
        std::vector<Corner> corners;
        for (std::size_t at = 1; at + 2 < hull.size(); at += 2)
            corners.push_back(cornerOver(hull, at));
        std::vector<Corner> ranked = corners;
        const auto median = ranked.begin() + std::ssize(ranked) / 2;
        std::ranges::nth_element(ranked, median, {}, &Corner::excess);

        Hull fewer{hull.front()};
        const std::span<const Window> all = hull;
        for (std::size_t index = 0; index < corners.size(); ++index) {
            if (corners[index].excess <= median->excess) {
                push(fewer, corners[index].window);
            } else {
                push(fewer, all[2 * index + 1]);
                push(fewer, all[2 * index + 2]);
            }
        }
        extend(fewer, all.subspan(2 * corners.size() + 1));
        hull = std::move(fewer);
    }
}

} // namespace headroom::curve
