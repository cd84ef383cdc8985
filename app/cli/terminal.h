#pragma once

#include "core/base/progress.h"

#include <QElapsedTimer>

#include <mutex>

namespace headroom::cli {

// To standard output. Throws an Error if it cannot be written.
void printResult(const QByteArray& text);
// A line to standard error.
void printMessage(const QString& text);

// Shows progress on one line of standard error, once work has run for a second, and wipes it at the end.
class ProgressLine {
public:
    ProgressLine();
    ~ProgressLine();

    Progress progress() const;

private:
    void show(double done, const QString& step) const;

    QElapsedTimer m_clock;
    mutable std::mutex m_mutex;
    mutable qint64 m_nextMs = 1000;
    mutable qsizetype m_width = 0;
};

} // namespace headroom::cli
