#include "core/trace/text/name_table.h"

namespace headroom::reading {

std::uint32_t NameTable::insert(Text name, std::size_t at)
{
    const auto number = static_cast<std::uint32_t>(m_names.size());
    m_names.emplace_back().reserve(name.size() + textPadding);
    m_names.back() = name;
    m_slots[at] = {keyOf(name).start, static_cast<std::uint32_t>(name.size()), number};

    // A small table is kept very sparse: each collision is a branch that the processor mispredicts, row after row.
    const std::size_t slotsPerName = m_names.size() <= 256 ? 16 : 4;
    if (m_names.size() * slotsPerName > m_slots.size()) {
        --m_shift;
        for (const Slot& slot : std::exchange(m_slots, std::vector<Slot>(2 * m_slots.size()))) {
            if (slot.number == noNumber)
                continue;
            std::size_t place = keyOf(m_names[slot.number]).hash >> m_shift;
            while (m_slots[place].number != noNumber)
                place = (place + 1) & (m_slots.size() - 1);
            m_slots[place] = slot;
        }
    }
    return number;
}

} // namespace headroom::reading
