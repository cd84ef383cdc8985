#pragma once

#include "core/auction/waiting_list.h"

#include <optional>

namespace headroom::auction {

// The bids of a book that meet a reserve.
struct Timetable {
    Timetable(const Book& of, double reserve);

    const Book& book;
    std::vector<Moment> arrivals;
    std::vector<Moment> expiries;
};

// The state of a replay in which bids start as soon as they fit, and are never pre-empted. A copy goes on by itself.
class Market {
public:
    explicit Market(const Timetable& timetable);

    Nanos now() const { return m_at.now; }
    Ticks free() const { return m_at.free; }
    // Whether a bid that might have started at this moment found no room.
    bool anyLeftOut() const { return !m_waiting.isEmpty() || m_at.lastBlocked == m_at.now; }

    // Goes to the next arrival, release or change of capacity, and takes in all of that moment. False if none is left.
    bool advance();
    // Takes the first waiting bid that fits off the list.
    std::optional<Rank> takeNext();
    void start(Rank rank);
    // Whether the bid has room from now for its whole length.
    bool fits(const Entry& entry) const { return entry.size <= m_at.free && !blockingStep(entry); }

    // Begins a trial that runs to `until` at most; endFork() takes back all that happened in it. Forks do not nest.
    void fork(Nanos until);
    void endFork();

private:
    // The last coming step at which the bid, started now, would have too little room.
    std::optional<std::size_t> blockingStep(const Entry& entry) const;
    void schedule(Moment moment);
    Moment takeDue();

    struct Position {
        Nanos now = -horizon;
        Nanos until = horizon;
        Ticks free = 0;
        std::size_t step = 0;
        std::size_t arrived = 0;
        std::size_t expired = 0;
        Nanos lastBlocked = never;
        // A heap by time, closed by a moment at `never`: releases, and (with a size of 0) parked bids that wait again.
        std::vector<Moment> agenda{{.time = never}};
    };

    const Timetable* m_timetable;
    Position m_at;
    Position m_beforeFork;
    WaitingList m_waiting;
    UndoableTicks m_roomAtStep; // what the running bids leave free as each coming step begins
};

} // namespace headroom::auction
