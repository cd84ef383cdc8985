#pragma once

#include "core/scenario/placement_inputs.h"
#include "core/trace/requests.h"

namespace headroom {

// The work that a request needs at one stage.
class StageCost {
public:
    // Work is the request's size itself.
    StageCost() = default;
    // Work is in seconds. Throws an Error that names a stage with neither a rate nor a profile.
    explicit StageCost(const Stage& stage);

    // A request of unknown kind takes the costlier of the two.
    double work(std::int64_t size, Op op) const;
    std::vector<double> work(const Requests& requests) const;

    // Equal for stages that cost the same.
    QByteArray key() const;
};

} // namespace headroom
