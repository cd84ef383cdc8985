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
        // Most names fit a word, and lie in the first slot that is tried.
        if (name.size() - 1 < 8) {
            const std::uint64_t word = wordOf(name);
            const Slot& slot = m_slots[word * spreader >> m_shift];
            if (slot.start == word && slot.size == name.size()) [[likely]]
                return slot.number;
        }
        return search(name);
    }

    std::size_t size() const { return m_names.size(); }
    // Padded.
    Text name(std::size_t number) const { return m_names[number]; }

private:
    static constexpr std::uint32_t noNumber = 0xffffffff;
    static constexpr std::uint64_t spreader = 0x9e3779b97f4a7c15;

    struct Slot {
        std::uint64_t start = 0; // the name's first word
        std::uint32_t size = 0;
        std::uint32_t number = noNumber;
    };

    // Up to the first eight bytes of a text that is not empty.
    static std::uint64_t wordOf(Text text)
    {
        return qFromLittleEndian<quint64>(text.data()) & ~0ULL >> (64 - 8 * std::min<std::size_t>(8, text.size()));
    }

    Slot& slotOf(Text name);
    std::uint32_t search(Text name);

    std::vector<Slot> m_slots{16};
    int m_shift = 60; // takes a hash to a slot
    std::vector<std::string> m_names;
};

} // namespace headroom::reading
