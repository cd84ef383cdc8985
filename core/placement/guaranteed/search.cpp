#include "core/placement/guaranteed/search.h"

#include "core/base/parallel.h"
#include "core/placement/guaranteed/annealer.h"
#include "core/placement/packing/cheaper_fleets.h"
#include "core/placement/packing/packer.h"

#include <atomic>

namespace headroom::placement {
namespace {

const std::size_t groupSize = size_t(knob("G", 12));
const std::int64_t effortPerHost = long(knob("EH", 3000));
const double temperature0 = knob("T", 0.002);
const double temperature1 = knob("T1", 0.0005);

std::int64_t effortAllowed(std::size_t tenants)
{
    return static_cast<std::int64_t>(knob("E", 1) * std::min(1e9, 3e4 * std::pow(static_cast<double>(tenants), 1.5)));
}

// Takes servers away, crowds their tenants onto the others, and anneals until no server is overloaded.
class Squeezer {
public:
    Squeezer(const Fleet& fleet, const GuaranteeJudge& judge, const Packing& start, const Progress& progress)
        : m_fleet(fleet),
          m_judge(judge),
          m_progress(progress),
          m_random(fleet.problem().seed),
          m_allowed(effortAllowed(fleet.problem().tenants.size()))
    {
        withAnnealer([&](Annealer& annealer) {
            for (const Bin& bin : start)
                annealer.measure(m_hosts.emplace_back(Host{bin}));
        });
    }

    double done() const { return static_cast<double>(m_effort) / static_cast<double>(m_allowed); }
    std::int64_t solves() const { return m_solves; }

    Packing packing() const
    {
        Packing bins;
        for (const Host& host : m_hosts)
            bins.push_back(host.bin);
        return renumbered(m_fleet, bins);
    }

    // Spends at most `share` of the steps that are left. Nothing changes if it fails.
    bool squeezeInto(const ClassCounts& counts, double share)
    {
        const std::int64_t end =
            m_effort + static_cast<std::int64_t>(share * static_cast<double>(m_allowed - m_effort));
        std::vector<Host> hosts = m_hosts;
        if (!refit(hosts, counts))
            return false;
        int r = 0;
        std::int64_t cycle = long(knob("C0", 6)) * effortPerHost * std::ssize(hosts);
        std::int64_t cycleStart = m_effort;
        double heat = knob("H0", 0.4);
        while (std::ranges::any_of(hosts, &Host::overloaded)) {
            if (m_effort >= end || hosts.size() < 2)
                return false;
            if (m_effort >= cycleStart + cycle) {
                cycleStart = m_effort;
                cycle = long(cycle * knob("CG", 3));
                if (cycle * 2 > end - m_effort)
                    cycle = end - m_effort;
                heat = std::min(1.0, heat + knob("HS", 0.2));
            }
            annealRound(hosts, heat * (1 - double(m_effort - cycleStart) / cycle));
            if (static bool v = knob("V", 0); v && ++r % int(knob("V", 0)) == 0) {
                double s = 0, o = 0, p = 0;
                for (auto& h : hosts)
                    s += h.load, o += std::max(0.0, h.load - 1), p += h.penalty;
                fprintf(stderr, "  K %zu done %.2f sum %.2f over %.3f n %ld pen %.2f\n", hosts.size(), done(), s, o,
                        std::ranges::count_if(hosts, &Host::overloaded), p / hosts.size());
            }
        }
        std::erase_if(hosts, [](const Host& host) { return host.bin.tenants.empty(); });
        m_hosts = std::move(hosts);
        return true;
    }

private:
    template <class Work>
    void withAnnealer(Work&& work)
    {
        Annealer annealer(m_fleet, m_judge, Random(m_random.next()), m_progress.silent());
        work(annealer);
        m_effort += annealer.effort();
        m_solves += annealer.solves();
    }

