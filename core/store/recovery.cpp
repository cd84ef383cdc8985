#include "core/store/recovery.h"

#include "core/base/files.h"
#include "core/store/records.h"

#include <QDir>
#include <QLockFile>
#include <QStandardPaths>
#include <QUuid>

namespace headroom {
namespace {

const QString snapshotSuffix = ".unsaved";

// Null while a running window owns the snapshot.
std::unique_ptr<QLockFile> claimSnapshot(const QString& snapshot)
{
    auto lock = std::make_unique<QLockFile>(snapshot + "-owner");
    return lock->tryLock(0) ? std::move(lock) : nullptr;
}

// With whatever a killed save left beside it. Its owner's lock removes itself.
void removeSnapshotFiles(const QString& snapshot)
{
    QDir folder = QFileInfo(snapshot).dir();
    for (const QString& name : folder.entryList({QFileInfo(snapshot).fileName() + '*'}, QDir::Files, QDir::Name))
        if (!name.endsWith("-owner"))
            folder.remove(name);
}

} // namespace

QString Recovery::defaultFolder()
{
    return QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/recovery";
}

Recovery::Recovery(QString folder) : m_folder(std::move(folder)) {}

Recovery::~Recovery()
{
    if (m_snapshot)
        removeSnapshotFiles(m_snapshot->path());
}

void Recovery::keep(const Project& project, const std::optional<ProjectFile>& file, const Progress& progress)
{
    const std::lock_guard lock(m_mutex);
    progress.check();
    if (!m_snapshot) {
        if (!QFileInfo::exists(m_folder)) {
            makeFolder(m_folder);
            QFile::setPermissions(m_folder, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
        }
        const QString path = QDir(m_folder).filePath(QUuid::createUuid().toString(QUuid::Id128) + snapshotSuffix);
        m_owner = claimSnapshot(path);
        if (!m_owner)
            throw Error(tr("Unsaved edits are not protected against a crash: cannot write in %1.").arg(m_folder));
        m_snapshot.emplace(path);
    }
    m_snapshot->saveEdits(project, file, progress);
}

void Recovery::discard(const Progress& progress)
{
    const std::lock_guard lock(m_mutex);
    progress.check();
    removeSnapshot(progress);
}

void Recovery::removeSnapshot(const Progress& progress)
{
    if (!m_snapshot)
        return;
    TraceHandle::rescueFrom(m_snapshot->path(), {}, progress);
    removeSnapshotFiles(m_snapshot->path());
    m_snapshot.reset();
    m_owner.reset();
}

std::vector<Recovery::Orphan> Recovery::orphans() const
{
    QSet<QString> snapshots;
    for (const QString& name : QDir(m_folder).entryList({'*' + snapshotSuffix + '*'}, QDir::Files))
        snapshots << QDir(m_folder).filePath(name.section('.', 0, 0) + snapshotSuffix);

    std::vector<Orphan> orphans;
    for (const QString& snapshot : snapshots) {
        const auto owner = claimSnapshot(snapshot);
        if (!owner)
            continue;
        if (!QFileInfo::exists(snapshot)) { // the crash came before the first one was whole
            removeSnapshotFiles(snapshot);
            continue;
        }
        Orphan& orphan = orphans.emplace_back(Orphan{snapshot, {}, QFileInfo(snapshot).lastModified()});
        try {
            store::Database database(snapshot, store::Database::Mode::Read, {});
            orphan.projectPath = store::readManifest(database, {}).base.value_or(store::BaseFile()).path;
        } catch (const Error&) {
            continue; // It is still offered, and restore() says what is wrong with it.
        }
    }
    std::ranges::sort(orphans, std::greater(), &Orphan::edited);
    return orphans;
}

ProjectFile::Edits Recovery::restore(const Orphan& orphan, const Progress& progress)
{
    const std::lock_guard lock(m_mutex);
    auto owner = claimSnapshot(orphan.snapshot);
    if (!owner || !QFileInfo::exists(orphan.snapshot))
        throw Error(tr("Another window has already restored or discarded these edits."));
    ProjectFile snapshot(orphan.snapshot);
    ProjectFile::Edits edits = snapshot.openEdits(progress);
    removeSnapshot(progress);
    m_owner = std::move(owner);
    m_snapshot = snapshot;
    return edits;
}

void Recovery::discard(const Orphan& orphan) const
{
    if (const auto owner = claimSnapshot(orphan.snapshot))
        removeSnapshotFiles(orphan.snapshot);
}

} // namespace headroom
