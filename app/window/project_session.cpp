#include "app/window/project_session.h"

#include "views/charts/save_as.h"
#include "views/editors/widgets.h"

#include <QAbstractButton>
#include <QMessageBox>
#include <QPushButton>
#include <QSettings>

namespace headroom {
namespace {

constexpr int snapshotDelayMs = 500;
constexpr qsizetype mostRecent = 6;

QMessageBox* askPlainly(QWidget* window, const QString& text, const QString& details)
{
    auto* box = new QMessageBox(QMessageBox::Question, "Headroom", text, QMessageBox::NoButton, window);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::PlainText);
    box->setInformativeText(details);
    return box;
}

// The answer is acted on once the box has closed, so that it can open another.
void addAnswer(QMessageBox& box, const QString& text, QMessageBox::ButtonRole role, QObject* context,
               const std::function<void()>& act)
{
    QObject::connect(box.addButton(text, role), &QPushButton::clicked, context, act, Qt::QueuedConnection);
}

} // namespace

ProjectSession::ProjectSession(Document& document, QWidget* window)
    : m_document(document), m_window(window), m_recovery(std::make_shared<Recovery>())
{
    m_snapshotDelay.setSingleShot(true);
    m_snapshotDelay.setInterval(snapshotDelayMs);
    connect(&m_snapshotDelay, &QTimer::timeout, this, &ProjectSession::snapshot);
    connect(&document.undoStack(), &QUndoStack::indexChanged, this, [this] {
        ++m_edits;
        m_snapshotDelay.start();
    });
}

QString ProjectSession::title() const
{
    if (m_file)
        return QFileInfo(m_file->path()).completeBaseName();
    return m_unsavedTitle.isEmpty() ? tr("Untitled") : m_unsavedTitle;
}

// They are not looked for: a share that is out of reach would hold up the window.
QStringList ProjectSession::recentPaths()
{
    return QSettings().value("recent").toStringList();
}

void ProjectSession::create()
{
    afterKeepingEdits([this] {
        m_unsavedTitle.clear();
        m_document.reset();
        adopt({});
    });
}

void ProjectSession::open(const QString& path, const Then& then)
{
    const auto read = [absolute = QFileInfo(path).absoluteFilePath()](const Progress& progress) {
        ProjectFile file(absolute);
        ProjectFile::Contents contents = file.open(progress);
        return ProjectFile::Edits{std::move(contents), file};
    };
    afterKeepingEdits([=, this] { load(tr("Opening the project"), read, {}, then); });
}

void ProjectSession::openScenarios(const QStringList& paths, const QString& title, const Then& then)
{
    const auto read = [paths](const Progress& progress) {
        return ProjectFile::Edits{{importScenarioFiles(paths, progress)}};
    };
    afterKeepingEdits([=, this] {
        load(tr("Importing traces"), read, title.isEmpty() ? QFileInfo(paths.front()).completeBaseName() : title, then);
    });
}

void ProjectSession::load(const QString& label, const std::function<ProjectFile::Edits(const Progress&)>& read,
                          const QString& title, const Then& then)
{
    const auto show = [=, this](const ProjectFile::Edits& loaded) {
        m_unsavedTitle = title;
        m_document.reset(loaded.contents.project, loaded.contents.results);
        adopt(loaded.file);
        if (!loaded.contents.notices.isEmpty())
            emit m_document.errorRaised(loaded.contents.notices.join('\n'));
        // Once in memory, the traces cannot be taken from this window by what happens to the file.
        m_document.start({.channel = "preload", .work = [project = loaded.contents.project](const Progress& progress) {
                              loadAllTraces(project, progress);
                              return Task::Finish();
                          }});
        if (then)
            then();
    };
    m_document.start({.channel = "open",
                      .label = label,
                      .work = [=, this, editsBefore = m_edits](const Progress& progress) -> Task::Finish {
                          return [=, this, loaded = read(progress)] {
                              // The user may have gone on editing while it was read.
                              if (m_edits == editsBefore && !m_saving)
                                  show(loaded);
                              else
                                  afterKeepingEdits([=] { show(loaded); });
                          };
                      }});
}

void ProjectSession::adopt(const std::optional<ProjectFile>& file)
{
    m_file = file;
    if (m_file) {
        QStringList recent = QStringList(m_file->path()) + recentPaths();
        recent.removeDuplicates();
        QSettings().setValue("recent", recent.mid(0, mostRecent));
    }
    snapshot();
    emit opened();
}

