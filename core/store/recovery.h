#pragma once

#include "core/store/project_file.h"

#include <QDateTime>

#include <mutex>

class QLockFile;

namespace headroom {

// One window's snapshot of its unsaved edits, which outlives only a crash. Its functions may be called from any
// thread; they run one at a time, and one that was cancelled while it waited does nothing.
class Recovery {
public:
    // The snapshot of a window that is no longer running.
    struct Orphan {
        QString snapshot;
        QString projectPath; // empty if the project was never saved
        QDateTime edited;
    };

    // In the user's application data.
    static QString defaultFolder();

    // Touches no file until there is something to keep.
    explicit Recovery(QString folder = defaultFolder());
    // Discards the snapshot.
    ~Recovery();

    // Call after edits, off the window's thread. `file` is a copy of the project's, if it has one: traces that it holds
    // are not copied, and others only once.
    void keep(const Project& project, const std::optional<ProjectFile>& file, const Progress& progress = {});
    // Call when nothing is unsaved.
    void discard(const Progress& progress = {});

    // The newest first.
    std::vector<Orphan> orphans() const;
    // The orphan becomes this window's snapshot, so a second crash loses nothing either. The results are those of the
    // saved file. Throws if another window has taken it.
    ProjectFile::Edits restore(const Orphan& orphan, const Progress& progress = {});
    void discard(const Orphan& orphan) const;

private:
    void removeSnapshot(const Progress& progress);

    QString m_folder;
    std::mutex m_mutex;
    std::unique_ptr<QLockFile> m_owner; // held as long as there is a snapshot
    std::optional<ProjectFile> m_snapshot;
};

} // namespace headroom
