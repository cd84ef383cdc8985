#pragma once

#include <QString>

#include <chrono>
#include <cstdio>
#include <ctime>

namespace headroom::bench {

struct Timing {
    double wallS = 0;
    double cpuS = 0; // this process, all threads
};

// The quickest of several runs, which is the one that other programs disturbed least.
template <class Work>
Timing measure(Work&& work, int runs = 3)
{
    Timing best;
    for (int run = 0; run < runs; ++run) {
        const auto wallStart = std::chrono::steady_clock::now();
        const std::clock_t cpuStart = std::clock();
        work();
        const Timing timing{std::chrono::duration<double>(std::chrono::steady_clock::now() - wallStart).count(),
                            static_cast<double>(std::clock() - cpuStart) / CLOCKS_PER_SEC};
        if (run == 0 || timing.wallS < best.wallS)
            best = timing;
    }
    return best;
}

inline void print(const QString& what, double value, const QString& unit)
{
    std::printf("%-76s %12.4g %s\n", qPrintable(what), value, qPrintable(unit));
    std::fflush(stdout);
}

inline void print(const QString& what, const Timing& timing)
{
    print(what, timing.wallS, QString("s (%1 s of processor time)").arg(timing.cpuS, 0, 'g', 3));
}

} // namespace headroom::bench
