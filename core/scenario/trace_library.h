#pragma once

#include "core/base/progress.h"
#include "core/scenario/trace_ref.h"
#include "core/trace/trace.h"

namespace headroom {

// Finds the trace that a scenario names, with its excluded ranges left out. Safe to call from several threads; asking
// for the same trace again is quick.
using TraceLibrary = std::function<TracePtr(const TraceRef&, const Progress&)>;

// Imports from paths relative to `folder`, each once.
TraceLibrary fileLibrary(const QString& folder);

// One trace for each reference, loaded in parallel. Throws if one is not of `kind`.
std::vector<TracePtr> loadTraces(const TraceLibrary& library, const std::vector<TraceRef>& references, TraceKind kind,
                                 const Progress& progress);

} // namespace headroom
