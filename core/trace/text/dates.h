#pragma once

#include "core/base/time.h"
#include "core/trace/text/clues.h"

namespace headroom::reading {

// Times lie within this of 0, so that their differences cannot overflow: the years 1828 to 2112.
constexpr Nanos farthestTime = 4'500'000'000'000'000'000;
constexpr Nanos nanosPerHour = 3600 * nanosPerSecond;
constexpr Nanos nanosPerDay = 24 * nanosPerHour;

struct Moment {
    Nanos time = 0;
    bool isLocal = false; // a date that names no zone, counted as if it were UTC
};

// Reads the dates of one file, and gathers what they tell about the order of day and month.
class DateReader {
public:
    // `line` is where the current line's number is kept.
    DateReader(std::optional<DateOrder> order, const std::int64_t& line) : m_order(order), m_line(&line) {}

    // ISO 8601 and the usual spellings, with or without a time of day and a zone.
    std::optional<Moment> read(Text cell);

    Clues<DateOrder> clues;
    bool sawShortYear = false;

private:
    // The text around the seconds of the last date. A trace has many rows in a minute, which differ in nothing else.
    struct Minute {
        std::string before;
        std::string after;
        Moment start;
    };

    std::optional<Moment> readInLastMinute(Text cell) const;

    Minute m_lastMinute;
    std::optional<DateOrder> m_order;
    const std::int64_t* m_line;
};

// A duration as [days-]hours:minutes:seconds or minutes:seconds, the way Slurm writes it.
std::optional<Nanos> readElapsed(Text cell);

} // namespace headroom::reading
