#include "core/placement/replay/limiter.h"

namespace headroom::placement {

void Bucket::fillUntil(double timeS)
{
    if (timeS <= m_timeS)
        return;
    m_tokensS = std::min(m_limit.burstS, m_tokensS + m_limit.rate * (timeS - m_timeS));
    m_timeS = timeS;
}

double Bucket::timeOf(double workS) const
{
    // Recordings keep work in single precision.
    const double roundingS = 1e-6 * m_limit.burstS;
    if (workS <= m_tokensS + roundingS)
        return m_timeS;
    if (workS > m_limit.burstS + roundingS || m_limit.rate == 0)
        return std::numeric_limits<double>::infinity();
    return m_timeS + (workS - m_tokensS) / m_limit.rate;
}

Limiter::Limiter(std::span<const Flow> flows, std::size_t stage, OverLimit overLimit)
    : m_stage(stage), m_overLimit(overLimit)
{
    for (const Flow& flow : flows)
        m_gates.push_back({Bucket(flow.limits[stage]), flow.sloS, flow.workFactor, {}});
}

// Held back, a request that is larger than its bucket goes when the bucket is full, and leaves it in debt.
double Limiter::releaseS(const Gate& gate, const Passage& passage) const
{
    const double workS = tokensFor(passage);
    return gate.bucket.timeOf(m_overLimit == OverLimit::HoldBack ? std::min(workS, gate.bucket.sizeS()) : workS);
}

bool Limiter::lets(const Passage& passage)
{
    Gate& gate = m_gates[passage.flow];
    if (!gate.held.empty()) {
        gate.held.push(passage);
        return false;
    }
    gate.bucket.fillUntil(passage.readyS);
    if (releaseS(gate, passage) <= passage.readyS) {
        gate.bucket.take(tokensFor(passage));
        return true;
    }
    gate.held.push(passage);
    m_holding.push_back(passage.flow);
    findNextRelease();
    return false;
}

void Limiter::findNextRelease()
{
    std::erase_if(m_holding, [&](std::uint32_t flow) { return m_gates[flow].held.empty(); });
    m_nextReleaseS = std::numeric_limits<double>::infinity();
    for (const std::uint32_t flow : m_holding) {
        if (const double timeS = releaseS(m_gates[flow], m_gates[flow].held.front()); timeS < m_nextReleaseS) {
            m_nextReleaseS = timeS;
            m_nextFlow = flow;
        }
    }
}

Passage Limiter::release()
{
    Gate& gate = m_gates[m_nextFlow];
    const Passage passage = gate.held.front();
    gate.held.pop();
    gate.bucket.fillUntil(m_nextReleaseS);
    gate.bucket.take(tokensFor(passage));
    findNextRelease();
    return passage;
}

Passage& Limiter::mostUrgent()
{
    const auto urgency = [&](std::uint32_t flow) {
        return std::pair(m_gates[flow].sloS, m_gates[flow].held.front().readyS);
    };
    return m_gates[std::ranges::min(m_holding, {}, urgency)].held.front();
}

void Limiter::dismiss(std::uint32_t flow, double timeS)
{
    m_gates[flow].bucket.fillUntil(timeS);
    m_gates[flow].held.pop();
    findNextRelease();
}

} // namespace headroom::placement
