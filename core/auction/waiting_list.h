#pragma once

#include "core/auction/undoable_ticks.h"

#include <algorithm>

namespace headroom::auction {

// The waiting bids, as a tree over their ranks in which each node holds the least size below it. Finding the first bid
// that fits does not look at those that do not, however many they are.
class WaitingList {
public:
    explicit WaitingList(std::size_t ranks)
    {
        std::size_t cells = 0;
        do {
            m_levels.push_back(cells);
            ranks = std::max<std::size_t>(1, (ranks + fanOut - 1) / fanOut);
            cells += ranks * fanOut;
        } while (ranks > 1);
        m_levels.push_back(cells);
        m_sizes = UndoableTicks(std::vector<Ticks>(cells + 1, absent));
    }

    bool isEmpty() const { return !anyFits(absent - 1); }
    bool anyFits(Ticks room) const { return m_sizes[m_levels.back()] <= room; }

    // There must be one.
    Rank firstThatFits(Ticks room) const
    {
        std::size_t node = 0;
        for (auto level = m_levels.rbegin() + 1; level != m_levels.rend(); ++level) {
            const Ticks* children = &m_sizes[*level + node * fanOut];
            Ticks first = fanOut;
            for (Ticks child = 0; child < fanOut; ++child) // without a branch, so that it is vectorized
                first = std::min(first, child | (children[child] > room ? fanOut : 0));
            node = node * fanOut + first;
        }
        return static_cast<Rank>(node);
    }

    void add(Rank rank, Ticks size)
    {
        for (const std::size_t level : m_levels) {
            if (m_sizes[level + rank] <= size)
                return;
            m_sizes.set(level + rank, size);
            rank /= fanOut;
        }
    }

    // Does nothing if the bid is not waiting.
    void remove(Rank rank)
    {
        Ticks least = absent;
        for (const std::size_t level : m_levels) {
            if (m_sizes[level + rank] == least)
                return;
            m_sizes.set(level + rank, least);
            if (level == m_levels.back())
                return;
            rank /= fanOut;
            const Ticks* siblings = &m_sizes[level + rank * fanOut];
            for (int sibling = 0; sibling < fanOut; ++sibling)
                least = std::min(least, siblings[sibling]);
        }
    }

    void mark() { m_sizes.mark(); }
    void undo() { m_sizes.undo(); }

private:
    static constexpr Ticks fanOut = 16;
    static constexpr Ticks absent = std::numeric_limits<Ticks>::max();

    std::vector<std::size_t> m_levels; // where each begins in m_sizes, from the leaves to the root
    UndoableTicks m_sizes;
};

} // namespace headroom::auction
