#include "core/placement/replay/replayed_plan.h"

#include "core/base/parallel.h"
#include "core/placement/packing/cheaper_fleets.h"
#include "core/placement/packing/packer.h"
#include "core/placement/packing/reasons.h"
#include "core/placement/replay/pressure.h"
#include "core/placement/replay/replay_judge.h"

namespace headroom::placement {
namespace {

constexpr std::size_t sampledServers = 6;
constexpr int mendingRounds = 3;
constexpr int mostFleetsTried = 6;

// Spreads tenants evenly over ever more servers until the replays pass, so that no server is nearer the edge than it
// must be. Replays that fail end early, so the packings that are too tight cost little.
class Spreader {
public:
    Spreader(const Fleet& fleet, ReplayJudge& judge, const Progress& progress)
        : m_fleet(fleet), m_judge(judge), m_progress(progress), m_pressure(fleet, judge.recordings(), progress)
    {
        Packer packer(fleet, judge);
        for (std::size_t tenant = 0; tenant < fleet.problem().tenants.size(); ++tenant) {
            if (fleet.isPinned(tenant) || packer.misfit(tenant))
                packer.add(tenant);
            else
                m_free.push_back(tenant);
        }
        m_pinned = packer.packing();
        m_unplaced = packer.unplaced();
    }

    const std::vector<Unplaced>& unplaced() const { return m_unplaced; }

    Packing fewestThatPass()
    {
        ClassCounts tried;
        int nearMisses = 0;
        for (double most = std::numeric_limits<double>::infinity();;) {
            const Packing tight = m_pressure.packed(m_pinned, m_free, most);
            most = 0;
            for (const Bin& bin : tight)
                if (bin.tenants.size() > 1 && !m_fleet.isPinned(bin.tenants.back()))
                    most = std::max(most, 0.96 * m_pressure.of(bin));
            const ClassCounts counts = m_fleet.counts(tight);
            if (most > 0 && counts == std::exchange(tried, counts))
                continue;
            Packing packing = spreadOver(counts);
            if (most > 0 && !looksClose(packing))
                continue;
            // In a large fleet one more server is a small step, and replaying all of them again is a large one.
            const bool mayOpen = most == 0 || ++nearMisses > 2 || packing.size() > 2 * sampledServers;
            if (mend(packing, mayOpen))
                return packing;
        }
    }

    Packing cheapestMix(Packing best)
    {
        int triesLeft = m_fleet.problem().classes.size() > 1 ? mostFleetsTried : 0;
        const auto adopt = [&](const ClassCounts& counts) {
            if (triesLeft-- <= 0)
                return false;
            Packing packing = spreadOver(counts);
            if (m_fleet.cost(m_fleet.counts(packing)) >= m_fleet.cost(m_fleet.counts(best)) || !looksClose(packing) ||
                !mend(packing, false))
                return false;
            best = std::move(packing);
            return true;
        };
        while (std::ranges::any_of(cheaperFleets(m_fleet, m_fleet.counts(best)), adopt)) {
        }
        return best;
    }

private:
    Packing spreadOver(ClassCounts counts) const
    {
        Packing bins = m_pinned;
        for (const Bin& bin : bins)
            --counts[bin.serverClass];
        for (std::size_t serverClass = 0; serverClass < counts.size(); ++serverClass)
            bins.insert(bins.end(), std::max(0, counts[serverClass]), {.serverClass = serverClass});
        return renumbered(m_fleet, m_pressure.spread(std::move(bins), m_free));
    }

    // Whether at most half of a sample of the servers fail.
    bool looksClose(const Packing& packing) const
    {
        const std::size_t samples = std::min(sampledServers, packing.size());
        std::size_t failed = 0;
        for (std::size_t sample = 0; sample < samples && 2 * failed <= samples; ++sample)
            failed += m_judge.verdict(packing[sample * packing.size() / samples]).lateTenant ? 1 : 0;
        if (getenv("S"))
            fprintf(stderr, "K %zu failed %zu  cpu %.2f\n", packing.size(), failed, clock() / 1e6);
        return 2 * failed <= samples;
    }

