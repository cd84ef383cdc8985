#include "core/store/columns.h"

#include "core/base/error.h"

#include <QtEndian>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <optional>

namespace headroom::store {
namespace {

using Word = std::uint64_t;

constexpr std::array powersOfTen{1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
constexpr quint8 asBits = 255; // in place of a count of decimals

struct ColumnHeader {
    quint64_le first;
    quint64_le stride; // divides every step
    quint32_le count;
    quint16_le stepBytes;
    quint16_le decimals;
};
static_assert(sizeof(ColumnHeader) == 24);

template <class Real>
using BitsOf = std::conditional_t<sizeof(Real) == sizeof(Word), Word, std::uint32_t>;

// Word 0 is NaN; the scaled values from 0 up are moved up by one to make room for it.
template <class Real>
Real fromDecimal(Word word, std::size_t decimals)
{
    const auto scaled = static_cast<std::int64_t>(word);
    if (scaled == 0)
        return std::numeric_limits<Real>::quiet_NaN();
    return static_cast<Real>(static_cast<double>(scaled > 0 ? scaled - 1 : scaled) / powersOfTen[decimals]);
}

// Nothing unless fromDecimal() gives back the very same bits.
template <class Real>
std::optional<Word> toDecimal(Real value, std::size_t decimals)
{
    if (std::isnan(value))
        return 0;
    const double scaled = static_cast<double>(value) * powersOfTen[decimals];
    if (std::abs(scaled) > 1e15)
        return {};
    const auto whole = static_cast<std::int64_t>(scaled + std::copysign(0.5, scaled));
    const auto word = static_cast<Word>(whole >= 0 ? whole + 1 : whole);
    if (std::bit_cast<BitsOf<Real>>(fromDecimal<Real>(word, decimals)) != std::bit_cast<BitsOf<Real>>(value))
        return {};
    return word;
}

// Fills `words`, and returns the fewest decimals that hold every number, or asBits.
template <class Real>
std::size_t realsToWords(std::span<const Real> numbers, std::vector<Word>& words)
{
    for (std::size_t decimals = 0; decimals < powersOfTen.size(); ++decimals) {
        std::size_t done = 0;
        for (std::optional<Word> word; done < numbers.size() && (word = toDecimal(numbers[done], decimals)); ++done)
            words[done] = *word;
        if (done == numbers.size())
            return decimals;
    }
    std::ranges::transform(numbers, words.begin(), [](Real value) { return std::bit_cast<BitsOf<Real>>(value); });
    return asBits;
}

bool isDownward(Word step)
{
    return static_cast<std::int64_t>(step) < 0;
}

Word magnitude(Word step)
{
    return isDownward(step) ? -step : step;
}

// All arithmetic wraps around, so any words survive.
QByteArray packWords(std::vector<Word> words, std::size_t decimals)
{
    const Word first = words.empty() ? 0 : words.front();
    Word stride = 0;
    Word previous = first;
    for (Word& word : words) {
        word -= std::exchange(previous, word);
        if (stride != 1 && (stride == 0 || magnitude(word) % stride != 0))
            stride = std::gcd(stride, magnitude(word));
    }
    Word usedBits = 0;
    for (Word& word : words) {
        word = 2 * (stride > 1 ? magnitude(word) / stride : magnitude(word)) - (isDownward(word) ? 1 : 0);
        usedBits |= word;
    }

    const ColumnHeader header{quint64_le(first), quint64_le(stride), quint32_le(words.size()),
                              quint16_le((std::bit_width(usedBits) + 7) / 8), quint16_le(decimals)};
    QByteArray packed(reinterpret_cast<const char*>(&header), sizeof header);
    packed.resize(sizeof header + words.size() * header.stepBytes);
    char* next = packed.data() + sizeof header;
    for (int shift = 0; shift < 8 * header.stepBytes; shift += 8)
        next = std::ranges::transform(words, next, [=](Word word) { return static_cast<char>(word >> shift); }).out;
    return packed;
}

ColumnHeader headerOf(QByteArrayView packed)
{
    ColumnHeader header{};
    std::copy_n(packed.data(), std::min<std::size_t>(packed.size(), sizeof header), reinterpret_cast<char*>(&header));
    const bool knownDecimals = header.decimals < powersOfTen.size() || header.decimals == asBits;
    if (!knownDecimals || header.stepBytes > sizeof(Word) || header.count > mostPackedNumbers ||
        std::cmp_not_equal(packed.size(), sizeof header + std::size_t{header.count} * header.stepBytes))
        throw Error(tr("The project holds a column of numbers that cannot be read."));
    return header;
}

std::vector<Word> unpackWords(const ColumnHeader& header, const char* next)
{
    std::vector<Word> words(header.count);
    for (int shift = 0; shift < 8 * header.stepBytes; shift += 8)
        for (Word& word : words)
            word |= Word{static_cast<quint8>(*next++)} << shift;
    Word previous = header.first;
    const Word stride = header.stride;
    for (Word& word : words)
        word = previous += ((word >> 1) ^ -(word & 1)) * stride;
    return words;
}

} // namespace

template <class Number>
QByteArray packColumn(std::span<const Number> numbers)
{
    std::vector<Word> words(numbers.size());
    std::size_t decimals = asBits;
    if constexpr (std::is_floating_point_v<Number>)
        decimals = realsToWords(numbers, words);
    else
        std::ranges::copy(numbers, words.begin());
    return packWords(std::move(words), decimals);
}

template <class Number>
std::vector<Number> unpackColumn(QByteArrayView packed)
{
    const ColumnHeader header = headerOf(packed);
    const std::size_t decimals = header.decimals;
    std::vector<Number> numbers(header.count);
    std::ranges::transform(unpackWords(header, packed.data() + sizeof header), numbers.begin(), [=](Word word) {
        if constexpr (std::is_floating_point_v<Number>)
            return decimals == asBits ? std::bit_cast<Number>(static_cast<BitsOf<Number>>(word))
                                      : fromDecimal<Number>(word, decimals);
        else
            return static_cast<Number>(word);
    });
    return numbers;
}

template QByteArray packColumn(std::span<const double>);
template QByteArray packColumn(std::span<const float>);
template QByteArray packColumn(std::span<const std::int64_t>);
template QByteArray packColumn(std::span<const int>);
template QByteArray packColumn(std::span<const std::uint32_t>);
template std::vector<double> unpackColumn(QByteArrayView);
template std::vector<float> unpackColumn(QByteArrayView);
template std::vector<std::int64_t> unpackColumn(QByteArrayView);
template std::vector<int> unpackColumn(QByteArrayView);
template std::vector<std::uint32_t> unpackColumn(QByteArrayView);

} // namespace headroom::store
