#include "core/store/trace_handle.h"

#include "core/base/system.h"
#include "core/store/records.h"

#include <QFileInfo>
#include <QSet>

#include <atomic>
#include <deque>
#include <mutex>

namespace headroom {
namespace {

// Another thread may hold it for a whole load, and Cancel must not wait for that.
std::unique_lock<std::timed_mutex> lockOrCancel(std::timed_mutex& mutex, const Progress& progress)
{
    std::unique_lock lock(mutex, std::defer_lock);
    // The system clock, as the thread sanitizer does not know the call that waits on the steady one.
    while (!lock.try_lock_until(std::chrono::system_clock::now() + std::chrono::milliseconds(20)))
        progress.check();
    return lock;
}

} // namespace

struct TraceHandle::State {
    static inline std::atomic<quint64> made = 0;
    static inline std::mutex inFilesMutex;
    static inline std::vector<std::weak_ptr<State>> inFiles; // all that were made from a file

    const quint64 id = ++made;
    QString path; // canonical
    QString name;
    TraceInfo info;

    std::timed_mutex mutex; // guards what follows
    TracePtr whole;
    std::deque<std::pair<std::vector<Exclusion>, TracePtr>> recentCuts;

    TracePtr load(const Progress& progress)
    {
        const auto lock = lockOrCancel(mutex, progress);
        if (whole)
            return whole;
        try {
            store::Database database(path, store::Database::Mode::Read, progress);
            return whole = std::make_shared<Trace>(store::readTraceData(database, info, progress));
        } catch (const Error& error) {
            throw Error(tr("The trace \"%1\" cannot be read; refresh it from its source or remove it. %2")
                            .arg(name, error.message().text()));
        }
    }
};

TraceHandle::TraceHandle(TracePtr loaded) : m_state(std::make_shared<State>())
{
    m_state->whole = std::move(loaded);
}

TraceHandle::TraceHandle(const QString& path, const QString& name, const TraceInfo& info)
    : m_state(std::make_shared<State>())
{
    const QFileInfo file(path);
    m_state->path = file.exists() ? file.canonicalFilePath() : file.absoluteFilePath();
    m_state->name = name;
    m_state->info = info;

    const std::lock_guard lock(State::inFilesMutex);
    if (State::inFiles.size() == State::inFiles.capacity())
        std::erase_if(State::inFiles, [](const auto& state) { return state.expired(); });
    State::inFiles.push_back(m_state);
}

TracePtr TraceHandle::load(const Progress& progress) const
{
    if (!m_state)
        throw Error(tr("The trace has no data."));
    return m_state->load(progress);
}

TracePtr TraceHandle::loadWithout(const std::vector<Exclusion>& ranges, const Progress& progress) const
{
    constexpr std::size_t mostCuts = 4; // each may be a copy of the data
    TracePtr whole = load(progress);
    if (ranges.empty())
        return whole;

    const auto lock = lockOrCancel(m_state->mutex, progress);
    auto& cuts = m_state->recentCuts;
    for (const auto& [left, cut] : cuts)
        if (left == ranges)
            return cut;
    cuts.emplace_front(ranges, withoutRanges(whole, ranges, progress));
    cuts.resize(std::min(cuts.size(), mostCuts));
    return cuts.front().second;
}

quint64 TraceHandle::id() const
{
    return m_state ? m_state->id : 0;
}

void TraceHandle::rescueFrom(const QString& path, const QSet<QByteArray>& keptHashes, const Progress& progress)
{
    const QString key = pathKey(QFileInfo(path).canonicalFilePath());
    std::unique_lock lock(State::inFilesMutex);
    const auto candidates = State::inFiles;
    lock.unlock();

    for (const auto& candidate : candidates) {
        const auto state = candidate.lock();
        try {
            if (state && pathKey(state->path) == key && !keptHashes.contains(state->info.hash))
                state->load(progress);
        } catch (const Error&) {
            continue; // Data that is already lost must not stand in the way of saving without it.
        }
    }
}

} // namespace headroom
