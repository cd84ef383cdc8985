#pragma once

#include "core/placement/problem.h"
#include "core/study/study.h"

namespace headroom {

// The scenario's workloads with their traces loaded, and its classes that have stages. Throws an Error that names the
// field that is wrong.
placement::Problem placementProblem(const StudyRun& run);

// Appends the scenario's placement.candidates to the problem's tenants.
void addCandidates(const StudyRun& run, placement::Problem& problem);

} // namespace headroom
