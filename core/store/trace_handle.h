#pragma once

#include "core/base/progress.h"
#include "core/trace/trace.h"

namespace headroom {

// A trace's data, in memory or still in the project file. Copies share it.
class TraceHandle {
public:
    TraceHandle() = default;
    explicit TraceHandle(TracePtr loaded);
    // Data that the project file at `path` holds. `name` is for messages.
    TraceHandle(const QString& path, const QString& name, const TraceInfo& info);

    // The whole trace, with no range left out. The first call may read the project file: keep it off the window's
    // thread.
    TracePtr load(const Progress& progress = {}) const;
    // The trace less these ranges. Asking for recent ones again is quick.
    TracePtr loadWithout(const std::vector<Exclusion>& ranges, const Progress& progress = {}) const;

    // The same for copies, and never the same for two handles that were made apart.
    quint64 id() const;

    // Loads every handle that still leans on the file at `path` for data that it is about to lose: all but
    // `keptHashes`.
    static void rescueFrom(const QString& path, const QSet<QByteArray>& keptHashes, const Progress& progress);

private:
    struct State;
    std::shared_ptr<State> m_state;
};

} // namespace headroom
