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
        nowS = startS + workHere(passage);
        done.push_back(passage);
        done.back().readyS = nowS;
    }
    m_nowS = nowS;
    return next;
}

// Works on the most urgent request until it is done or, on a pre-emptive stage, until another may take its place.
// Does nothing, and returns false, if that depends on what arrives after `untilS`.
bool StageQueue::serveOne(double nextArrivalS, double untilS, std::vector<Passage>& done)
{
    const double nextEventS = m_limiter ? std::min(nextArrivalS, m_limiter->nextReleaseS()) : nextArrivalS;
    const bool isDemoted = m_waiting == 0;
    if (isDemoted && m_overLimit == OverLimit::HoldBack) {
        if (nextEventS > untilS)
            return false;
        // What would be held back for ever is served last of all.
        if (std::isfinite(nextEventS)) {
            m_nowS = nextEventS;
            return true;
        }
    }
    while (!isDemoted && m_lanes[m_firstLane].empty())
        ++m_firstLane;
    Passage& passage = isDemoted ? m_limiter->mostUrgent() : m_lanes[m_firstLane].front();
    const double startS = m_nowS;
    const double endS = startS + passage.leftS;
    if (m_preemptive && std::min(endS, nextEventS) > untilS)
        return false;
    if (m_preemptive && nextEventS < endS) {
        passage.leftS -= static_cast<float>(nextEventS - startS);
        m_nowS = nextEventS;
        return true;
    }
    m_nowS = done.emplace_back(passage).readyS = endS;
    if (isDemoted) {
        m_limiter->dismiss(passage.flow, m_preemptive ? endS : startS);
    } else {
        m_lanes[m_firstLane].pop();
        --m_waiting;
    }
    return true;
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
            passage.leftS = workHere(passage);
            releaseUntil(passage.readyS);
            if (!m_limiter || m_limiter->lets(passage))
                enqueue(passage);
        }
        releaseUntil(m_nowS);
        if (!serveOne(next < m_incoming.size() ? m_incoming[next].readyS : std::numeric_limits<double>::infinity(),
                      untilS, done))
            break;
    }
    m_incoming.erase(m_incoming.begin(), m_incoming.begin() + static_cast<std::ptrdiff_t>(next));
}

} // namespace headroom::placement
