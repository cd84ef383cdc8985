#include "core/auction/seating.h"

#include <algorithm>
#include <unordered_map>

namespace headroom::auction {

Seating seatBids(const std::vector<Ticks>& sizeOfRank)
{
    struct SizeGroup {
        std::uint32_t count = 0;
        std::uint32_t row = 0;
    };
    std::unordered_map<Ticks, SizeGroup> groups;
    std::vector<Ticks> sizes;
    for (const Ticks size : sizeOfRank)
        if (groups[size].count++ == 0)
            sizes.push_back(size);
    std::ranges::sort(sizes);

    Seating seating;
    std::vector<Seating::Row>& rows = seating.rows;
    std::vector<std::uint32_t> nextSeat; // of each row
    std::uint32_t seats = 0;
    for (std::size_t index = 0; index < sizes.size(); ++index) {
        if (index * Seating::mostRows / sizes.size() >= rows.size()) {
            rows.push_back({.smallest = sizes[index]});
            nextSeat.push_back(seats++);
        }
        SizeGroup& group = groups[sizes[index]];
        group.row = static_cast<std::uint32_t>(rows.size() - 1);
        seats += group.count;
        rows.back().largest = sizes[index];
        rows.back().lastSeat = seats - 1;
    }

    seating.rankInSeat.assign(seats, nobody);
    seating.sizeInSeat.assign(seats, 0);
    for (Rank rank = 0; rank < sizeOfRank.size(); ++rank) {
        const std::uint32_t row = groups[sizeOfRank[rank]].row;
        const std::uint32_t seat = nextSeat[row]++;
        seating.seatOfRank.push_back({seat, row});
        seating.rankInSeat[seat] = rank;
        seating.sizeInSeat[seat] = sizeOfRank[rank];
    }
    return seating;
}

} // namespace headroom::auction
