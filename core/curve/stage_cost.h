#pragma once

#include "core/scenario/placement_inputs.h"
#include "core/trace/requests.h"

#include <array>

namespace headroom {

// The work that a request needs at one stage.
class StageCost {
public:
    // Work is the request's size itself.
    StageCost() = default;
    // Work is in seconds. Throws an Error that names a stage with neither a rate nor a profile.
    explicit StageCost(const Stage& stage);

    // The same, but requests of the other kinds cost nothing.
    StageCost only(Op op) const;

    // A request of unknown kind takes the costlier of the two.
    double work(std::int64_t size, Op op) const;
    std::vector<double> work(const Requests& requests) const;

    // Equal for stages that cost the same.
    QByteArray key() const;

private:
    using ByOp = std::array<double, 3>;

    double profiledSeconds(double size, Op op) const;
    double scaled(double amount, Op op) const
    {
        const auto kind = static_cast<std::size_t>(op);
        return m_fixed[kind] + m_perByte[kind] * amount;
    }

    // Work is fixed + perByte * size or, with a profile, perByte * the profile's seconds.
    ByOp m_fixed{0, 0, 0};
    ByOp m_perByte{1, 1, 1};
    std::vector<ProfileRow> m_profile; // by rising size
};

} // namespace headroom
