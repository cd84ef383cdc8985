#pragma once

#include "core/trace/text/cell.h"

#include <string>
#include <vector>

namespace headroom::reading {

// Numbers names from 0, in the order they are first seen. It is asked once for every row of a file.
class NameTable {
public:
    // `name` must be padded.
    std::uint32_t numberOf(Text name)
    {
        const Key key = keyOf(name);
        for (std::size_t at = key.hash >> m_shift;; at = (at + 1) & (m_slots.size() - 1)) {
            const Slot& slot = m_slots[at];
            if (slot.number == noNumber)
                return insert(name, at);
            if (slot.start == key.start && slot.size == name.size() &&
                (name.size() <= 8 || m_names[slot.number] == name))
                return slot.number;
        }
    }

    std::size_t size() const { return m_names.size(); }
    // Padded.
    Text name(std::size_t number) const { return m_names[number]; }

private:
    static constexpr std::uint32_t noNumber = 0xffffffff;

    struct Key {
        std::uint64_t start = 0; // the first eight bytes, which are the whole of most names
        std::uint64_t hash = 0;
    };
    struct Slot {
        std::uint64_t start = 0;
        std::uint32_t size = 0;
        std::uint32_t number = noNumber;
    };

    static Key keyOf(Text name)
    {
        const auto mix = [](std::uint64_t bits) {
            bits *= 0x9e3779b97f4a7c15;
            return (bits ^ (bits >> 32)) * 0xbf58476d1ce4e5b9;
        };
        const auto wordAt = [&](std::size_t at) {
            return highBytes(name.data() + at, std::min<std::size_t>(8, name.size() - at));
        };
        if (name.empty())
            return {};
        Key key{.start = wordAt(0)};
        key.hash = mix(key.start ^ (key.start >> 32));
        for (std::size_t at = 8; at < name.size(); at += 8)
            key.hash = mix(std::rotl(key.hash, 23) ^ std::rotl(wordAt(at), 32));
        return key;
    }

    std::uint32_t insert(Text name, std::size_t at);

    std::vector<Slot> m_slots{16};
    int m_shift = 60; // takes a hash to a slot
    std::vector<std::string> m_names;
};

} // namespace headroom::reading
