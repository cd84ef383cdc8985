#include "core/store/save_target.h"

#include "core/base/system.h"
#include "core/store/database.h"

#include <QDeadlineTimer>
#include <QDir>

#include <filesystem>

namespace headroom::store {
namespace {

QString journalOf(const QString& path)
{
    return path + "-journal";
}

} // namespace

SaveTarget::SaveTarget(const QString& path, const Progress& progress)
    : m_shownPath(path),
      m_path(QFileInfo::exists(path) ? QFileInfo(path).canonicalFilePath() : path),
      m_lock(m_path + "-lock")
{
    using namespace std::chrono_literals;
    const QFileInfo file(m_path);
    if (!file.dir().exists())
        throw failure(tr("its folder does not exist"));
    if (file.exists() && !(file.isFile() && file.isWritable()))
        throw failure(file.isFile() ? tr("you lack permission to write it") : tr("it is not a regular file"));

    // The lock of a living program is never taken from it, however old.
    m_lock.setStaleLockTime(500ms);
    for (const QDeadlineTimer deadline(1min); !m_lock.tryLock(40ms); progress.check()) {
        if (m_lock.error() == QLockFile::PermissionError)
            throw failure(tr("you lack permission to write in its folder"));
        if (m_lock.error() != QLockFile::LockFailedError)
            throw failure(fileFailure(m_path, tr("the disk is full or failed")));
        if (deadline.hasExpired())
            throw failure(tr("another program is saving it"));
    }
    removeDraft(); // of a save that was killed
}

SaveTarget::~SaveTarget()
{
    removeDraft();
}

QString SaveTarget::startDraft()
{
    QFile draft(draftPath());
    if (!draft.open(QIODevice::NewOnly))
        throw failure(draft.errorString());
    if (QFile::exists(m_path))
        draft.setPermissions(QFile::permissions(m_path) | QFile::ReadOwner | QFile::WriteOwner);
    return draftPath();
}

void SaveTarget::putDraftInPlace()
{
    // SQLite would play the journal of a killed save into the new file. Reading the old one plays it where it belongs.
    if (QFile::exists(journalOf(m_path))) {
        try {
            const Database rolledBack(m_path, Database::Mode::Read, {});
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): then there is no project to keep whole
        }
        if (QFile::exists(journalOf(m_path)) && !QFile::remove(journalOf(m_path)))
            throw failure(tr("%1 is in the way").arg(journalOf(m_path)));
    }

    std::error_code error;
    std::filesystem::rename(QFile(draftPath()).filesystemFileName(), QFile(m_path).filesystemFileName(), error);
    if (error)
        throw failure(fileFailure(m_path, QString::fromStdString(error.message())));
}

void SaveTarget::removeDraft() const
{
    QFile::remove(journalOf(draftPath()));
    QFile::remove(draftPath());
}

Error SaveTarget::failure(const QString& cause) const
{
    return Error(tr("Cannot save %1: %2.").arg(m_shownPath, cause));
}

} // namespace headroom::store