    // Closes the lightest servers of classes that have too many, and opens those that are lacking.
    bool refit(std::vector<Host>& hosts, ClassCounts lacking)
    {
        const auto isFixed = [&](const Host& host) {
            return std::ranges::any_of(host.bin.tenants, [&](std::size_t tenant) { return m_fleet.isPinned(tenant); });
        };
        std::ranges::stable_sort(hosts, std::greater(),
                                 [&](const Host& host) { return std::pair(isFixed(host), host.load); });
        std::vector<Host> kept;
        std::vector<std::size_t> displaced;
        for (Host& host : hosts) {
            if (lacking[host.bin.serverClass]-- > 0)
                kept.push_back(std::move(host));
            else if (isFixed(host))
                return false;
            else
                displaced.insert(displaced.end(), host.bin.tenants.begin(), host.bin.tenants.end());
        }
        hosts = std::move(kept);
        bool allInserted = false;
        withAnnealer([&](Annealer& annealer) {
            for (std::size_t serverClass = 0; serverClass < lacking.size(); ++serverClass)
                while (lacking[serverClass]-- > 0)
                    annealer.measure(hosts.emplace_back(Host{{.serverClass = serverClass}}));
            allInserted =
                std::ranges::all_of(displaced, [&](std::size_t tenant) { return annealer.insert(hosts, tenant); });
        });
        return allInserted;
    }

    // Groups of servers anneal side by side, each with its own random numbers, so the number of threads does not
    // matter.
    void annealRound(std::vector<Host>& hosts, double heat)
    {
        m_progress.report(std::min(1.0, done()));
        m_random.shuffle(hosts);
        const std::size_t groups = std::max<std::size_t>(1, hosts.size() / groupSize);
        const std::uint64_t seed = m_random.next();
        const double temperature = temperature1 * std::pow(temperature0 / temperature1, heat);
        const double base = knob("B1", 10) * std::pow(knob("B0", 0.3) / knob("B1", 10), heat);
        for (Host& h : hosts) {
            h.factor = std::clamp(h.factor * (h.overloaded() ? 1 + knob("PU", 0.2) : 1 - knob("PD", 0.05)), 1.0,
                                  knob("PM", 3));
            h.penalty = base * h.factor;
        }
        parallelFor(groups, [&](std::size_t group) {
            const std::size_t from = group * hosts.size() / groups;
            const std::size_t count = (group + 1) * hosts.size() / groups - from;
            Annealer annealer(m_fleet, m_judge, Random(seed, group), m_progress.silent());
            annealer.anneal(std::span(hosts).subspan(from, count), temperature, effortPerHost * std::int64_t(count));
            m_effort += annealer.effort();
            m_solves += annealer.solves();
        });
    }

    const Fleet& m_fleet;
    const GuaranteeJudge& m_judge;
    const Progress& m_progress;
    Random m_random;
    std::int64_t m_allowed;
    std::vector<Host> m_hosts; // none is overloaded
    std::atomic<std::int64_t> m_effort = 0;
    std::atomic<std::int64_t> m_solves = 0;
};

} // namespace

SearchResult improve(const Fleet& fleet, const GuaranteeJudge& judge, Packing start, int lowerBound,
                     const Progress& progress, const std::function<void(const Packing&, double done)>& found)
{
    Squeezer squeezer(fleet, judge, start, progress);
    Packing best = std::move(start);
    int stride = std::max(1, static_cast<int>(best.size()) / 200);
    while (stride > 0 && squeezer.done() < 1) {
        std::vector<ClassCounts> fleets = cheaperFleets(fleet, fleet.counts(best), stride);
        std::erase_if(fleets,
                      [&](const ClassCounts& each) { return std::cmp_less(fleet.cost(each).servers, lowerBound); });
        const double share = fleets.size() == 1 && stride == 1 ? 1 : 0.3;
        if (std::ranges::any_of(fleets, [&](const ClassCounts& each) { return squeezer.squeezeInto(each, share); })) {
            best = squeezer.packing();
            found(best, squeezer.done());
        } else {
            stride /= 2;
        }
    }
    return {best, squeezer.solves()};
}

} // namespace headroom::placement
