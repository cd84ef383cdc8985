#pragma once

#include "core/base/progress.h"

#include <QLockFile>

namespace headroom::store {

// The sole right, among all programs, to save to a path, and the means to replace the file there in one step.
class SaveTarget {
public:
    // Waits for a save that is under way. Throws if the folder or the file cannot be written.
    SaveTarget(const QString& path, const Progress& progress);
    ~SaveTarget();

    // Returns the path of an empty file, as private as the one that it is to replace. It goes away unless it is put in
    // place.
    QString startDraft();
    void putDraftInPlace();

private:
    QString draftPath() const { return m_path + "-draft"; }
    void removeDraft() const;
    Error failure(const QString& cause) const;

    QString m_shownPath;
    QString m_path; // with links followed, so that they stay links
    QLockFile m_lock;
};

} // namespace headroom::store
