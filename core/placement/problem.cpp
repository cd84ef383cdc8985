#include "core/placement/problem.h"

#include <map>

namespace headroom::placement {
namespace {

// Rounds what would overflow to the end of time.
Nanos timeAfter(Nanos origin, double seconds)
{
    const Nanos delay = toNanos(seconds);
    return delay > 0 && origin > TimeRange().to - delay ? TimeRange().to : origin + delay;
}

} // namespace

double workFactor(const Problem& problem, const Tenant& tenant)
{
    return tenant.spec.growth * (1 + problem.settings.margin);
}

TimeRange windowOf(const Problem& problem, const Tenant& tenant)
{
    const std::vector<double>& window = problem.settings.windowS;
    if (window.empty())
        return {};
    return {timeAfter(tenant.origin, window[0]), timeAfter(tenant.origin, window[1])};
}

TimeRange recordedWindow(const Problem& problem, const Tenant& tenant)
{
    const RequestStream* stream = tenant.stream();
    if (!stream || stream->totals.count == 0)
        return {0, 0};
    const TimeRange window = windowOf(problem, tenant);
    const Nanos tick = stream->wholeSeconds ? nanosPerSecond : 1;
    const TimeRange own{std::max(window.from, stream->totals.first) - tenant.origin,
                        std::min(window.to, stream->totals.last + tick) - tenant.origin};
    return own.from < own.to ? own : TimeRange{0, 0};
}

TimeRange recordedWindow(const Problem& problem)
{
    std::optional<TimeRange> all;
    for (const Tenant& tenant : problem.tenants)
        if (const TimeRange own = recordedWindow(problem, tenant); own.from < own.to)
            all = all ? TimeRange{std::min(all->from, own.from), std::max(all->to, own.to)} : own;
    return all.value_or(TimeRange{0, 0});
}

double requestCount(const Problem& problem, const Tenant& tenant)
{
    if (!tenant.stream())
        return 0;
    const TimeRange window = windowOf(problem, tenant);
    double count = 0;
    for (const RequestBlock& block : tenant.stream()->blocks) {
        const TimeRange whole{block.totals.first, block.totals.last + 1};
        const TimeRange part{std::max(window.from, whole.from), std::min(window.to, whole.to)};
        if (part.from < part.to)
            count += block.totals.count * toSeconds(part.to - part.from) / toSeconds(whole.to - whole.from);
    }
    return count;
}

double requestCount(const Problem& problem)
{
    double count = 0;
    for (const Tenant& tenant : problem.tenants)
        count += requestCount(problem, tenant);
    return count;
}

std::ptrdiff_t pinnedCount(const Problem& problem)
{
    return std::ranges::count_if(problem.tenants, [](const Tenant& tenant) { return tenant.spec.pin.has_value(); });
}

bool mayUse(const Tenant& tenant, const ServerClass& serverClass)
{
    const Workload& spec = tenant.spec;
    return (spec.onlyClass.isEmpty() || spec.onlyClass == serverClass.name) &&
           (!spec.pin || spec.pinClass.isEmpty() || spec.pinClass == serverClass.name);
}

std::vector<StageCost> stageCosts(const Problem& problem, std::size_t serverClass)
{
    const std::vector<Stage>& stages = problem.classes[serverClass].placement.stages;
    return {stages.begin(), stages.end()};
}

SourceKey sourceKeyOf(const Tenant& tenant)
{
    return {tenant.trace.get(), tenant.member, tenant.origin};
}

Sources sourcesOf(const Problem& problem, std::size_t serverClass)
{
    Sources sources;
    std::map<SourceKey, std::size_t> known;
    for (const Tenant& tenant : problem.tenants) {
        const std::size_t index = sources.ofTenant.size();
        sources.ofTenant.emplace_back();
        if (!mayUse(tenant, problem.classes[serverClass]))
            continue;
        const auto [entry, isNew] = known.try_emplace(sourceKeyOf(tenant), known.size());
        if (isNew)
            sources.firstTenants.push_back(index);
        sources.ofTenant.back() = entry->second;
    }
    return sources;
}

} // namespace headroom::placement
