// The stored forms of numbers and of requests: any bytes are read or refused, and any numbers come back to the bit.

#include "core/base/error.h"
#include "core/store/columns.h"
#include "core/trace/requests.h"
#include "tests/fuzz/require.h"

#include <zstd.h>

#include <algorithm>
#include <array>

using namespace headroom;
using fuzz::require;

namespace {

template <class Number>
std::vector<Number> numbersIn(QByteArrayView bytes)
{
    std::vector<Number> numbers(bytes.size() / sizeof(Number));
    std::copy_n(bytes.data(), numbers.size() * sizeof(Number), reinterpret_cast<char*>(numbers.data()));
    return numbers;
}

template <class Number>
void requireSurvival(const std::vector<Number>& numbers)
{
    const auto isSame = [](Number one, Number other) {
        return (std::isnan(one) && std::isnan(other)) || (one == other && std::signbit(one) == std::signbit(other));
    };
    require(std::ranges::equal(store::unpackColumn<Number>(store::packColumn<Number>(numbers)), numbers, isSame));
}

template <class Number>
void tryColumn(QByteArrayView bytes)
{
    constexpr std::size_t mostRepacked = 1000;
    requireSurvival(numbersIn<Number>(bytes));
    std::vector<Number> numbers = store::unpackColumn<Number>(bytes);
    numbers.resize(std::min(numbers.size(), mostRepacked));
    requireSurvival(numbers);
}

// The first byte is the count, and the rest what the frame expands to.
void tryBlock(QByteArrayView bytes)
{
    const QByteArrayView plain = bytes.sliced(1);
    RequestBlock block{.totals = {.count = static_cast<std::uint8_t>(bytes.front())}};
    block.packed.resize(static_cast<qsizetype>(ZSTD_compressBound(plain.size())));
    block.packed.resize(
        static_cast<qsizetype>(ZSTD_compress(block.packed.data(), block.packed.size(), plain.data(), plain.size(), 1)));
    require(std::ssize(unpack(block).op) == block.totals.count);
}

} // namespace

// The first byte chooses what the rest is taken for.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    if (size < 2)
        return -1;
    constexpr std::array trials{tryColumn<double>, tryColumn<float>, tryColumn<std::int64_t>, tryColumn<int>, tryBlock};
    try {
        trials[data[0] % trials.size()](QByteArrayView(data + 1, static_cast<qsizetype>(size - 1)));
    } catch (const Error& error) {
        require(!error.message().isEmpty());
    }
    return 0;
}
