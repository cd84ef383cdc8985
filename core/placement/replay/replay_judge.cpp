#include "core/placement/replay/replay_judge.h"

#include "core/base/parallel.h"
#include "core/base/random.h"

#include <atomic>

namespace headroom::placement {
namespace {

// Long enough to break lucky alignments, and short enough to keep the time of day.
constexpr double longestRotationS = 600;

Bin sorted(Bin bin)
{
    std::ranges::sort(bin.tenants);
    return bin;
}

} // namespace

int rotationsFor(const Problem& problem)
{
    constexpr double requestsToRotate = 64e6;
    return static_cast<int>(std::clamp<double>(requestsToRotate / (1 + requestCount(problem)), 1, mostRotations));
}

ReplayJudge::ReplayJudge(const Problem& problem, const Progress& progress, const Problem& standing)
    : m_problem(problem),
      m_progress(progress.silent()),
      m_recordings(problem, recordedWindow(standing), m_progress),
      m_rotations(rotationsFor(standing))
{
    for (std::size_t serverClass = 0; serverClass < problem.classes.size(); ++serverClass)
        judgeAlone(serverClass, serverClass == 0 ? progress : m_progress);
}

void ReplayJudge::judgeAlone(std::size_t serverClass, const Progress& progress)
{
    std::map<std::tuple<const Recording*, double, double>, std::size_t> firstOfKind;
    std::vector<std::size_t> firsts;
    for (std::size_t tenant = 0; tenant < m_problem.tenants.size(); ++tenant) {
        const Flow flow = m_recordings.flow(serverClass, tenant);
        const std::tuple kind(flow.recording, flow.workFactor, m_problem.tenants[tenant].spec.percentile);
        firsts.push_back(firstOfKind.try_emplace(kind, tenant).first->second);
    }
    std::vector<double>& aloneS = m_aloneS.emplace_back(firsts.size());
    parallelFor(
        firsts.size(),
        [&](std::size_t tenant) {
            if (firsts[tenant] == tenant && m_recordings.flow(serverClass, tenant).recording)
                aloneS[tenant] = replayOnce({0, serverClass, {tenant}}, 0).front().percentileS();
        },
        progress);

    // Requests that all come at one moment have no rate.
    const double windowS = m_recordings.windowS();
    const double perSecond = windowS > toSeconds(1) ? 1 / windowS : 0;
    std::vector<Solo>& solos = m_solos.emplace_back(firsts.size());
    for (std::size_t tenant = 0; tenant < firsts.size(); ++tenant) {
        const Flow flow = m_recordings.flow(serverClass, tenant);
        if (!flow.recording)
            continue;
        aloneS[tenant] = aloneS[firsts[tenant]];
        solos[tenant].fits = aloneS[tenant] <= flow.sloS;
        for (const double workS : flow.recording->totalWorkS)
            solos[tenant].meanLoad.push_back(workS * flow.workFactor * perSecond);
        solos[tenant].size = std::ranges::max(solos[tenant].meanLoad);
    }
}

std::vector<Tail> ReplayJudge::replayOnce(const Bin& bin, int rotation,
                                          const std::function<bool(const std::vector<Tail>&)>& goOn) const
{
    std::vector<Flow> flows;
    std::vector<Tail> tails;
    const double windowS = m_recordings.windowS();
    for (const std::size_t tenant : bin.tenants) {
        Flow& flow = flows.emplace_back(m_recordings.flow(bin.serverClass, tenant));
        if (bin.tenants.size() == 1)
            flow.shiftS = 0;
        else if (rotation > 0)
            flow.shiftS += Random(m_problem.seed, tenant * mostRotations + rotation)
                               .uniform(0, std::min(longestRotationS, windowS));
        tails.emplace_back(flow, m_problem.tenants[tenant].spec.percentile);
    }
    const auto count = [&](std::span<const Passage> done) {
        for (const Passage& passage : done)
            tails[passage.flow].add(passage.readyS - passage.arrivedS);
        return !goOn || goOn(tails);
    };
    replay(flows, {.windowS = windowS}, count, m_progress);
    return tails;
}

// A replay stops at its first miss, or once an earlier one has missed: so the miss that is reported is always the same.
ReplayJudge::Verdict ReplayJudge::replayAll(const Bin& bin) const
{
    const int replays = bin.tenants.size() == 1 ? 1 : 1 + m_rotations;
    std::vector<std::vector<Tail>> results(replays);
    std::atomic<int> firstMiss = replays;
    parallelFor(results.size(), [&](std::size_t index) {
        const int rotation = static_cast<int>(index);
        const auto goOn = [&](const std::vector<Tail>& tails) {
            if (std::ranges::any_of(tails, &Tail::missesSlo))
                for (int known = firstMiss; known > rotation && !firstMiss.compare_exchange_weak(known, rotation);) {
                }
            return firstMiss > rotation;
        };
        if (firstMiss > rotation)
            results[index] = replayOnce(bin, rotation, goOn);
    });
    if (firstMiss < replays) {
        const std::vector<Tail>& tails = results[firstMiss];
        return {bin.tenants[std::ranges::find_if(tails, &Tail::missesSlo) - tails.begin()], firstMiss};
    }

    Verdict verdict{.latenciesS = std::vector<double>(bin.tenants.size())};
    for (std::size_t place = 0; place < bin.tenants.size(); ++place) {
        for (std::vector<Tail>& tails : results)
            verdict.latenciesS[place] = std::max(verdict.latenciesS[place], tails[place].percentileS());
        verdict.load = std::max(verdict.load, verdict.latenciesS[place] / m_problem.tenants[bin.tenants[place]].sloS());
    }
    return verdict;
}

ReplayJudge::Verdict ReplayJudge::verdict(Bin bin) const
{
    bin = sorted(std::move(bin));
    const std::pair key(bin.serverClass, bin.tenants);
    std::unique_lock lock(m_mutex);
    if (const auto known = m_verdicts.find(key); known != m_verdicts.end())
        return known->second;
    lock.unlock();
    Verdict found = replayAll(bin);
    lock.lock();
    return m_verdicts[key] = std::move(found);
}

bool ReplayJudge::admits(const Bin& bin, std::size_t tenant)
{
    // If all that are pinned here pass together, each need not be replayed as it comes.
    if (m_problem.tenants[tenant].spec.pin == bin.number) {
        Bin pinned{bin.number, bin.serverClass, {}};
        for (std::size_t other = 0; other < m_problem.tenants.size(); ++other)
            if (m_problem.tenants[other].spec.pin == bin.number && solo(bin.serverClass, other).fits)
                pinned.tenants.push_back(other);
        if (!verdict(pinned).lateTenant)
            return true;
    }
    Bin crowded = bin;
    crowded.tenants.push_back(tenant);
    return !verdict(crowded).lateTenant;
}

Obstacle ReplayJudge::obstacle(const Bin& bin)
{
    const Bin ordered = sorted(bin);
    std::vector<Tail> tails = replayOnce(ordered, verdict(bin).lateRotation);
    Obstacle worst{.kind = Obstacle::Kind::Slo, .excess = -1};
    for (std::size_t place = 0; place < tails.size(); ++place) {
        const std::size_t tenant = ordered.tenants[place];
        const double latencyS = tails[place].percentileS();
        if (const double excess = latencyS / m_problem.tenants[tenant].sloS() - 1; excess >= worst.excess)
            worst = {Obstacle::Kind::Slo, {}, tenant, latencyS, excess};
    }
    return worst;
}

Server ReplayJudge::describe(const Bin& bin) const
{
    const Bin ordered = sorted(bin);
    const Verdict found = verdict(bin);
    Server server{.number = bin.number, .serverClass = bin.serverClass, .load = found.load};
    for (const std::size_t tenant : ordered.tenants)
        server.tenants.push_back({tenant, found.latenciesS.at(server.tenants.size())});
    return server;
}

} // namespace headroom::placement
