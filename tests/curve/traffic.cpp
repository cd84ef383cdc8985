#include "tests/curve/traffic.h"

#include "core/base/random.h"

namespace headroom::test {

Requests traffic(Shape shape, std::size_t count, std::uint64_t seed)
{
    Random random(seed);
    Requests requests;
    Nanos time = 1'790'000'000 * nanosPerSecond;
    double meanPauseS = 1e-3;
    for (std::size_t index = 0; index < count; ++index) {
        std::int64_t size = 4096;
        switch (shape) {
        case Shape::Bursty:
            if (random.chance(0.01))
                meanPauseS = 1e-3 * random.logNormal(2);
            time += toNanos(random.exponential(meanPauseS));
            size = 512 * std::llround(std::min(16 * random.logNormal(1.2), 2048.0));
            break;
        case Shape::Poisson:
            time += toNanos(random.exponential(meanPauseS));
            break;
        case Shape::Steady:
            time += toNanos(meanPauseS);
            break;
        case Shape::WholeSeconds:
            time += random.chance(0.02) ? nanosPerSecond : 0;
            size = static_cast<std::int64_t>(random.below(3)) * 4096;
            break;
        case Shape::RampUp:
            time += static_cast<Nanos>(1000 + count - index);
            break;
        case Shape::RampDown:
            time += static_cast<Nanos>(1000 + index);
            break;
        }
        requests.add(time, size, random.chance(0.3) ? Op::Write : Op::Read);
    }
    return requests;
}

double replayedBurst(std::span<const Nanos> time, std::span<const double> work, double rate)
{
    double level = 0;
    double peak = 0;
    for (std::size_t index = 0; index < time.size(); ++index) {
        const double pauseS = index == 0 ? 0 : toSeconds(time[index] - time[index - 1]);
        level = std::max(0.0, level - rate * pauseS) + work[index];
        peak = std::max(peak, level);
    }
    return peak;
}

} // namespace headroom::test
