#include "core/trace/text/marks.h"

// Highway includes this file again for each instruction set, and picks among the results at run time.
#define HWY_DISABLED_TARGETS HWY_SSE4
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/trace/text/marks.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace headroom::reading::HWY_NAMESPACE { // NOLINT(readability-identifier-naming)

namespace simd = hwy::HWY_NAMESPACE;

bool findMarksWithVectors(Text text, char separator, char quote, std::uint32_t* marks)
{
    constexpr std::size_t blockBytes = 64;
    const simd::CappedTag<std::int8_t, blockBytes> tag;
    const auto feeds = simd::Set(tag, '\n');
    const auto separators = simd::Set(tag, static_cast<std::int8_t>(separator));
    const auto quotes = simd::Set(tag, static_cast<std::int8_t>(quote));
    auto anyBits = simd::Zero(tag);
    for (std::size_t start = 0; start < text.size(); start += blockBytes) {
        std::uint64_t found = 0;
        for (std::size_t lane = 0; lane < blockBytes; lane += simd::Lanes(tag)) {
            const auto bytes = simd::LoadU(tag, reinterpret_cast<const std::int8_t*>(text.data() + start + lane));
            anyBits = simd::Or(anyBits, bytes);
            const auto isMark =
                simd::Or(simd::Or(simd::Eq(bytes, feeds), simd::Eq(bytes, separators)), simd::Eq(bytes, quotes));
            std::uint8_t bits[8] = {};
            simd::StoreMaskBits(tag, isMark, bits);
            found |= qFromLittleEndian<quint64>(bits) << lane;
        }
        // Writing a fixed number, of which the spare ones are overwritten, saves a branch that cannot be predicted.
        std::uint32_t* out = marks;
        marks += std::popcount(found);
        do {
#pragma GCC unroll 12
            for (int i = 0; i < 12; ++i) {
                *out++ = start + std::countr_zero(found);
                found &= found - 1;
            }
        } while (found != 0);
    }
    return simd::AllFalse(tag, simd::Lt(anyBits, simd::Zero(tag)));
}

} // namespace headroom::reading::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace headroom::reading {

HWY_EXPORT(findMarksWithVectors); // NOLINT(readability-identifier-naming)

bool findMarks(Text text, char separator, char quote, std::uint32_t* marks)
{
    return HWY_DYNAMIC_DISPATCH(findMarksWithVectors)(text, separator, quote, marks);
}

} // namespace headroom::reading
#endif
