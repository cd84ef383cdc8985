#include "core/placement/replay/stage_queue.h"

#include "core/placement/levels.h"

namespace headroom::placement {

StageQueue::StageQueue(std::span<const Flow> flows, std::size_t stage, bool preemptive, OverLimit overLimit)
    : m_stage(stage), m_preemptive(preemptive), m_overLimit(overLimit)
{
    const std::vector<double> slos = distinctSlos(flows, &Flow::sloS);
    m_lanes.resize(slos.size());
    for (const Flow& flow : flows)
        m_routes.push_back({levelOf(slos, flow.sloS), flow.workFactor});
    if (overLimit != OverLimit::Unlimited)
        m_limiter.emplace(flows, stage, overLimit);
}

void StageQueue::enqueue(const Passage& passage)
{
    const std::size_t lane = m_routes[passage.flow].lane;
    m_lanes[lane].push(passage);
    m_firstLane = m_waiting++ == 0 ? lane : std::min(m_firstLane, lane);
}

void StageQueue::releaseUntil(double timeS)
{
    while (m_limiter && m_limiter->nextReleaseS() <= timeS)
        enqueue(m_limiter->release());
}

// The common case needs no lanes: when the stage is next free, just one request has come.
std::size_t StageQueue::passInTurn(std::size_t next, double untilS, std::vector<Passage>& done)
{
    double nowS = m_nowS;
    for (; next + 1 < m_incoming.size(); ++next) {
        const Passage& passage = m_incoming[next];
        const double startS = std::max(nowS, passage.readyS);
        if (m_incoming[next + 1].readyS <= startS || startS >= untilS)
            break;
        nowS = startS + workOf(passage);
        done.push_back(passage);
        done.back().readyS = nowS;
    }
    m_nowS = nowS;
    return next;
}

// Works on the most urgent request until it is done or, on a pre-emptive stage, until another may take its place.
void StageQueue::serveOne(double nextArrivalS, std::vector<Passage>& done)
{
    const double nextEventS = m_limiter ? std::min(nextArrivalS, m_limiter->nextReleaseS()) : nextArrivalS;
    const bool isDemoted = m_waiting == 0;
    // What would be held back for ever is served last of all.
    if (isDemoted && m_overLimit == OverLimit::HoldBack && std::isfinite(nextEventS)) {
        m_nowS = nextEventS;
        return;
    }
    while (!isDemoted && m_lanes[m_firstLane].empty())
        ++m_firstLane;
    Passage& passage = isDemoted ? m_limiter->mostUrgent() : m_lanes[m_firstLane].front();
    const double startS = m_nowS;
    const bool finishes = !m_preemptive || startS + passage.leftS <= nextEventS;
    m_nowS = finishes ? startS + passage.leftS : nextEventS;
    if (finishes) {
        done.push_back(passage);
        done.back().readyS = m_nowS;
    } else {
        passage.leftS -= static_cast<float>(m_nowS - startS);
    }
    if (isDemoted) {
        m_limiter->served(passage.flow, m_preemptive ? m_nowS : startS, finishes);
    } else if (finishes) {
        m_lanes[m_firstLane].pop();
        --m_waiting;
    }
}

void StageQueue::serve(double untilS, std::vector<Passage>& done, const Progress& progress)
{
    std::size_t next = 0;
    const auto isIdle = [&] { return m_waiting == 0 && !(m_limiter && m_limiter->holdsAny()); };
    while (!isIdle() || next < m_incoming.size()) {
        progress.check();
        if (isIdle()) {
            if (!m_limiter && !m_preemptive)
                next = passInTurn(next, untilS, done);
            m_nowS = std::max(m_nowS, m_incoming[next].readyS);
        }
        if (m_nowS >= untilS)
            break;
        for (; next < m_incoming.size() && m_incoming[next].readyS <= m_nowS; ++next) {
            Passage passage = m_incoming[next];
            passage.leftS = workOf(passage);
            releaseUntil(passage.readyS);
            if (!m_limiter || m_limiter->lets(passage))
                enqueue(passage);
        }
        releaseUntil(m_nowS);
        serveOne(next < m_incoming.size() ? std::min(m_incoming[next].readyS, untilS) : untilS, done);
    }
    m_incoming.erase(m_incoming.begin(), m_incoming.begin() + static_cast<std::ptrdiff_t>(next));
}

} // namespace headroom::placement
