#pragma once

#include <QByteArray>

#include <span>
#include <vector>

namespace headroom::store {

// So many numbers fill one zstd block with each of their bytes.
constexpr std::size_t mostPackedNumbers = 1 << 17;

// Turns numbers, without loss, into bytes that are few or compress well: decimal fractions become integers, and
// integers small differences, in whichever coding is shortest. docs/project-file.md has the layout.
// Number is double, float, std::int64_t, int or std::uint32_t.
template <class Number>
QByteArray packColumn(std::span<const Number> numbers);

template <class Number>
std::vector<Number> unpackColumn(QByteArrayView packed);

} // namespace headroom::store
