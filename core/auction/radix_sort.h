#pragma once

#include "core/base/progress.h"

#include <array>
#include <numeric>
#include <vector>

namespace headroom::auction {

// Sorts stably by a 64-bit key, a byte at a time: several times as fast as comparing, on a large book.
template <class Item, class Key>
void radixSort(std::vector<Item>& items, Key keyOf, const Progress& progress)
{
    std::vector<Item> sorted(items.size());
    for (int shift = 0; shift < 64; shift += 8) {
        progress.check();
        const auto byteOf = [&](const Item& item) { return (keyOf(item) >> shift) & 255; };
        std::array<std::size_t, 256> place{};
        for (const Item& item : items)
            ++place[byteOf(item)];
        std::exclusive_scan(place.begin(), place.end(), place.begin(), std::size_t(0));
        for (const Item& item : items)
            sorted[place[byteOf(item)]++] = item;
        items.swap(sorted);
    }
}

} // namespace headroom::auction
