#include "core/store/columns.h"

#include "core/base/error.h"
#include "core/store/database.h"
#include "core/store/range_coder.h"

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

// Sums and means of decimals miss a decimal by a few of the smallest steps of their type. These bits count those.
constexpr int slipBits = 3;
constexpr Word noSlip = 1 << (slipBits - 1);

enum class Coding : quint8 { Planes, CodedSteps, CodedOffsets };

struct ColumnHeader {
    quint64_le base;   // the first word, or the lowest for offsets
    quint64_le stride; // divides every difference of words
    quint32_le count;
    quint8 width; // of the widest difference: in bytes for planes, and otherwise in bits
    Coding coding;
    quint8 decimals;
    quint8 slipBits;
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

template <class Real>
Real fromWord(Word word, const ColumnHeader& header)
{
    using Bits = BitsOf<Real>;
    if (header.decimals == asBits)
        return std::bit_cast<Real>(static_cast<Bits>(word));
    if (header.slipBits == 0)
        return fromDecimal<Real>(word, header.decimals);
    const Real near = fromDecimal<Real>(static_cast<std::int64_t>(word) >> slipBits, header.decimals);
    return std::bit_cast<Real>(static_cast<Bits>(std::bit_cast<Bits>(near) + word % (2 * noSlip) - noSlip));
}

// Nothing unless fromWord() gives back the very same bits.
template <class Real>
std::optional<Word> toWord(Real value, const ColumnHeader& header)
{
    using Bits = BitsOf<Real>;
    if (std::isnan(value))
        return header.slipBits == 0 ? 0 : noSlip;
    const double scaled = static_cast<double>(value) * powersOfTen[header.decimals];
    if (std::abs(scaled) > 1e15)
        return {};
    const auto whole = static_cast<std::int64_t>(scaled + std::copysign(0.5, scaled));
    const auto word = static_cast<Word>(whole >= 0 ? whole + 1 : whole);
    const Bits slip = std::bit_cast<Bits>(value) - std::bit_cast<Bits>(fromDecimal<Real>(word, header.decimals));
    if (header.slipBits == 0)
        return slip == 0 ? std::optional(word) : std::nullopt;
    const Bits raised = slip + noSlip;
    return raised < 2 * noSlip ? std::optional(word << slipBits | raised) : std::nullopt;
}

// Fills `words` with the fewest decimals that hold every number, or else with their bits, and says which in `header`.
template <class Real>
void realsToWords(std::span<const Real> numbers, std::vector<Word>& words, ColumnHeader& header)
{
    for (std::size_t decimals = 0; decimals < powersOfTen.size(); ++decimals) {
        header.decimals = decimals;
        for (const int bits : {0, slipBits}) {
            header.slipBits = bits;
            std::size_t done = 0;
            for (std::optional<Word> word; done < numbers.size() && (word = toWord(numbers[done], header)); ++done)
                words[done] = *word;
            if (done == numbers.size())
                return;
        }
    }
    std::ranges::transform(numbers, words.begin(), [](Real value) { return std::bit_cast<BitsOf<Real>>(value); });
    header.decimals = asBits;
    header.slipBits = 0;
}

bool isDownward(Word step)
{
    return static_cast<std::int64_t>(step) < 0;
}

Word magnitude(Word step)
{
    return isDownward(step) ? -step : step;
}

// Words as small multiples of a stride.
struct Differences {
    Word base = 0;
    Word stride = 0;
    std::vector<Word> multiples;

