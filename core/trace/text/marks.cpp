#include "core/trace/text/marks.h"

// Highway includes this file again for each instruction set, and picks among the results at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/trace/text/marks.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace headroom::reading::HWY_NAMESPACE { // NOLINT(readability-identifier-naming)

namespace simd = hwy::HWY_NAMESPACE;

constexpr std::size_t blockBytes = 64;
using Bytes = simd::CappedTag<std::int8_t, blockBytes>;

inline std::uint64_t bitsOf(simd::Mask<Bytes> mask)
{
    std::uint8_t bits[8] = {};
    simd::StoreMaskBits(Bytes(), mask, bits);
    return qFromLittleEndian<quint64>(bits);
}

MarkCount findMarksWithVectors(Text text, char separator, char quote, std::uint32_t* marks)
{
    const Bytes tag;
    const auto feeds = simd::Set(tag, '\n');
    const auto separators = simd::Set(tag, static_cast<std::int8_t>(separator));
    const auto quotes = simd::Set(tag, static_cast<std::int8_t>(quote));
    auto anyBits = simd::Zero(tag);
    MarkCount count;
    for (std::size_t start = 0; start < text.size(); start += blockBytes) {
        std::uint64_t parting = 0;
        std::uint64_t others = 0;
        for (std::size_t lane = 0; lane < blockBytes; lane += simd::Lanes(tag)) {
            const auto bytes = simd::LoadU(tag, reinterpret_cast<const std::int8_t*>(text.data() + start + lane));
            anyBits = simd::Or(anyBits, bytes);
            parting |= bitsOf(simd::Eq(bytes, separators)) << lane;
            others |= bitsOf(simd::Or(simd::Eq(bytes, feeds), simd::Eq(bytes, quotes))) << lane;
        }
        const std::uint64_t inText = ~0ULL >> (blockBytes - std::min(blockBytes, text.size() - start));
        std::uint64_t found = (parting | others) & inText;
        std::uint32_t* out = marks + count.marks;
        count.marks += std::popcount(found);
        count.separators += std::popcount(parting & inText);
        // Writing a fixed number, of which the spare ones are overwritten, saves a branch that cannot be predicted. The
        // top bit saves another, for 0.
        do {
#pragma GCC unroll 12
            for (int i = 0; i < 12; ++i) {
                *out++ = start + std::countr_zero(found | 1ULL << 63);
                found &= found - 1;
            }
        } while (found != 0);
    }
    count.isAscii = simd::AllFalse(tag, simd::Lt(anyBits, simd::Zero(tag)));
    return count;
}

} // namespace headroom::reading::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace headroom::reading {

HWY_EXPORT(findMarksWithVectors); // NOLINT(readability-identifier-naming)

MarkCount findMarks(Text text, char separator, char quote, std::uint32_t* marks)
{
    return HWY_DYNAMIC_DISPATCH(findMarksWithVectors)(text, separator, quote, marks);
}

} // namespace headroom::reading
#endif
