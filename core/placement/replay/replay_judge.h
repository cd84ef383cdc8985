#pragma once

#include "core/placement/packing/judge.h"
#include "core/placement/replay/replay.h"

#include <map>
#include <mutex>

namespace headroom::placement {

constexpr int mostRotations = 8;

// How many rotations a server must pass besides the traces as recorded: fewer for very many requests.
int rotationsFor(const Problem& problem);

// Lets a server hold tenants that each meet their percentile in every replay of their merged requests.
class ReplayJudge : public Judge {
public:
    struct Verdict {
        std::optional<std::size_t> lateTenant; // the first to miss its SLO
        int lateRotation = 0;
        std::vector<double> latenciesS; // if none missed: the worst replay's, for the tenants in rising order
        double load = 0;
    };

    // `standing` is the part of the problem that sets the window and the rotations: all of it, unless tenants are being
    // added to a plan, whose servers must be replayed just as they were.
    ReplayJudge(const Problem& problem, const Progress& progress, const Problem& standing);

    const Solo& solo(std::size_t serverClass, std::size_t tenant) const override
    {
        return m_solos[serverClass][tenant];
    }
    double tightestSloS(std::size_t serverClass, std::size_t tenant) override { return m_aloneS[serverClass][tenant]; }
    bool admits(const Bin& bin, std::size_t tenant) override;
    Obstacle obstacle(const Bin& bin) override;
    Server describe(const Bin& bin) const override;

    // Each set of tenants is replayed only once. May be called on several threads at once.
    Verdict verdict(Bin bin) const;
    const Recordings& recordings() const { return m_recordings; }

private:
    void judgeAlone(std::size_t serverClass, const Progress& progress);
    // `goOn` is asked after each slice.
    std::vector<Tail> replayOnce(const Bin& bin, int rotation,
                                 const std::function<bool(const std::vector<Tail>&)>& goOn = {}) const;
    Verdict replayAll(const Bin& bin) const;

    const Problem& m_problem;
    Progress m_progress;
    Recordings m_recordings;
    int m_rotations;
    std::vector<std::vector<Solo>> m_solos; // by class, then by tenant
    std::vector<std::vector<double>> m_aloneS;
    mutable std::mutex m_mutex;
    mutable std::map<std::pair<std::size_t, std::vector<std::size_t>>, Verdict> m_verdicts;
};

} // namespace headroom::placement
