#pragma once

#include "app/window/study_runner.h"

#include <QUndoStack>

namespace headroom {

// The open project, with its undo stack, results and background jobs. Its file is ProjectSession's business.
class Document : public Workspace {
    Q_OBJECT

public:
    Document();
    ~Document() override;

    // Starts over with this project, unmodified. Running jobs are dropped.
    void reset(Project project = {}, Results results = {});

    QUndoStack& undoStack() { return m_undo; }
    JobRunner& jobs() { return *m_jobs; }
    const Results& results() const { return m_studies.results(); }
    // Every study of every scenario, as many at once as there are cores.
    void runAll();

    const Project& project() const override { return m_project; }
    const StoredScenario& scenario() const override;
    void showScenario(int id) override;
    void edit(const QString& label, const std::function<void(Project&)>& change) override;
    StudyState state(int scenarioId, const Study& study) const override { return m_studies.state(scenarioId, study); }
    void run(int scenarioId, const Study& study) override { m_studies.run(scenarioId, study); }
    void forgetErrors() override { m_studies.forgetErrors(); }
    void start(Task task) override { m_jobs->start(std::move(task)); }
    void cancel(const QString& channel) override { m_jobs->cancel(channel); }
    std::shared_ptr<CurveCache> curves() const override { return m_studies.curves(); }

private:
    class Edit;

    void setProject(const Project& project, int shownId);

    Project m_project;
    int m_shownId = 0;
    QUndoStack m_undo;
    std::unique_ptr<JobRunner> m_jobs;
    StudyRunner m_studies;
};

} // namespace headroom
