#pragma once

#include "core/scenario/health_inputs.h"

#include <array>

namespace headroom::health {

// An array with an entry for each value of an enum.
template <class Enum, class T, std::size_t Size = static_cast<std::size_t>(Enum::Count)>
struct EnumArray {
    std::array<T, Size> items{};

    static EnumArray all(const T& value)
    {
        EnumArray filled;
        filled.items.fill(value);
        return filled;
    }
    T& operator[](Enum key) { return items[static_cast<std::size_t>(key)]; }
    const T& operator[](Enum key) const { return items[static_cast<std::size_t>(key)]; }
};

constexpr std::array resources{Resource::Cpu, Resource::Memory, Resource::Disk, Resource::Network};

template <class T>
using PerResource = EnumArray<Resource, T, resources.size()>;

// As in JSON: "cpu".
QString resourceKey(Resource resource);
// As in a heading: "CPU".
QString resourceTitle(Resource resource);

} // namespace headroom::health
