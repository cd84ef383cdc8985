#pragma once

#include "core/base/time.h"

#include <QString>

#include <span>
#include <vector>

namespace headroom::reading {

// A time zone's offsets from UTC, ready for quick look-up from any thread.
class Zone {
public:
    explicit Zone(Nanos offset = 0) : m_periods{{std::numeric_limits<Nanos>::min(), offset}} {}
    // Throws if there is no zone of that name.
    static Zone named(const QString& name);

    // The moments that a local time stands for. They differ in the hour that a clock change repeats.
    struct Readings {
        Nanos earlier = 0;
        Nanos later = 0;
        bool isSkipped = false; // the clocks jumped over it, so it was read with the offset from before
    };
    Readings toUtc(Nanos local) const;

private:
    struct Period {
        Nanos localStart;
        Nanos offset;
    };
    std::vector<Period> m_periods;
};

// Follows one sequence of local times in file order, which is what tells the two passes of a repeated hour apart.
class LocalSequence {
public:
    // Samples of one series never share a time; requests do, and may be a little out of order.
    LocalSequence(bool isSamples, bool isNewestFirst) : m_isSamples(isSamples), m_direction(isNewestFirst ? -1 : 1) {}

    Nanos choose(const Zone::Readings& readings);
    // For times in no known zone: whether this one starts an hour again, on a night when clocks may be put back.
    bool repeatsHour(Nanos local);

private:
    bool m_isSamples;
    Nanos m_direction;
    bool m_hasPrevious = false;
    Nanos m_previous = 0;
    Nanos m_previousStep = 0;
};

} // namespace headroom::reading
