#pragma once

#include "core/base/progress.h"

#include <cstddef>
#include <functional>

namespace headroom {

int threadCount();
// The default is one thread for each core.
void setThreadCount(int count);

// Calls work(0) to work(count - 1), started in that order, on the calling thread and on as many others as are spare, so
// calls may nest. If several throw, the exception of the lowest index is the one passed on, as in a plain loop.
void parallelFor(std::size_t count, const std::function<void(std::size_t)>& work, const Progress& progress = {});

} // namespace headroom
