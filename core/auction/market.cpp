#include "core/auction/market.h"

namespace headroom::auction {

Timetable::Timetable(const Book& of, double reserve)
    : book(of), arrivals(meetingReserve(of, of.arrivals, reserve)), expiries(meetingReserve(of, of.expiries, reserve))
{
}

Market::Market(const Timetable& timetable) : m_timetable(&timetable), m_waiting(timetable.book.entries.size())
{
    std::vector<Ticks> capacities;
    for (const CapacityStep& step : timetable.book.steps)
        capacities.push_back(step.capacity);
    m_at.free = capacities.front();
    m_roomAtStep = UndoableTicks(std::move(capacities));
}

bool Market::advance()
{
    const auto& [book, arrivals, expiries] = *m_timetable;
    const CapacityStep& nextStep = book.steps[m_at.step + 1];
    const Nanos now = std::min({arrivals[m_at.arrived].time, m_at.agenda.front().time, nextStep.from});
    if (now > m_at.until)
        return false;
    m_at.now = now;

    while (m_at.agenda.front().time == now) {
        const Moment due = takeDue();
        m_at.free += due.size;
        if (due.size == 0)
            m_waiting.add(due.rank, book.entries[due.rank].size);
    }
    if (nextStep.from == now)
        m_at.free += nextStep.capacity - book.steps[m_at.step++].capacity;
    for (; arrivals[m_at.arrived].time == now; ++m_at.arrived)
        m_waiting.add(arrivals[m_at.arrived].rank, arrivals[m_at.arrived].size);
    for (; expiries[m_at.expired].time < now; ++m_at.expired)
        m_waiting.remove(expiries[m_at.expired].rank);
    return true;
}

std::optional<Rank> Market::takeNext()
{
    const Book& book = m_timetable->book;
    while (m_waiting.anyFits(m_at.free)) {
        const Rank rank = m_waiting.firstThatFits(m_at.free);
        m_waiting.remove(rank);
        const std::optional<std::size_t> step = blockingStep(book.entries[rank]);
        if (!step)
            return rank;
        // Any start before that step would run into it too, so the bid is parked until then.
        if (const Nanos from = book.steps[*step].from; from <= book.entries[rank].latestStart)
            schedule({from, rank, 0});
        m_at.lastBlocked = m_at.now;
    }
    return {};
}

void Market::start(Rank rank)
{
    const Book& book = m_timetable->book;
    const Entry& entry = book.entries[rank];
    const Nanos end = m_at.now + entry.length;
    m_at.free -= entry.size;
    schedule({end, rank, entry.size});
    for (std::size_t step = m_at.step + 1; book.steps[step].from < end; ++step)
        m_roomAtStep.set(step, m_roomAtStep[step] - entry.size);
}

void Market::fork(Nanos until)
{
    m_beforeFork = m_at;
    m_at.until = until;
    m_waiting.mark();
    m_roomAtStep.mark();
}

void Market::endFork()
{
    std::swap(m_at, m_beforeFork);
    m_waiting.undo();
    m_roomAtStep.undo();
}

std::optional<std::size_t> Market::blockingStep(const Entry& entry) const
{
    const std::vector<CapacityStep>& steps = m_timetable->book.steps;
    std::optional<std::size_t> blocking;
    for (std::size_t step = m_at.step + 1; steps[step].from < m_at.now + entry.length; ++step)
        if (m_roomAtStep[step] < entry.size)
            blocking = step;
    return blocking;
}

void Market::schedule(Moment moment)
{
    if (moment.time > m_at.until)
        return;
    m_at.agenda.push_back(moment);
    std::ranges::push_heap(m_at.agenda, std::greater(), &Moment::time);
}

Moment Market::takeDue()
{
    std::ranges::pop_heap(m_at.agenda, std::greater(), &Moment::time);
    const Moment due = m_at.agenda.back();
    m_at.agenda.pop_back();
    return due;
}

} // namespace headroom::auction
