#pragma once

#include "core/auction/book.h"

namespace headroom::auction {

// An array whose changes since mark() can be taken back, at the cost of the changes and not of the array.
class UndoableTicks {
public:
    explicit UndoableTicks(std::vector<Ticks> cells = {}) : m_cells(std::move(cells)) {}

    const Ticks& operator[](std::size_t index) const { return m_cells[index]; }

    void set(std::size_t index, Ticks value)
    {
        if (m_marked)
            m_journal.push_back({static_cast<std::uint32_t>(index), m_cells[index]});
        m_cells[index] = value;
    }

    void mark() { m_marked = true; }

    void undo()
    {
        for (auto change = m_journal.rbegin(); change != m_journal.rend(); ++change)
            m_cells[change->index] = change->before;
        m_journal.clear();
        m_marked = false;
    }

private:
    struct Change {
        std::uint32_t index;
        Ticks before;
    };

    std::vector<Ticks> m_cells;
    std::vector<Change> m_journal;
    bool m_marked = false;
};

} // namespace headroom::auction
