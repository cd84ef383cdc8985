#pragma once

#include "core/base/progress.h"
#include "core/trace/trace.h"

namespace headroom {

// The names of a trace's workloads, series or nodes, before it is sealed.
QStringList membersOf(const Trace& trace);

// A seal() that can be cancelled.
void seal(Trace& trace, const Progress& progress);

} // namespace headroom
