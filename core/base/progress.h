#pragma once

#include "core/base/error.h"

#include <functional>
#include <stop_token>

namespace headroom {

// How long work says how far it is, and learns that it should stop. Safe to use from several threads at once.
// A default one reports to nobody and never cancels.
class Progress {
public:
    // `done` runs from 0 to 1 over the whole job.
    using Listener = std::function<void(double done, const QString& step)>;

    Progress() = default;
    Progress(std::stop_token stop, Listener listener) : m_stop(std::move(stop)), m_listener(std::move(listener)) {}

    bool cancelled() const { return m_stop.stop_requested(); }

    // Throws Cancelled. It costs one atomic load; call it at least every 50 ms of work.
    void check() const
    {
        if (cancelled())
            throw Cancelled();
    }

    // Checks, then says what share of this part is done.
    void report(double done) const
    {
        check();
        if (m_listener)
            m_listener(m_from + done * m_width, m_step);
    }

    // The handle for a step that takes this part from one share to another.
    Progress part(double from, double to, const QString& step = {}) const
    {
        Progress inner = *this;
        inner.m_from = m_from + from * m_width;
        inner.m_width = (to - from) * m_width;
        inner.m_step = step.isEmpty() ? m_step : step;
        return inner;
    }

    // Cancels with this one but reports nothing: for pieces that run side by side.
    Progress silent() const { return {m_stop, {}}; }

private:
    std::stop_token m_stop;
    Listener m_listener;
    double m_from = 0;
    double m_width = 1;
    QString m_step;
};

} // namespace headroom