void ProjectSession::save(const Then& then)
{
    finishTyping(*m_window);
    if (m_saving)
        m_afterSaving = [=, this] { save(then); };
    else if (m_file)
        write(*m_file, then);
    else
        askSaveAs(then);
}

void ProjectSession::askSaveAs(const Then& then)
{
    const QString chosen =
        askSavePath(m_window, m_file ? path() : title() + ".headroom", tr("Headroom project (*.headroom)"));
    if (!chosen.isEmpty())
        saveAs(chosen, then);
}

void ProjectSession::saveAs(const QString& path, const Then& then)
{
    if (m_saving)
        m_afterSaving = [=, this] { saveAs(path, then); };
    else if (m_file && QFileInfo(path) == QFileInfo(m_file->path()))
        write(*m_file, then); // which will not go over another window's save
    else
        write(ProjectFile(QFileInfo(path).absoluteFilePath()), then);
}

void ProjectSession::write(const ProjectFile& file, const Then& then)
{
    m_saving = true;
    const auto stop = [this] {
        m_saving = false;
        return std::exchange(m_afterSaving, {});
    };
    const auto finish = [=, this, editsBefore = m_edits](const ProjectFile& written) {
        const Then next = stop();
        if (m_edits == editsBefore)
            m_document.undoStack().setClean();
        else
            m_document.undoStack().resetClean();
        adopt(written);
        emit saved();
        if (then)
            afterKeepingEdits(then);
        if (next)
            next();
    };
    m_document.start({.channel = "save",
                      .label = tr("Saving"),
                      .work = [=, contents = ProjectFile::Contents{m_document.project(), m_document.results()}](
                                  const Progress& progress) -> Task::Finish {
                          ProjectFile written = file;
                          written.save(contents, progress);
                          return [=] { finish(written); };
                      },
                      .failed =
                          [=, this](const QString& message) {
                              stop();
                              emit m_document.errorRaised(message);
                          },
                      .cancelled = stop,
                      .commits = true});
}

void ProjectSession::afterKeepingEdits(const Then& then)
{
    finishTyping(*m_window);
    if (m_saving) {
        m_afterSaving = [=, this] { afterKeepingEdits(then); };
        return;
    }
    if (m_document.undoStack().isClean())
        return then();
    QMessageBox* box =
        askPlainly(m_window, tr("Save the changes to “%1”?").arg(title()), tr("They are lost if you do not."));
    addAnswer(*box, tr("Save"), QMessageBox::AcceptRole, this, [=, this] { save(then); });
    addAnswer(*box, tr("Discard"), QMessageBox::DestructiveRole, this, then);
    box->addButton(QMessageBox::Cancel);
    box->open();
}

void ProjectSession::snapshot()
{
    m_document.start({.channel = "snapshot",
                      .work = [recovery = m_recovery, project = m_document.project(), file = m_file,
                               isClean = m_document.undoStack().isClean()](const Progress& progress) {
                          if (isClean)
                              recovery->discard(progress);
                          else
                              recovery->keep(project, file, progress);
                          return Task::Finish();
                      }});
}

void ProjectSession::offerRecovery()
{
    const std::vector<Recovery::Orphan> orphans = m_recovery->orphans();
    if (orphans.empty())
        return;
    const Recovery::Orphan& orphan = orphans.front();
    const QString name =
        orphan.projectPath.isEmpty() ? tr("Untitled") : QFileInfo(orphan.projectPath).completeBaseName();
    QMessageBox* box = askPlainly(
        m_window, tr("Headroom ended before the changes to “%1” were saved.").arg(name),
        tr("They were last edited on %1.").arg(QLocale().toString(orphan.edited.toLocalTime(), QLocale::ShortFormat)));
    addAnswer(*box, tr("Restore"), QMessageBox::AcceptRole, this, [=, this] {
        load(
            tr("Restoring"),
            [=, recovery = m_recovery](const Progress& progress) { return recovery->restore(orphan, progress); }, name,
            [this] {
                m_document.undoStack().resetClean();
                snapshot();
            });
    });
    addAnswer(*box, tr("Discard"), QMessageBox::DestructiveRole, this,
              [=, this] { m_document.attempt([&] { m_recovery->discard(orphan); }); });
    box->addButton(tr("Decide Later"), QMessageBox::RejectRole);
    box->open();
}

} // namespace headroom
