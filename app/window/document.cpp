#include "app/window/document.h"

namespace headroom {
namespace {

constexpr int undoSteps = 200;

bool hasScenario(const Project& project, int id)
{
    return std::ranges::count(project.scenarios, id, &StoredScenario::id) > 0;
}

bool areAlike(const Project& left, const Project& right)
{
    const auto sameScenario = [](const StoredScenario& a, const StoredScenario& b) {
        return a.id == b.id && a.json == b.json;
    };
    const auto sameTrace = [](const StoredTrace& a, const StoredTrace& b) {
        return a.name == b.name && a.sourcePaths == b.sourcePaths && a.recipe == b.recipe &&
               a.info.hash == b.info.hash && a.info.rejected == b.info.rejected && a.info.notices == b.info.notices;
    };
    return std::ranges::equal(left.scenarios, right.scenarios, sameScenario) &&
           std::ranges::equal(left.traces, right.traces, sameTrace);
}

void ensureScenario(Project& project)
{
    if (project.scenarios.empty())
        addScenario(project, {{"name", Document::tr("Today")}});
}

} // namespace

// The one undo command: it swaps whole projects, which share all that did not change. Undo and redo also return to
// the scenario in which the edit was made, so that nothing changes out of sight.
class Document::Edit : public QUndoCommand {
public:
    Edit(const QString& label, Document& document, Project edited)
        : QUndoCommand(label), m_document(document), m_other(std::move(edited)), m_shownId(document.m_shownId)
    {
    }

    void redo() override { m_document.setProject(std::exchange(m_other, m_document.m_project), m_shownId); }
    void undo() override { redo(); }

private:
    Document& m_document;
    Project m_other;
    int m_shownId;
};

Document::Document() : m_jobs(std::make_unique<JobRunner>()), m_studies(m_project, *m_jobs)
{
    m_undo.setUndoLimit(undoSteps);
    connect(m_jobs.get(), &JobRunner::failed, this, &Workspace::errorRaised);
    connect(&m_studies, &StudyRunner::changed, this, &Workspace::resultsChanged);
    reset();
}

// Workers post to m_studies, so they must end before it does.
Document::~Document()
{
    m_jobs.reset();
}

void Document::reset(Project project, Results results)
{
    ensureScenario(project);
    m_jobs->dropAll();
    m_studies.reset(std::move(results));
    m_undo.clear();
    setProject(project, project.scenarios.front().id);
}

void Document::runAll()
{
    m_studies.forgetErrors();
    for (const Study& study : studies())
        for (const StoredScenario& each : m_project.scenarios)
            m_studies.run(each.id, study, true);
}

const StoredScenario& Document::scenario() const
{
    return *std::ranges::find(m_project.scenarios, m_shownId, &StoredScenario::id);
}

void Document::showScenario(int id)
{
    if (id == m_shownId || !hasScenario(m_project, id))
        return;
    m_shownId = id;
    emit changed();
}

void Document::edit(const QString& label, const std::function<void(Project&)>& change)
{
    Project edited = m_project;
    change(edited);
    ensureScenario(edited);
    if (areAlike(edited, m_project))
        return;
    for (const StoredScenario& each : edited.scenarios)
        if (!hasScenario(m_project, each.id))
            m_studies.forget(each.id);
    m_undo.push(new Edit(label, *this, std::move(edited)));
}

void Document::setProject(const Project& project, int shownId)
{
    m_project = project;
    m_shownId = hasScenario(project, shownId) ? shownId : project.scenarios.front().id;
    m_studies.projectChanged();
    emit changed();
}

} // namespace headroom
