#include "core/placement/guaranteed/judges.h"

namespace headroom::placement {
namespace {

// The bound on a server of its own, where each limit can take its highest rate.
double boundAloneS(const Footprint& footprint, bool preemptive)
{
    double bound = 0;
    for (const StageNeed& need : footprint.stages) {
        if (need.corners.front().rate > fullLoad)
            return std::numeric_limits<double>::infinity();
        bound += need.corners.back().burstS + (preemptive ? 0 : need.largestS);
    }
    return bound;
}

Solo soloOf(const Footprint& footprint, bool preemptive)
{
    Solo solo{.fits = !footprint.stages.empty() && boundAloneS(footprint, preemptive) <= footprint.sloS * fullLoad};
    for (const StageNeed& need : footprint.stages) {
        const Limit& corner = need.corners[cheapestCorner(need.corners, 1 / footprint.sloS, 1)];
        solo.size = std::max(solo.size, (corner.rate + corner.burstS / footprint.sloS) / 2);
        solo.meanLoad.push_back(need.meanRate);
    }
    return solo;
}

} // namespace

GuaranteeJudge::GuaranteeJudge(const Problem& problem, CurveCache& curves, const Progress& progress)
    : m_problem(problem)
{
    const auto classes = static_cast<double>(problem.classes.size());
    for (std::size_t serverClass = 0; serverClass < problem.classes.size(); ++serverClass) {
        const Progress part = progress.part(serverClass / classes, (serverClass + 1) / classes);
        m_footprints.push_back(footprintsOf(problem, serverClass, curves, part));
        m_solos.emplace_back();
        for (const Footprint& each : m_footprints.back())
            m_solos.back().push_back(soloOf(each, problem.classes[serverClass].placement.preemptive));
    }
}

double GuaranteeJudge::tightestSloS(std::size_t serverClass, std::size_t tenant)
{
    return boundAloneS(footprint(serverClass, tenant), m_problem.classes[serverClass].placement.preemptive);
}

std::vector<const Footprint*> GuaranteeJudge::footprints(const Bin& bin) const
{
    std::vector<const Footprint*> all;
    all.reserve(bin.tenants.size() + 1);
    for (const std::size_t tenant : bin.tenants)
        all.push_back(&footprint(bin.serverClass, tenant));
    return all;
}

Checker GuaranteeJudge::checkerOf(const Bin& bin, std::span<const Limit> limits) const
{
    Checker checker(m_problem.classes[bin.serverClass].placement);
    for (const Footprint* tenant : footprints(bin)) {
        checker.add(*tenant, limits.first(tenant->stages.size()));
        limits = limits.subspan(tenant->stages.size());
    }
    return checker;
}

Server GuaranteeJudge::checked(const Bin& bin, std::span<const Limit> limits, double load) const
{
    const Checker checker = checkerOf(bin, limits);
    bool holds = checker.holds();
    Server server{.number = bin.number, .serverClass = bin.serverClass, .load = load};
    for (const std::size_t tenant : bin.tenants) {
        const Footprint& own = footprint(bin.serverClass, tenant);
        const auto ownLimits = limits.subspan(server.tenants.size() * own.stages.size(), own.stages.size());
        holds = holds && std::ranges::equal(ownLimits, own.stages, covers);
        server.tenants.push_back({tenant, checker.boundS(own.sloS), {ownLimits.begin(), ownLimits.end()}});
    }
    if (!holds)
        throw Error(tr("The solver's limits for the server of workload \"%1\" failed the latency check, so there is no "
                       "plan. Check slo_ms and the stages for figures that are extremely large or small.")
                        .arg(m_problem.tenants[bin.tenants.front()].spec.name));
    return server;
}

std::unique_ptr<GuaranteeJudge> guaranteeJudge(const Problem& problem, CurveCache& curves, const Progress& progress)
{
    if (problem.settings.limits == LimitRule::Optimal)
        return std::make_unique<OptimalJudge>(problem, curves, progress);
    return std::make_unique<FixedJudge>(problem, curves, progress);
}

} // namespace headroom::placement
