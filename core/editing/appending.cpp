#include "core/editing/appending.h"

#include "core/base/parallel.h"
#include "core/base/system.h"

#include <QFileInfo>
#include <QSet>

#include <cmath>

namespace headroom {
namespace {

bool hasMostMembers(const TraceInfo& trace, const TraceInfo& start)
{
    const QSet<QString> known(trace.members.begin(), trace.members.end());
    const auto shared = std::ranges::count_if(start.members, [&](const QString& name) { return known.contains(name); });
    return shared > 0 && 2 * shared >= start.members.size();
}

std::size_t firstFrom(const Series& series, Nanos time)
{
    return std::lower_bound(series.time.begin(), series.time.end(), time) - series.time.begin();
}

// Whether most of the times that both have hold other values, as those of another machine would.
bool contradicts(const Series& earlier, const Series& later)
{
    std::size_t shared = 0;
    std::size_t differing = 0;
    for (std::size_t i = firstFrom(earlier, later.time.front()), j = 0;
         i + 1 < earlier.time.size() && j < later.time.size();) {
        const Nanos own = earlier.time[i];
        const Nanos other = later.time[j];
        if (own == other) {
            ++shared;
            differing += std::abs(earlier.value[i] - later.value[j]) > 0.01 * earlier.value[i];
        }
        i += own <= other;
        j += other <= own;
    }
    return 2 * differing > shared;
}

bool contradictsAny(const SeriesSet& earlier, const SeriesSet& later)
{
    return std::ranges::any_of(later.series, [&](const Series& series) {
        const auto namesake = std::ranges::find(earlier.series, series.name, &Series::name);
        return namesake != earlier.series.end() && contradicts(*namesake, series);
    });
}

// Series are joined sample by sample, so they may overlap. Other kinds must follow, and are read again from their
// files.
bool canBeAppended(const StoredTrace& trace, const ImportPreview& file, const Progress& progress)
{
    const TraceInfo& start = file.start;
    if (start.kind != trace.info.kind || start.clock == Clock::Relative || trace.info.clock == Clock::Relative)
        return false;
    const bool follows = start.first >= trace.info.last;
    const bool isUnnamed = start.members.size() <= 1 && trace.info.members.size() <= 1; // or named after the files
    if (!hasMostMembers(trace.info, start) && !(isUnnamed && follows && start.format == trace.info.format))
        return false;
    if (start.kind == TraceKind::Series)
        return follows || !contradictsAny(trace.data.load(progress)->as<SeriesSet>(), file.series);
    const QString path = pathKey(file.file);
    return follows && std::ranges::all_of(trace.sourcePaths, [&](const QString& source) {
               return QFileInfo::exists(source) && !path.startsWith(pathKey(source));
           });
}

// Where both have samples the earlier ones stay, but for the very last, whose interval may not have been over.
void appendSeries(Series& series, const Series& later)
{
    if (series.unit != later.unit || series.statistic != later.statistic)
        throw Error(tr("The new files have \"%1\" in another unit or as another statistic, so they cannot be appended.")
                        .arg(series.name));
    if (contradicts(series, later))
        throw Error(tr("The new files have other values of \"%1\" for the same times, so they do not continue it.")
                        .arg(series.name));
    const std::size_t before = firstFrom(later, series.time.front());
    const std::size_t from = firstFrom(later, series.time.back());
    const std::size_t kept = series.time.size() - (from < later.time.size() && later.time[from] == series.time.back());
    const auto join = [&](auto& own, const auto& other) {
        std::remove_reference_t<decltype(own)> joined;
        joined.append(other, 0, before);
        joined.append(own, 0, kept);
        joined.append(other, from);
        joined.squeeze();
        own = std::move(joined);
    };
    join(series.time, later.time);
    join(series.value, later.value);
    const auto inLater = [&](const OtherStatistic& own) {
        return std::ranges::find(later.others, own.statistic, &OtherStatistic::statistic);
    };
    std::erase_if(series.others, [&](const OtherStatistic& own) { return inLater(own) == later.others.end(); });
    for (OtherStatistic& own : series.others)
        join(own.value, inLater(own)->value);
}

Trace joinedSeries(const Trace& earlier, const Trace& later, const Progress& progress)
{
    Trace trace = earlier;
    std::vector<Series>& all = trace.as<SeriesSet>().series;
    std::vector<Series> added = later.as<SeriesSet>().series;
    if (all.size() == 1 && added.size() == 1) // each may be named after its file
        added.front().name = all.front().name;
    QHash<QString, const Series*> laterByName;
    for (const Series& series : added)
        laterByName.insert(series.name, &series);
    const auto append = [&](std::size_t i) {
        if (const Series* const more = std::as_const(laterByName).value(all[i].name))
            appendSeries(all[i], *more);
    };
    parallelFor(all.size(), append, progress);
    const QSet<QString> known(earlier.info.members.begin(), earlier.info.members.end());
    std::ranges::copy_if(added, std::back_inserter(all),
                         [&](const Series& series) { return !known.contains(series.name); });
    seal(trace, progress.silent());

    TraceInfo& info = trace.info;
    info.rows += later.info.rows;
    info.rejected += later.info.rejected;
    info.missingValues += later.info.missingValues;
    info.rejectedLines.insert(info.rejectedLines.end(), later.info.rejectedLines.begin(),
                              later.info.rejectedLines.end());
    info.rejectedLines.resize(std::min<std::size_t>(info.rejectedLines.size(), 100));
    info.notices << later.info.notices;
    info.notices.removeDuplicates();
    return trace;
}

// Records have no key by which to tell that two files hold the same one.
void requireNoOverlap(const StoredTrace& trace, const TraceInfo& later)
{
    if (later.first < trace.info.last)
        throw Error(
            tr("The new files begin at %1, but \"%2\" goes on until %3, so what lies between would count twice.")
                .arg(timeText(later.first, later.clock), trace.name, timeText(trace.info.last, trace.info.clock)));
}

} // namespace

std::optional<Continuation> continuationOf(const Project& project, const ImportPreview& file, const Progress& progress)
{
    std::optional<Continuation> best;
    for (const StoredTrace& trace : project.traces) {
        if (!file.problem.isEmpty() || !canBeAppended(trace, file, progress))
            continue;
        const bool isSure = hasMostMembers(trace.info, file.start);
        if (!best || std::pair(isSure, trace.info.last) > std::pair(best->isSure, best->trace.info.last))
            best = {trace, isSure};
    }
    return best;
}

StoredTrace withFilesAppended(const StoredTrace& trace, const QStringList& paths, const Progress& progress)
{
    const StoredTrace later = importStoredTrace(paths, trace.recipe, progress.part(0, 0.6));
    if (later.info.kind != trace.info.kind)
        throw Error(tr("\"%1\" holds %2, but the new files hold %3.")
                        .arg(trace.name, kindName(trace.info.kind), kindName(later.info.kind)));
    ClockUse clocks;
    clocks.add(trace.info.clock, trace.name);
    clocks.add(later.info.clock, later.name);
    requireComparableClocks(clocks);

    StoredTrace whole = trace;
    for (const QString& path : later.sourcePaths) {
        const auto holdsIt = [&](const QString& source) { return path == source || path.startsWith(source + '/'); };
        if (std::ranges::none_of(trace.sourcePaths, holdsIt))
            whole.sourcePaths << path;
    }
    if (trace.info.kind == TraceKind::Series) {
        const auto data = std::make_shared<const Trace>(
            joinedSeries(*trace.data.load(progress.part(0.6, 0.8)), *later.data.load(), progress.part(0.8, 1)));
        whole.info = data->info;
        whole.data = TraceHandle(data);
        return whole;
    }
    requireNoOverlap(trace, later.info);
    whole = importStoredTrace(whole.sourcePaths, trace.recipe, progress.part(0.6, 1));
    whole.name = trace.name;
    if (whole.info.first > trace.info.first || whole.info.rows < trace.info.rows + later.info.rows)
        throw Error(
            tr("The earlier files of \"%1\" have changed, so appending would lose some of its data.").arg(trace.name));
    return whole;
}

} // namespace headroom
