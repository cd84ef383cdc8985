#include "core/base/parallel.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>
#include <vector>

namespace headroom {
namespace {

std::atomic<int> allowedThreads = std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
std::atomic<int> busyHelpers = 0;

bool claimHelper()
{
    if (++busyHelpers < allowedThreads)
        return true;
    --busyHelpers;
    return false;
}

} // namespace

int threadCount()
{
    return allowedThreads;
}

void setThreadCount(int count)
{
    allowedThreads = std::max(1, count);
}

void parallelFor(std::size_t count, const std::function<void(std::size_t)>& work, const Progress& progress)
{
    std::atomic<std::size_t> next = 0;
    std::atomic<std::size_t> done = 0;
    std::mutex failureMutex;
    std::exception_ptr failure;
    std::size_t failedIndex = count;

    const auto runNext = [&] {
        const std::size_t index = next++;
        if (index >= count)
            return false;
        try {
            progress.check();
            work(index);
            progress.report(static_cast<double>(++done) / static_cast<double>(count));
        } catch (...) {
            const std::scoped_lock lock(failureMutex);
            next = count;
            if (index < failedIndex) {
                failedIndex = index;
                failure = std::current_exception();
            }
        }
        return true;
    };

    std::vector<std::jthread> helpers;
    do {
        // Helpers that other calls have finished with are picked up between items.
        while (next + helpers.size() + 1 < count && claimHelper()) {
            helpers.emplace_back([&] {
                while (runNext()) {
                }
                --busyHelpers;
            });
        }
    } while (runNext());
    helpers.clear();
    if (failure)
        std::rethrow_exception(failure);
}

} // namespace headroom
