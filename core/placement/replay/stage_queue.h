#pragma once

#include "core/placement/replay/limiter.h"

namespace headroom::placement {

// One stage of a server in a replay: strict priority by SLO, and first come first served within an SLO.
class StageQueue {
public:
    StageQueue(std::span<const Flow> flows, std::size_t stage, bool preemptive, OverLimit overLimit);

    // Where requests are to be appended, in order of readyS.
    std::vector<Passage>& incoming() { return m_incoming; }
    // Serves up to a time before which every request has come in, and appends those that it finishes to `done`.
    void serve(double untilS, std::vector<Passage>& done, const Progress& progress);

private:
    struct Route {
        std::size_t lane = 0;
        double workFactor = 1;
    };

    float workHere(const Passage& passage) const { return workOf(passage, m_stage, m_routes[passage.flow].workFactor); }
    void enqueue(const Passage& passage);
    void releaseUntil(double timeS);
    std::size_t passInTurn(std::size_t next, double untilS, std::vector<Passage>& done);
    bool serveOne(double nextArrivalS, double untilS, std::vector<Passage>& done);

    std::size_t m_stage;
    bool m_preemptive;
    OverLimit m_overLimit;
    std::optional<Limiter> m_limiter;
    std::vector<Route> m_routes; // for each flow
    std::vector<Lane> m_lanes;   // from the tightest SLO
    std::size_t m_firstLane = 0; // none before it has a request
    std::size_t m_waiting = 0;
    std::vector<Passage> m_incoming;
    double m_nowS = 0;
};

} // namespace headroom::placement
