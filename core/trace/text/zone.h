#pragma once

#include "core/base/time.h"

#include <QStringList>

#include <optional>
#include <set>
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

// Of the tz database, with its older names such as US/Eastern; sorted.
QStringList zoneNames();

// Whether it is a night and an hour at which some zone puts its clocks back.
bool clocksMayGoBack(Nanos local);

// Follows one sequence of local times in file order, which is what tells the two passes of a repeated hour apart.
class LocalSequence {
public:
    // Samples of one series never share a time; requests do, and may be a little out of order.
    LocalSequence(bool isSamples, bool isNewestFirst) : m_isSamples(isSamples), m_direction(isNewestFirst ? -1 : 1) {}

    Nanos choose(const Zone::Readings& readings);

    // For times in no known zone.
    void follow(Nanos local);
    // The time at which an hour started again, on a night when clocks may be put back. Shuffled samples show none.
    std::optional<Nanos> repeatedHour() const;

private:
    bool m_isSamples;
    Nanos m_direction;
    bool m_hasPrevious = false;
    Nanos m_previous = 0;
    Nanos m_previousStep = 0;
    std::set<Nanos> m_taken;           // by samples in a repeated hour
    Nanos m_firstOfHour = 0;           // the first time that was seen of the previous one's hour
    std::optional<Nanos> m_wentBackTo; // in that hour
    std::optional<Nanos> m_repeatedHour;
    std::int64_t m_count = 0;
    std::int64_t m_otherFalls = 0;
};

} // namespace headroom::reading
