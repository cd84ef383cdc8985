#pragma once

#include "core/study/findings.h"
#include "views/editors/workspace.h"

namespace headroom {

// Starts each main study of the scenario that has no current result.
void runMainStudies(Workspace& workspace, int scenarioId);

// Whether any of them is running.
bool isWorkingOn(const Workspace& workspace, int scenarioId);

// The main studies' current results. One that is outdated or provisional counts as none.
Findings currentFindings(const Workspace& workspace, const StoredScenario& scenario);

// Whether they hold the same results and problems of the same scenario.
bool sameFindings(const Findings& one, const Findings& other);

} // namespace headroom
