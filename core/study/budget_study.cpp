#include "core/budget/approved/arrivals.h"
#include "core/budget/approved/demand_check.h"
#include "core/budget/report/report.h"
#include "core/budget/tiers/demand_tier.h"
#include "core/budget/tiers/vm_tier.h"
#include "core/budget/tiers/workload_tier.h"
#include "core/curve/curve_cache.h"
#include "core/scenario/record.h"
#include "core/study/autoscale_study.h"
#include "core/study/consolidation_study.h"
#include "core/study/placement_study.h"
#include "core/trace/content_hash.h"

#include <QJsonDocument>

namespace headroom {
namespace {

MissingInput budgetMissingInput(const Scenario& scenario)
{
    if (scenario.vms.empty() && scenario.workloads.empty() && scenario.demand.empty())
        return {tr("Add VMs, workloads or demand series to budget for."), MissingInput::In::Traces};
    if (MissingInput missing = findStudy("place")->missingInput(scenario);
        !scenario.workloads.empty() && !missing.isEmpty())
        return missing;
    if (!scenario.demand.empty())
        return autoscaleMissingInput(scenario);
    if (!scenario.budget.growthPerYear && scenario.budget.growth.empty())
        return {Message(tr("Set %1, such as 0.3 for 30% a year: there is no demand series to forecast growth from."),
                        setting("budget.growth_per_year"))};
    return {};
}

// `arrival` is the change that brings the demand in, if one does.
std::shared_ptr<const budget::DemandHistory> loadHistory(const std::vector<Demand>& entries, const WorkChange* arrival,
                                                         const StudyRun& run, Messages& notices)
{
    LoadedDemand loaded = loadDemand(entries, run.traces, run.progress.part(0, 0.6));
    notices << loaded.notices;
    // Clocks or units that do not go together are refused.
    timeOrigin(loaded.traces);
    autoscale::commonUnit(loaded.recordings);
    std::vector<budget::DemandTrace> traces;
    for (auto&& [entry, trace, counted] : std::views::zip(entries, loaded.traces, loaded.counted))
        traces.push_back({entry.source.trace, std::move(counted), entry.scale, trace->info.clock != Clock::Relative});
    return std::make_shared<budget::DemandHistory>(std::move(traces), run.scenario.budget, arrival,
                                                   run.progress.part(0.6, 1));
}

std::optional<budget::Applications> loadApplications(const StudyRun& run, Messages& notices)
{
    budget::Applications applications;
    if (!run.scenario.demand.empty())
        applications.recorded = loadHistory(run.scenario.demand, nullptr, run, notices);
    StudyRun quiet = run;
    quiet.progress = run.progress.silent();
    for (const WorkChange& change : run.scenario.budget.changes)
        if (change.source.isSet())
            applications.arriving.push_back(loadHistory({{change.source}}, &change, quiet, notices));
    if (!applications.recorded && applications.arriving.empty())
        return {};
    if (const MissingInput missing = missingCapacity(run.scenario); !missing.isEmpty())
        throw Error(missing.text);
    applications.pools = poolsOf(run.scenario);
    return applications;
}

// Of the latest that has dates.
std::optional<QDate> endOfRequests(const placement::Problem& problem)
{
    std::optional<QDate> end;
    for (const placement::Tenant& tenant : problem.tenants)
        if (tenant.trace->info.clock != Clock::Relative)
            end = std::max(end, std::optional(budget::dateNear(tenant.trace->info.last)));
    return end;
}

budget::Workloads loadWorkloads(const StudyRun& run, Messages& notices)
{
    const BudgetSettings& settings = run.scenario.budget;
    budget::Workloads workloads{placementProblem(run)};
    workloads.firstCandidate = workloads.problem.tenants.size();
    if (const std::optional<QDate> end = endOfRequests(workloads.problem))
        workloads.since = budget::measuredOn(end, settings).value_or(*settings.start);
    if (std::ranges::any_of(settings.changes, [](const WorkChange& change) { return !change.like.isEmpty(); }))
        addCandidates(run, workloads.problem);
    notices << workloads.problem.notices;
    if (placement::pinnedCount(workloads.problem) > 0)
        notices << tr("The budget ignores pins to servers: workloads move as they grow.");
    return workloads;
}

// What there is to budget for.
struct BudgetedWork {
    std::optional<consolidation::Problem> vms;
    std::optional<budget::Workloads> workloads;
    std::optional<budget::Applications> applications;
    Messages notices;
};

StudyRun stepOf(const StudyRun& run, double from, double to, const QString& name)
{
    return {run.scenario, run.traces, run.curves, run.progress.part(from, to, name)};
}

BudgetedWork loadWork(const StudyRun& run)
{
    BudgetedWork work;
    if (!run.scenario.workloads.empty())
        work.workloads = loadWorkloads(stepOf(run, 0, 0.1, tr("Reading the workloads")), work.notices);
    work.applications = loadApplications(stepOf(run, 0.1, 0.3, tr("Reading the demand")), work.notices);
    if (!run.scenario.vms.empty())
        work.vms = consolidationProblem(stepOf(run, 0.3, 0.3, tr("Reading the VMs")));
    return work;
}

std::vector<budget::RecordedWork> recordedWork(const BudgetedWork& work, const BudgetSettings& settings,
                                               const Progress& progress)
{
    std::vector<budget::RecordedWork> all;
    if (work.vms)
        std::ranges::move(budget::recordedWorkOf(*work.vms, settings), std::back_inserter(all));
    if (work.workloads)
        std::ranges::move(budget::recordedWorkOf(*work.workloads, settings, progress), std::back_inserter(all));
    if (work.applications)
        std::ranges::move(budget::recordedWorkOf(*work.applications, settings), std::back_inserter(all));
    return all;
}

// All but its tiers.
budget::Problem budgetProblem(BudgetedWork& work, const StudyRun& run)
{
    const BudgetSettings& settings = run.scenario.budget;
    budget::Problem problem{.scenario = run.scenario,
                            .classes = run.scenario.serverClasses,
                            .history = work.applications ? work.applications->recorded : nullptr};
    const std::optional<QDate> demandEnd = problem.history ? problem.history->endsOn() : std::nullopt;
    const std::optional<QDate> requestsEnd = work.workloads ? endOfRequests(work.workloads->problem) : std::nullopt;
    const std::optional<QDate> dataEnd = problem.history ? demandEnd : requestsEnd;
    problem.projection = budget::projectionOf(settings, problem.history.get(), dataEnd);
    for (const std::optional<QDate> end : {requestsEnd, demandEnd})
        if (end && !budget::measuredOn(end, settings))
            problem.staleSince = end;
    if (run.depth == Depth::Full || settings.approved || !settings.growth.empty())
        problem.recorded = recordedWork(work, settings, run.progress.silent());
    // Data without a recent date keeps the day that it had at the approval. Once it changes, it is today's.
    if (settings.approved && !budget::measuredOn(dataEnd, settings)) {
        problem.projection.measured = settings.approved->measuredOn;
        if (budget::hasChangedSince(*settings.approved, problem.recorded))
            problem.projection.measured = std::max(problem.projection.measured, QDate::currentDate());
        if (work.workloads && !budget::measuredOn(requestsEnd, settings))
            work.workloads->since.reset();
    }
    return problem;
}

// Most edits of a budget leave the VMs' packings as they were.
std::shared_ptr<budget::KnownPackings> knownPackings(const StudyRun& run)
{
    const Scenario& all = run.scenario;
    Scenario inputs{.seed = all.seed,
                    .serverClasses = all.serverClasses,
                    .vms = all.vms,
                    .consolidation = all.consolidation,
                    .costs = all.costs};
    std::ranges::copy_if(all.budget.changes, std::back_inserter(inputs.budget.changes),
                         [](const WorkChange& change) { return change.vms.has_value(); });
    ContentHash hash(run.progress);
    hash.addAll(QJsonDocument(toJson(inputs)).toJson(QJsonDocument::Compact));
    for (const consolidation::Source& source : loadVmSources(all.vms, run.traces, run.progress))
        for (const TracePtr& trace : {source.inventory, source.usage, source.memoryUsage})
            hash.addAll(trace ? trace->info.hash : QByteArray());
    return run.curves.searches().valueOf(hash.result(), [] { return budget::newKnownPackings(); }, run.progress);
}

Report planAndReport(budget::Problem& problem, BudgetedWork work, const StudyRun& run)
{
    const BudgetSettings& settings = run.scenario.budget;
    QStringList unsized;
    // This comes first, as it adds today's hosts to the classes.
    if (work.vms) {
        for (const consolidation::ClusterRecord& record : work.vms->clusters)
            for (const auto& [vm, reason] : record.unsized)
                unsized << vm;
        work.notices << work.vms->risks << work.vms->notices;
        problem.tiers.push_back(budget::vmTier(std::move(*work.vms), settings, problem.classes, problem.projection,
                                               knownPackings(stepOf(run, 0.3, 0.3, {}))));
    }
    if (work.workloads)
        problem.tiers.push_back(budget::workloadTier(std::move(*work.workloads), settings, problem.classes,
                                                     problem.projection, run.curves,
                                                     run.progress.part(0.3, 0.35, tr("Computing curves"))));
    if (work.applications)
        problem.tiers.push_back(
            budget::demandTier(*work.applications, run.scenario, problem.classes, problem.projection));

    const budget::Budget budget = budget::planBudget(problem, run.progress.part(0.35, 0.9));
    Report report = budget::reportOf(problem, budget, run.depth, run.progress.part(0.9, 1));
    if (!unsized.isEmpty()) {
        report.headline += ' ' + counted(unsized.size(), tr("%1 VM without a size is left out."),
                                         tr("%1 VMs without a size are left out."));
        report.risks.prepend(
            tr("The budget leaves out these VMs, as a size of theirs is blank: %1.").arg(listed(unsized)));
        report.complete = false;
    }
    report.notices << work.notices;
    report.notices.removeDuplicates();
    return report;
}

Report runBudget(const StudyRun& given)
{
    Scenario scenario = given.scenario;
    BudgetSettings& settings = scenario.budget;
    settings.start = settings.start.value_or(settings.approved ? settings.approved->start : QDate::currentDate());
    const StudyRun run{scenario, given.traces, given.curves, given.progress, given.depth};

    // The histories depend on the changes, so they are worked out again once an arrival turns out to be in the data.
    for (QStringList arrived;;) {
        BudgetedWork work = loadWork(run);
        budget::Problem problem = budgetProblem(work, run);
        const budget::SettledArrivals settled = budget::settleArrivals(problem, run.progress.silent());
        if (settled.names.isEmpty()) {
            Report report = planAndReport(problem, std::move(work), run);
            if (!arrived.isEmpty())
                report.risks << tr("The data now includes the work of these changes, so they are not added again: %1.")
                                    .arg(listed(arrived));
            return report;
        }
        arrived << settled.names;
        settings = settled.settings;
    }
}

} // namespace

std::vector<Study> budgetStudies()
{
    return {{.key = "budget",
             .title = tr("Budget"),
             .question = tr("What do I buy, by when, and for how much?"),
             .page = "budget",
             .reads = {"seed", "server_classes", "vms", "consolidation", "workloads", "placement", "demand",
                       "autoscale", "budget", "costs"},
             .settings = {"budget", "costs"},
             .concludes = true,
             .splitsDemand = true,
             .borrows = {"vms", "consolidation", "workloads", "placement", "demand", "autoscale"},
             .todayByDefault = {"budget.start"},
             .missingInput = budgetMissingInput,
             .run = runBudget}};
}

} // namespace headroom
