#pragma once

#include "core/placement/problem.h"
#include "core/study/study.h"

namespace headroom {

// The scenario's workloads with their traces loaded, and its classes that have stages. Throws an Error that names the
// field that is wrong.
placement::Problem placementProblem(const StudyRun& run);

// The scenario's placement.candidates, as tenants that could join those of the problem. Adds to the problem's notices.
std::vector<placement::Tenant> placementCandidates(const StudyRun& run, placement::Problem& problem);

} // namespace headroom
