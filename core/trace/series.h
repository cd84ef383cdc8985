#pragma once

#include "core/base/time.h"

#include <QString>

#include <vector>

namespace headroom {

// One application's samples, in rising time. Missing samples are absent, so every value is finite.
struct Series {
    QString name;
    QString unit; // "B", "B/s", "s", "%", another symbol as the file gave it, or empty
    std::vector<Nanos> time;
    std::vector<double> value;
};

// 0 for fewer than two samples.
Nanos medianStep(const Series& series);

// How long a sample holds: until the next one, or for `step` (the median) if it is the last or a gap follows.
Nanos heldFor(const Series& series, std::size_t sample, Nanos step);

struct SeriesSummary {
    double mean = 0; // weighted by time
    double peak = 0;
    double coverage = 1; // the share of the span that is not a gap
    int gaps = 0;
};

SeriesSummary summarize(const Series& series);

} // namespace headroom
