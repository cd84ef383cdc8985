#include "core/study/trace_measures.h"

namespace headroom {
namespace {

// A column of telemetry, with the times and nodes of its samples.
struct CounterColumn {
    QString name;
    const std::vector<Nanos>* time = nullptr;
    const std::vector<std::uint32_t>* node = nullptr;
    const std::vector<float>* value = nullptr;
};

std::vector<CounterColumn> countersOf(const Telemetry& telemetry)
{
    std::vector<CounterColumn> columns;
    const auto list = [&]<class Counter>(const Samples<Counter>& samples, const QString& pattern) {
        for (std::size_t at = 0; at < samples.counters.size(); ++at) {
            if (!samples.counters[at].empty())
                columns.push_back({pattern.arg(counterName(static_cast<Counter>(at))), &samples.time, &samples.node,
                                   &samples.counters[at]});
        }
    };
    list(telemetry.nodes, "%1");
    list(telemetry.tasks, tr("%1, highest task"));
    return columns;
}

Series counterSeries(const CounterColumn& column, std::size_t node)
{
    Series series;
    for (std::size_t sample = 0; sample < column.time->size(); ++sample) {
        if ((*column.node)[sample] != node || !std::isfinite((*column.value)[sample]))
            continue;
        const double value = (*column.value)[sample];
        if (series.time.empty() || series.time.back() < (*column.time)[sample]) {
            series.time.push_back((*column.time)[sample]);
            series.value.push_back(value);
        }
        series.value.back() = std::max(series.value.back(), value);
    }
    return series;
}

enum class JobMeasure { Size, Count };

// What would be running if every job started when it was submitted.
Series jobSeries(const JobLog& log, JobMeasure measure)
{
    std::vector<std::pair<Nanos, double>> changes;
    for (const Job& job : log.jobs) {
        const double size = job.size + std::reduce(job.vmCounts.begin(), job.vmCounts.end());
        const double amount = measure == JobMeasure::Size ? size : 1;
        changes.insert(changes.end(), {{job.submit, amount}, {job.submit + job.length, -amount}});
    }
    std::ranges::sort(changes);
    Series series{.name = tr("If each started when submitted")};
    double running = 0;
    for (std::size_t at = 0; at < changes.size() && changes[at].first <= log.jobs.back().submit; ++at) {
        running += changes[at].second;
        if (at + 1 == changes.size() || changes[at + 1].first > changes[at].first) {
            series.time.push_back(changes[at].first);
            series.value.push_back(std::max(running, 0.0));
        }
    }
    return series;
}

} // namespace

QStringList measuresOf(const Trace& trace)
{
    if (trace.info.kind == TraceKind::Jobs)
        return {trace.jobs.isBidTable ? tr("Units wanted") : tr("Processors wanted"), tr("Jobs at once")};
    QStringList names;
    for (const CounterColumn& column : countersOf(trace.telemetry))
        names << column.name;
    return names;
}

Series measuredSeries(const TraceMember& member, const QString& measure)
{
    const Trace& trace = *member.trace;
    const qsizetype chosen = measuresOf(trace).indexOf(measure);
    if (trace.info.kind == TraceKind::Jobs)
        return jobSeries(trace.jobs, static_cast<JobMeasure>(chosen));
    Series series = chosen < 0 ? Series() : counterSeries(countersOf(trace.telemetry)[chosen], member.index);
    series.name = member.name();
    return series;
}

} // namespace headroom
