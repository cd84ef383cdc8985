#pragma once

#include "core/trace/trace.h"

namespace headroom {

// The names of a trace's workloads, series or nodes, before it is sealed.
QStringList membersOf(const Trace& trace);

} // namespace headroom
