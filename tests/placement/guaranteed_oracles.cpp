#include "tests/placement/guaranteed_oracles.h"

#include "core/base/linear_program.h"
#include "core/curve/curve_cache.h"

#include <deque>

namespace headroom::test {
namespace {

using placement::Footprint;
using placement::Limit;
using Terms = std::vector<LinearProgram::Term>;
constexpr double unending = std::numeric_limits<double>::infinity();

struct Job {
    double arrivedS = 0;
    double readyS = 0;
    std::vector<double> workS; // for each stage
    double leftS = 0;
};

struct JobQueue {
    double sloS = 0;
    std::deque<Job> jobs;
};

std::deque<Job> jobsFromWorstBurst(const placement::Problem& problem, const placement::Tenant& tenant,
                                   std::size_t serverClass, double rate)
{
    const Requests requests = unpack(*tenant.stream());
    std::deque<Job> jobs;
    double backlogS = 0;
    double mostBacklogS = 0;
    double burstStartS = 0;
    double worstStartS = 0;
    for (std::size_t index = 0; index < requests.count(); ++index) {
        Job job{.arrivedS = toSeconds(requests.time[index])};
        for (const Stage& stage : problem.classes[serverClass].placement.stages)
            job.workS.push_back(StageCost(stage).work(requests.size[index], requests.op[index]) * tenant.spec.growth *
                                (1 + problem.settings.margin));
        backlogS = jobs.empty() ? 0 : std::max(0.0, backlogS - rate * (job.arrivedS - jobs.back().arrivedS));
        burstStartS = backlogS == 0 ? job.arrivedS : burstStartS;
        backlogS += job.workS.front();
        worstStartS = backlogS > mostBacklogS ? burstStartS : worstStartS;
        mostBacklogS = std::max(mostBacklogS, backlogS);
        jobs.push_back(job);
    }
    for (Job& job : jobs)
        job.readyS = job.arrivedS -= worstStartS;
    return jobs;
}

void waitForTokens(std::deque<Job>& jobs, std::size_t stage, const Limit& limit)
{
    double tokensS = limit.burstS;
    double nowS = jobs.front().readyS;
    for (Job& job : jobs) {
        job.readyS = std::max(job.readyS, nowS);
        tokensS = std::min(limit.burstS, tokensS + limit.rate * (job.readyS - nowS));
        job.leftS = job.workS[stage];
        if (job.leftS > limit.burstS * (1 + 1e-9))
            job.readyS = 1e9;
        job.readyS += std::max(0.0, job.leftS - tokensS) / limit.rate;
        tokensS = std::max(0.0, tokensS - job.leftS);
        nowS = job.readyS;
    }
}

// Sets each job's readyS to when it leaves the stage.
void serveByPriority(std::vector<JobQueue>& queues, bool preemptive)
{
    std::vector<std::size_t> served(queues.size());
    for (double nowS = -unending;;) {
        std::optional<std::size_t> chosen;
        double nextReadyS = unending;
        const auto rank = [&](std::size_t each) {
            return std::pair(queues[each].sloS, queues[each].jobs[served[each]].readyS);
        };
        for (std::size_t each = 0; each < queues.size(); ++each) {
            if (served[each] == queues[each].jobs.size())
                continue;
            if (rank(each).second > nowS)
                nextReadyS = std::min(nextReadyS, rank(each).second);
            else if (!chosen || rank(each) < rank(*chosen))
                chosen = each;
        }
        if (!chosen && nextReadyS == unending)
            return;
        Job* job = chosen ? &queues[*chosen].jobs[served[*chosen]] : nullptr;
        if (job && (!preemptive || nowS + job->leftS <= nextReadyS)) {
            job->readyS = nowS += job->leftS;
            ++served[*chosen];
            continue;
        }
        if (job)
            job->leftS -= nextReadyS - nowS;
        nowS = nextReadyS;
    }
}

// The rows that keep a limit on or above its curve, as the terms of its rate and of its burst.
std::pair<Terms, Terms> aboveCurve(LinearProgram& program, const std::vector<Limit>& corners)
{
    Terms rate{{program.addRow(LinearProgram::Relation::AtLeast, corners.front().rate), 1}};
    Terms burst{{program.addRow(LinearProgram::Relation::AtLeast, corners.back().burstS), 1}};
    for (std::size_t corner = 1; corner < corners.size(); ++corner) {
        const Limit& from = corners[corner - 1];
        const double fall = (from.burstS - corners[corner].burstS) / (corners[corner].rate - from.rate);
        const std::size_t row = program.addRow(LinearProgram::Relation::AtLeast, from.burstS + fall * from.rate);
        rate.push_back({row, fall});
        burst.push_back({row, 1});
    }
    return {rate, burst};
}

} // namespace

double loadByHalfPlanes(placement::Footprints tenants, bool preemptive)
{
    const std::size_t stages = tenants.front()->stages.size();
    double blockingS = 0;
    for (std::size_t stage = 0; stage < stages && !preemptive; ++stage) {
        const auto largest = [&](const Footprint* tenant) { return tenant->stages[stage].largestS; };
        blockingS += largest(std::ranges::max(tenants, {}, largest));
    }
    std::vector<double> slos{unending};
    for (const Footprint* tenant : tenants)
        slos.push_back(tenant->sloS);

    LinearProgram program;
    Terms load;
    for (std::size_t row = 0; row < slos.size() * stages; ++row)
        load.push_back({program.addRow(LinearProgram::Relation::AtMost, -blockingS / slos[row / stages]), -1});
    program.addColumn(1, load);
    for (const Footprint* tenant : tenants) {
        for (std::size_t stage = 0; stage < stages; ++stage) {
            auto [rate, burst] = aboveCurve(program, tenant->stages[stage].corners);
            for (std::size_t row = 0; row < load.size(); ++row) {
                const double slo = slos[row / stages];
                burst.push_back({row, tenant->sloS <= slo ? 1 / slo : 0});
                rate.push_back({row, tenant->sloS < slo && row % stages == stage ? 1.0 : 0});
            }
            program.addColumn(0, rate);
            program.addColumn(0, burst);
        }
    }
    const LinearProgram::Solution solution = program.minimize();
    if (solution.status != LinearProgram::Status::Optimal)
        qFatal("The oracle's LP has no optimum.");
    return solution.cost;
}

std::vector<bool> setsThatFit(const placement::Problem& problem, std::size_t serverClass)
{
    CurveCache curves;
    const std::vector<Footprint> all = footprintsOf(problem, serverClass, curves, {});
    std::vector<bool> fits(1U << all.size(), true);
    for (unsigned set = 1; set < fits.size(); ++set) {
        std::vector<const Footprint*> tenants;
        for (std::size_t tenant = 0; tenant < all.size(); ++tenant) {
            if (set >> tenant & 1U) {
                tenants.push_back(&all[tenant]);
                fits[set] = fits[set] && fits[set ^ 1U << tenant];
            }
        }
        fits[set] = fits[set] && loadByHalfPlanes(tenants, problem.classes[serverClass].placement.preemptive) <= 1;
    }
    return fits;
}

double cheapestPartition(const placement::Problem& problem, unsigned tenants)
{
    std::vector<double> cheapest(tenants + 1, unending);
    cheapest[0] = 0;
    for (std::size_t serverClass = 0; serverClass < problem.classes.size(); ++serverClass) {
        const std::vector<bool> fits = setsThatFit(problem, serverClass);
        const double price = problem.classes[serverClass].price.value_or(1);
        for (unsigned set = 1; set <= tenants; ++set)
            for (unsigned part = set; part > 0; part = (part - 1) & set)
                cheapest[set] = std::min(cheapest[set], fits[part] ? price + cheapest[set ^ part] : unending);
    }
    return cheapest[tenants];
}

std::vector<double> worstLatenciesS(const placement::Problem& problem, const placement::Server& server)
{
    std::vector<JobQueue> queues;
    for (const placement::Placed& placed : server.tenants) {
        const placement::Tenant& tenant = problem.tenants[placed.tenant];
        queues.push_back(
            {tenant.sloS(), jobsFromWorstBurst(problem, tenant, server.serverClass, placed.limits[0].rate)});
    }
    const PlacementSpec& spec = problem.classes[server.serverClass].placement;
    for (std::size_t stage = 0; stage < spec.stages.size(); ++stage) {
        for (std::size_t each = 0; each < queues.size(); ++each)
            waitForTokens(queues[each].jobs, stage, server.tenants[each].limits[stage]);
        serveByPriority(queues, spec.preemptive);
    }
    std::vector<double> worst(queues.size());
    for (std::size_t each = 0; each < queues.size(); ++each)
        for (const Job& job : queues[each].jobs)
            worst[each] = std::max(worst[each], job.readyS - job.arrivedS);
    return worst;
}

} // namespace headroom::test
