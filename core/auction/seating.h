#pragma once

#include <cstdint>
#include <limits>
#include <vector>

namespace headroom::auction {

// Sizes as whole numbers, so that their sums are exact. The pool at its widest has 1e8 to 1e9 ticks.
using Ticks = std::int32_t;
// A bid's place in the order in which the mechanism looks at bids; 0 is the first.
using Rank = std::uint32_t;
constexpr Rank nobody = std::numeric_limits<Rank>::max();

// Gives each bid of a book a seat, in rows by size and by rank within a row. A row holds one size, unless the book has
// more sizes than there are rows, and ends in a seat for `nobody`.
struct Seating {
    static constexpr std::size_t mostRows = 64;

    struct Seat {
        std::uint32_t number = 0;
        std::uint32_t row = 0;
    };
    struct Row {
        Ticks smallest = 0;
        Ticks largest = 0;
        std::uint32_t lastSeat = 0;
    };

    std::vector<Row> rows; // by size
    std::vector<Seat> seatOfRank;
    std::vector<Rank> rankInSeat;
    std::vector<Ticks> sizeInSeat;
};

Seating seatBids(const std::vector<Ticks>& sizeOfRank);

} // namespace headroom::auction