    int widestBits() const
    {
        return static_cast<int>(std::bit_width(std::reduce(multiples.begin(), multiples.end(), Word(), std::bit_or())));
    }
    // Of its start, which is enough to choose by.
    qsizetype trialSize() const
    {
        return rangeEncode(std::span(multiples).first(std::min<std::size_t>(multiples.size(), 256)), widestBits())
            .size();
    }
};

// From each word to the next, zigzag-coded. All arithmetic wraps around, so any words survive.
Differences stepsOf(const std::vector<Word>& words)
{
    Differences steps{.base = words.empty() ? 0 : words.front(), .multiples = words};
    Word stride = 0;
    Word previous = steps.base;
    for (Word& word : steps.multiples) {
        word -= std::exchange(previous, word);
        if (stride != 1 && (stride == 0 || magnitude(word) % stride != 0))
            stride = std::gcd(stride, magnitude(word));
    }
    for (Word& word : steps.multiples)
        word = 2 * (stride > 1 ? magnitude(word) / stride : magnitude(word)) - (isDownward(word) ? 1 : 0);
    steps.stride = stride;
    return steps;
}

// From the lowest word. Nothing if steps that wrapped around gave a stride that does not divide these.
std::optional<Differences> offsetsOf(std::vector<Word> words, Word stride)
{
    const Word lowest = std::ranges::min(words, {}, [](Word word) { return static_cast<std::int64_t>(word); });
    for (Word& word : words) {
        word -= lowest;
        if (stride > 1 && word % stride != 0)
            return {};
        word = stride > 1 ? word / stride : word;
    }
    return Differences{lowest, stride, std::move(words)};
}

QByteArray packAs(Coding coding, const Differences& differences, ColumnHeader header)
{
    const std::vector<Word>& multiples = differences.multiples;
    header.base = differences.base;
    header.stride = differences.stride;
    header.coding = coding;
    header.width = coding == Coding::Planes ? (differences.widestBits() + 7) / 8 : differences.widestBits();
    QByteArray packed(reinterpret_cast<const char*>(&header), sizeof header);
    if (coding != Coding::Planes)
        return packed + rangeEncode(multiples, header.width);
    packed.resize(sizeof header + multiples.size() * header.width);
    char* next = packed.data() + sizeof header;
    for (int shift = 0; shift < 8 * header.width; shift += 8)
        next = std::ranges::transform(multiples, next, [=](Word word) { return static_cast<char>(word >> shift); }).out;
    return packed;
}

// Planes suit what repeats, as zstd finds that, and they are the quickest. The range coder suits noise. Steps suit
// words that follow a trend, and offsets those that do not.
QByteArray packWords(const std::vector<Word>& words, const ColumnHeader& header)
{
    constexpr int mostCodedBits = 40; // wider words are noise that nothing shortens
    const Differences steps = stepsOf(words);
    QByteArray planes = packAs(Coding::Planes, steps, header);
    if (const int bits = steps.widestBits(); bits <= 2 || bits > mostCodedBits)
        return planes;
    const qsizetype planesSize = compressChunk(planes).size();
    if (8 * planesSize < std::ssize(words))
        return planes;
    const std::optional<Differences> offsets = offsetsOf(words, steps.stride);
    const QByteArray coded = offsets && offsets->trialSize() < steps.trialSize()
                                 ? packAs(Coding::CodedOffsets, *offsets, header)
                                 : packAs(Coding::CodedSteps, steps, header);
    return coded.size() < planesSize ? coded : planes;
}

ColumnHeader headerOf(QByteArrayView packed)
{
    ColumnHeader header{};
    std::copy_n(packed.data(), std::min<std::size_t>(packed.size(), sizeof header), reinterpret_cast<char*>(&header));
    const bool knownWords = (header.decimals < powersOfTen.size() || header.decimals == asBits) &&
                            (header.slipBits == 0 || header.slipBits == slipBits);
    const qsizetype rest = packed.size() - static_cast<qsizetype>(sizeof header);
    const bool knownCoding = header.coding == Coding::Planes
                                 ? header.width <= sizeof(Word) && rest == qsizetype{header.count} * header.width
                                 : header.coding <= Coding::CodedOffsets && header.width <= 64 && rest > 0;
    if (!knownWords || !knownCoding || header.count > mostPackedNumbers)
        throw Error(tr("The project holds a column of numbers that cannot be read."));
    return header;
}

std::vector<Word> unpackWords(const ColumnHeader& header, QByteArrayView bytes)
{
    std::vector<Word> words(header.count);
    if (header.coding == Coding::Planes) {
        const char* next = bytes.data();
        for (int shift = 0; shift < 8 * header.width; shift += 8)
            for (Word& word : words)
                word |= Word{static_cast<quint8>(*next++)} << shift;
    } else {
        rangeDecode(bytes, header.width, words);
    }
    Word base = header.base;
    const Word stride = header.stride;
    for (Word& word : words)
        word =
            header.coding == Coding::CodedOffsets ? base + word* stride : base += ((word >> 1) ^ -(word & 1)) * stride;
    return words;
}

} // namespace

template <class Number>
QByteArray packColumn(std::span<const Number> numbers)
{
    std::vector<Word> words(numbers.size());
    ColumnHeader header{};
    header.count = words.size();
    header.decimals = asBits;
    if constexpr (std::is_floating_point_v<Number>)
        realsToWords(numbers, words, header);
    else
        std::ranges::copy(numbers, words.begin());
    return packWords(words, header);
}

template <class Number>
std::vector<Number> unpackColumn(QByteArrayView packed)
{
    const ColumnHeader header = headerOf(packed);
    std::vector<Number> numbers(header.count);
    std::ranges::transform(unpackWords(header, packed.sliced(sizeof header)), numbers.begin(), [=](Word word) {
        if constexpr (std::is_floating_point_v<Number>)
            return fromWord<Number>(word, header);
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