    // Moves tenants off the servers that fail, to the calmest that pass; then, if it may, to new servers.
    bool mend(Packing& packing, bool mayOpen)
    {
        const std::size_t spreadCount = packing.size();
        for (int round = 0;; ++round) {
            std::vector<ReplayJudge::Verdict> verdicts(packing.size());
            parallelFor(
                packing.size(), [&](std::size_t index) { verdicts[index] = m_judge.verdict(packing[index]); },
                round == 0 ? m_progress : m_progress.silent());
            std::vector<std::size_t> failing;
            std::vector<std::size_t> passing;
            for (std::size_t index = 0; index < packing.size(); ++index)
                (verdicts[index].lateTenant ? failing : passing).push_back(index);
            if (getenv("S")) {
                fprintf(stderr, " round %d failing %zu cpu %.2f:", round, failing.size(), clock() / 1e6);
                for (auto& v : verdicts)
                    fprintf(stderr, " %.2f", v.load);
                fputs("\n", stderr);
            }
            if (failing.empty())
                return true;
            if (round >= mendingRounds && !mayOpen)
                return false;
            if (round >= mendingRounds) {
                relieve(packing, failing, spreadCount);
                continue;
            }
            std::ranges::stable_sort(passing, {}, [&](std::size_t index) { return verdicts[index].load; });
            parallelFor(std::min(failing.size(), passing.size()), [&](std::size_t pair) {
                handOver(packing[failing[pair]], *verdicts[failing[pair]].lateTenant, packing[passing[pair]], round);
            });
        }
    }

    // The tenant that was late is tried first. Later rounds try those that are served before it, from the largest.
    void handOver(Bin& from, std::size_t late, Bin& to, std::size_t round) const
    {
        const std::vector<Tenant>& tenants = m_fleet.problem().tenants;
        std::vector<std::size_t> movers;
        std::ranges::copy_if(from.tenants, std::back_inserter(movers), [&](std::size_t tenant) {
            return !m_fleet.isPinned(tenant) && tenants[tenant].sloS() <= tenants[late].sloS() &&
                   m_fleet.allows(to.serverClass, to.tenants, tenant);
        });
        std::ranges::stable_sort(movers, std::greater(),
                                 [&](std::size_t tenant) { return std::pair(tenant == late, m_pressure.of(tenant)); });
        if (movers.empty())
            return;
        const std::size_t mover = movers[round % movers.size()];
        if (m_judge.admits(to, mover)) {
            to.tenants.push_back(mover);
            std::erase(from.tenants, mover);
        }
    }

    // Takes the heaviest tenant off each server that fails, and puts it on a server that was opened for this if the
    // replay allows. No server that passes comes to fail, so in the end all pass.
    void relieve(Packing& packing, const std::vector<std::size_t>& failing, std::size_t firstOpened)
    {
        for (const std::size_t index : failing) {
            Bin& bin = packing[index];
            const std::size_t mover = std::ranges::max(bin.tenants, {}, [&](std::size_t tenant) {
                return std::pair(!m_fleet.isPinned(tenant), m_pressure.of(tenant));
            });
            if (m_fleet.isPinned(mover))
                m_unplaced.push_back({mover, explain(m_fleet.problem(), bin.serverClass, m_judge.obstacle(bin))});
            std::erase(bin.tenants, mover);
            if (m_fleet.isPinned(mover))
                continue;
            Bin& last = packing.back();
            if (packing.size() > firstOpened && m_fleet.allows(last.serverClass, last.tenants, mover) &&
                m_judge.admits(last, mover))
                last.tenants.push_back(mover);
            else
                packing.push_back({0, m_fleet.classToOpen(packing, std::span(&mover, 1)), {mover}});
        }
    }

    const Fleet& m_fleet;
    ReplayJudge& m_judge;
    Progress m_progress;
    Pressure m_pressure;
    Packing m_pinned;
    std::vector<std::size_t> m_free; // the tenants to spread
    std::vector<Unplaced> m_unplaced;
};

} // namespace

Plan replayedPlan(const Problem& problem, const Progress& progress)
{
    ReplayJudge judge(problem, progress.part(0, 0.1, tr("Replaying each workload alone")), problem);
    const Fleet fleet(problem, judge);
    Spreader spreader(fleet, judge, progress.part(0.1, 1, tr("Replaying servers")));
    const Packing packing = renumbered(fleet, spreader.cheapestMix(spreader.fewestThatPass()));
    Plan plan = planOf(fleet, judge, packing, spreader.unplaced(), progress.silent());
    if (const int rotations = rotationsFor(problem); rotations < mostRotations)
        plan.notices << tr("With this many requests, each server of the replayed plan is tried under %1, not %2. Set "
                           "placement.window_s to the busiest part of the traces for more.")
                            .arg(counted(rotations, tr("%1 rotation"), tr("%1 rotations")),
                                 QString::number(mostRotations));
    return plan;
}

} // namespace headroom::placement
