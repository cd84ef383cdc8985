#pragma once

#include "views/editors/workspace.h"

#include <QThreadPool>
#include <QTimer>

namespace headroom {

// Runs all background work. On each channel the newest task wins, and a late answer is dropped.
class JobRunner : public QObject {
    Q_OBJECT

public:
    struct Status {
        int running = 0; // tasks with a label
        double done = 0; // their mean
        QString text;
    };

    JobRunner();
    // Cancels everything and waits for it.
    ~JobRunner() override;

    void start(Task task);
    // Stops the task without telling anyone.
    void drop(const QString& channel);
    void dropAll();
    // These are the user's Cancel: the tasks are told.
    void cancel(const QString& channel);
    void cancelLabelled();

    bool isIdle() const { return m_jobs.empty(); }
    Status status() const;

signals:
    void statusChanged();
    // For a task without a handler of its own.
    void failed(const QString& message);

private:
    struct Job;

    void execute(const std::shared_ptr<Job>& job);
    void poll();

    std::map<QString, std::shared_ptr<Job>> m_jobs;
    QThreadPool m_immediate;
    QThreadPool m_queue;
    QTimer m_poll;
};

} // namespace headroom
