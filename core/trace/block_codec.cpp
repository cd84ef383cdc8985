#include "core/trace/block_codec.h"

#include "core/base/error.h"

#include <QtEndian>

#include <zstd.h>

#include <algorithm>
#include <bit>
#include <memory>
#include <numeric>
#include <span>

// A block is one Zstandard frame of: the steps between times, the sizes, and a byte for each operation. A column of
// numbers is its common divisor (8 bytes), the width of the quotients (1 byte), and then their bytes plane by plane.
// Each plane ends a Zstandard block, so that it gets a code of its own.

namespace headroom {
namespace {

constexpr std::size_t columnHeadBytes = 9;

std::size_t mostPlainBytes(std::size_t count)
{
    return 2 * columnHeadBytes + 17 * count;
}

class FrameWriter {
public:
    explicit FrameWriter(std::size_t plainBytes) : m_buffer(ZSTD_compressBound(plainBytes) + 256)
    {
        ZSTD_CCtx_reset(context(), ZSTD_reset_session_only);
        ZSTD_CCtx_setParameter(context(), ZSTD_c_compressionLevel, 1);
        ZSTD_CCtx_setParameter(context(), ZSTD_c_checksumFlag, 1);
    }

    void write(const void* bytes, std::size_t count, ZSTD_EndDirective end)
    {
        ZSTD_inBuffer input{bytes, count, 0};
        if (ZSTD_isError(ZSTD_compressStream2(context(), &m_output, &input, end)))
            throw std::bad_alloc();
    }

    QByteArray bytes() const { return {m_buffer.data(), static_cast<qsizetype>(m_output.pos)}; }

private:
    static ZSTD_CCtx* context()
    {
        thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> own(ZSTD_createCCtx(), ZSTD_freeCCtx);
        return own.get();
    }

    std::vector<char> m_buffer;
    ZSTD_outBuffer m_output{m_buffer.data(), m_buffer.size(), 0};
};

void writeColumn(FrameWriter& frame, std::vector<std::uint64_t>& numbers)
{
    std::uint64_t divisor = 0;
    for (std::size_t i = 0; i < numbers.size() && divisor != 1; ++i) {
        if (divisor == 0 || numbers[i] % divisor != 0)
            divisor = std::gcd(divisor, numbers[i]);
    }
    std::uint64_t usedBits = 0;
    for (std::uint64_t& number : numbers) {
        if (divisor > 1)
            number /= divisor;
        usedBits |= number;
    }
    const int width = static_cast<int>(std::bit_width(usedBits) + 7) / 8;
    std::array<std::uint8_t, columnHeadBytes> head{};
    qToLittleEndian<quint64>(divisor, head.data());
    head.back() = width;
    frame.write(head.data(), head.size(), ZSTD_e_continue);

    std::vector<std::uint8_t> plane(numbers.size());
    for (int byte = 0; byte < width; ++byte) {
        std::ranges::transform(numbers, plane.begin(), [byte](std::uint64_t number) { return number >> (8 * byte); });
        frame.write(plane.data(), plane.size(), ZSTD_e_flush);
    }
}

[[noreturn]] void refuseBlock()
{
    throw Error(tr("A stored trace is damaged. Import it again."));
}

std::span<const std::uint8_t> takeBytes(std::span<const std::uint8_t>& bytes, std::size_t count)
{
    if (bytes.size() < count)
        refuseBlock();
    return std::exchange(bytes, bytes.subspan(count)).first(count);
}

// `numbers` start as zeros.
void readColumn(std::span<const std::uint8_t>& bytes, std::span<std::int64_t> numbers)
{
    const auto head = takeBytes(bytes, columnHeadBytes);
    const auto divisor = qFromLittleEndian<quint64>(head.data());
    if (head.back() > 8)
        refuseBlock();
    for (int byte = 0; byte < head.back(); ++byte) {
        const auto plane = takeBytes(bytes, numbers.size());
        const std::uint64_t weight = divisor << (8 * byte);
        for (std::size_t i = 0; i < numbers.size(); ++i)
            numbers[i] = static_cast<std::int64_t>(static_cast<std::uint64_t>(numbers[i]) + plane[i] * weight);
    }
}

} // namespace

QByteArray encodeBlock(const Requests& requests, std::size_t from, std::size_t to)
{
    FrameWriter frame(mostPlainBytes(to - from));
    std::vector<std::uint64_t> numbers(requests.time.data() + from, requests.time.data() + to);
    std::adjacent_difference(numbers.begin(), numbers.end(), numbers.begin());
    numbers.front() = 0; // the block's totals hold the first time
    writeColumn(frame, numbers);
    numbers.assign(requests.size.data() + from, requests.size.data() + to);
    writeColumn(frame, numbers);
    frame.write(requests.op.data() + from, to - from, ZSTD_e_end);
    return frame.bytes();
}

void decodeBlock(const RequestBlock& block, Requests& requests)
{
    const auto count = static_cast<std::size_t>(block.totals.count);
    if (count > blockRequests)
        refuseBlock();
    thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
    thread_local std::vector<std::uint8_t> plain(mostPlainBytes(blockRequests));
    const std::size_t length =
        ZSTD_decompressDCtx(context.get(), plain.data(), plain.size(), block.packed.constData(), block.packed.size());
    if (ZSTD_isError(length))
        refuseBlock();

    const std::size_t start = requests.count();
    requests.resize(start + count);
    std::span<const std::uint8_t> bytes(plain.data(), length);
    const auto times = std::span(requests.time).subspan(start);
    readColumn(bytes, times);
    auto now = static_cast<std::uint64_t>(block.totals.first);
    for (Nanos& time : times)
        time = static_cast<Nanos>(now += static_cast<std::uint64_t>(time));
    readColumn(bytes, std::span(requests.size).subspan(start));
    std::ranges::transform(takeBytes(bytes, count), requests.op.data() + start,
                           [](std::uint8_t op) { return std::min(static_cast<Op>(op), Op::Unknown); });
    if (!bytes.empty())
        refuseBlock();
}

} // namespace headroom
