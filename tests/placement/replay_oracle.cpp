#include "tests/placement/replay_oracle.h"

#include <deque>
#include <map>

namespace headroom::test {
namespace {

using placement::OverLimit;

struct PlainJob {
    std::size_t flow = 0;
    const PlainFlow::Request* request = nullptr;
    int ready = 0;
    int left = 0;
};

class PlainStage {
public:
    PlainStage(const std::vector<PlainFlow>& flows, std::size_t stage, bool preemptive, OverLimit overLimit)
        : m_flows(flows), m_stage(stage), m_preemptive(preemptive), m_overLimit(overLimit), m_unpaid(flows.size())
    {
        for (const PlainFlow& flow : flows)
            m_tokens.push_back(flow.limits.empty() ? 0 : flow.limits[stage].burstS);
    }

    // Jobs come and go in order of `ready`.
    std::vector<PlainJob> serve(const std::vector<PlainJob>& jobs)
    {
        std::vector<PlainJob> done;
        auto next = jobs.begin();
        for (int now = 0; done.size() < jobs.size(); ++now) {
            for (; next != jobs.end() && next->ready == now; ++next) {
                m_unpaid[next->flow].push_back({next->flow, next->request, now, next->request->work[m_stage]});
                pay(next->flow);
            }
            if (const std::optional<PlainJob> job = workOneSecond())
                done.push_back({job->flow, job->request, now + 1});
            for (std::size_t flow = 0; flow < m_flows.size() && m_overLimit != OverLimit::Unlimited; ++flow) {
                const placement::Limit& limit = m_flows[flow].limits[m_stage];
                m_tokens[flow] = std::min(limit.burstS, m_tokens[flow] + limit.rate);
                pay(flow);
            }
        }
        return done;
    }

private:
    void pay(std::size_t flow)
    {
        for (std::deque<PlainJob>& line = m_unpaid[flow]; !line.empty(); line.pop_front()) {
            const double price = line.front().request->work[m_stage];
            const bool goesIntoDebt =
                m_overLimit == OverLimit::HoldBack && m_tokens[flow] == m_flows[flow].limits[m_stage].burstS;
            if (m_overLimit != OverLimit::Unlimited && m_tokens[flow] < price && !goesIntoDebt)
                return;
            m_tokens[flow] -= price;
            m_paid[m_flows[flow].slo].push_back(line.front());
        }
    }

    std::deque<PlainJob>* mostUrgent()
    {
        for (auto& [slo, line] : m_paid)
            if (!line.empty())
                return &line;
        std::deque<PlainJob>* best = nullptr;
        for (std::deque<PlainJob>& line : m_unpaid)
            if (m_overLimit == OverLimit::Demote && !line.empty() &&
                (!best || m_flows[line.front().flow].slo < m_flows[best->front().flow].slo))
                best = &line;
        return best;
    }

    // Returns the job that this finishes.
    std::optional<PlainJob> workOneSecond()
    {
        std::deque<PlainJob>* line = m_running.empty() ? mostUrgent() : &m_running;
        if (!line)
            return {};
        if (!m_preemptive && line != &m_running) {
            m_running.push_back(line->front());
            line->pop_front();
            pay(m_running.front().flow);
            line = &m_running;
        }
        if (--line->front().left > 0)
            return {};
        const PlainJob job = line->front();
        line->pop_front();
        return job;
    }

    const std::vector<PlainFlow>& m_flows;
    std::size_t m_stage;
    bool m_preemptive;
    OverLimit m_overLimit;
    std::vector<double> m_tokens;
    std::vector<std::deque<PlainJob>> m_unpaid;    // by flow
    std::map<double, std::deque<PlainJob>> m_paid; // by SLO
    std::deque<PlainJob> m_running;                // the job that cannot be pre-empted
};

} // namespace

std::vector<std::vector<double>> plainReplay(const std::vector<PlainFlow>& flows, std::size_t stages, bool preemptive,
                                             OverLimit overLimit)
{
    std::vector<PlainJob> jobs;
    for (std::size_t flow = 0; flow < flows.size(); ++flow)
        for (const PlainFlow::Request& request : flows[flow].requests)
            jobs.push_back({flow, &request, request.time});
    std::ranges::stable_sort(jobs, {}, &PlainJob::ready);
    for (std::size_t stage = 0; stage < stages; ++stage)
        jobs = PlainStage(flows, stage, preemptive, overLimit).serve(jobs);

    std::vector<std::vector<double>> latencies(flows.size());
    for (const PlainJob& job : jobs)
        latencies[job.flow].push_back(job.ready - job.request->time);
    std::ranges::for_each(latencies, std::ranges::sort);
    return latencies;
}

double plainPercentile(const std::vector<double>& latencies, double percentile)
{
    for (std::size_t count = 1; count <= latencies.size(); ++count)
        if (100 * static_cast<double>(count) >= percentile * static_cast<double>(latencies.size()))
            return latencies[count - 1];
    return 0;
}

} // namespace headroom::test
