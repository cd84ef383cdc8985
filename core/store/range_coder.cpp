// Project files hold what this writes, so its every constant must stay as it is.

#include "core/store/range_coder.h"

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

namespace headroom::store {
namespace {

constexpr std::uint32_t narrowestRange = 1 << 24;

// The chance that one yes-or-no question is answered with 0: the share so far, and later that of recent answers.
class Odds {
public:
    std::uint32_t partOf(std::uint32_t range) const { return (range >> 16) * m_ofZero; }

    void learn(bool bit)
    {
        static constexpr std::array weights = [] {
            std::array<int, 254> all{};
            for (std::size_t seen = 0; seen < all.size(); ++seen)
                all[seen] = static_cast<int>(32768 / (seen + 2));
            return all;
        }();
        m_ofZero += ((bit ? 32 : 65504) - m_ofZero) * weights[m_seen] >> 15;
        m_seen += m_seen + 1U < weights.size() ? 1 : 0;
    }

private:
    std::uint16_t m_ofZero = 32768; // in 65,536ths
    std::uint8_t m_seen = 0;
};

// Both coders have the same two calls, which return what was coded. The decoder ignores the values that it is given.
class RangeEncoder {
public:
    bool codeBit(bool bit, const Odds& odds)
    {
        const std::uint32_t ofZero = odds.partOf(m_range);
        narrow(bit ? ofZero : 0, bit ? m_range - ofZero : ofZero);
        return bit;
    }

    std::uint32_t codePlain(std::uint32_t value, int bits)
    {
        narrow(value * (m_range >> bits), m_range >> bits);
        return value;
    }

    // One more byte lands within the range, whatever follows it: the decoder goes on with zeros.
    QByteArray finish()
    {
        narrow(narrowestRange - 1, narrowestRange - 1);
        return {reinterpret_cast<const char*>(m_bytes.data()), std::ssize(m_bytes)};
    }

private:
    void narrow(std::uint32_t start, std::uint32_t size)
    {
        m_low += start;
        bool carries = m_low < start;
        for (auto byte = m_bytes.rbegin(); carries; ++byte)
            carries = ++*byte == 0;
        for (m_range = size; m_range < narrowestRange; m_range <<= 8, m_low <<= 8)
            m_bytes.push_back(m_low >> 24);
    }

    std::vector<std::uint8_t> m_bytes;
    std::uint32_t m_low = 0;
    std::uint32_t m_range = ~0U;
};

class RangeDecoder {
public:
    explicit RangeDecoder(QByteArrayView bytes) : m_next(bytes.begin()), m_end(bytes.end())
    {
        for (int byte = 0; byte < 4; ++byte)
            takeByte();
    }

    bool codeBit(bool /*bit*/, const Odds& odds)
    {
        const std::uint32_t ofZero = odds.partOf(m_range);
        const bool bit = m_offset >= ofZero;
        narrow(bit ? ofZero : 0, bit ? m_range - ofZero : ofZero);
        return bit;
    }

    std::uint32_t codePlain(std::uint32_t /*value*/, int bits)
    {
        const std::uint32_t value = m_offset / (m_range >> bits);
        narrow(value * (m_range >> bits), m_range >> bits);
        return value;
    }

private:
    void takeByte() { m_offset = m_offset << 8 | (m_next == m_end ? 0 : static_cast<std::uint8_t>(*m_next++)); }

    void narrow(std::uint32_t start, std::uint32_t size)
    {
        m_offset -= start;
        for (m_range = size; m_range < narrowestRange; m_range <<= 8)
            takeByte();
    }

    const char* m_next;
    const char* m_end;
    std::uint32_t m_offset = 0; // of the coded number within the range
    std::uint32_t m_range = ~0U;
};

// A word is its count of bits, then the first bits after its leading 1, then the rest, which are taken as noise.
class WordModel {
public:
    explicit WordModel(int widest) : m_widthBits(static_cast<int>(std::bit_width(static_cast<unsigned>(widest)))) {}

    template <class Coder>
    std::uint64_t code(Coder& coder, std::uint64_t word)
    {
        const int width =
            std::min(codeTree(coder, std::bit_width(word), m_widthBits, m_widths) - (1 << m_widthBits), 64);
        if (width == 0)
            return 0;
        int left = std::max(width - 1 - learntBits, 0);
        std::uint64_t coded = codeTree(coder, word >> left, width - 1 - left, m_leads[width]);
        while (left > 0) {
            const int bits = std::min(left, 8);
            left -= bits;
            coded = coded << bits | coder.codePlain((word >> left) & ((1U << bits) - 1), bits);
        }
        return coded;
    }

private:
    static constexpr int learntBits = 3;

    // The low `bits` of a value, each with odds of its own for all that came before it. Returns them after a 1.
    template <class Coder>
    static int codeTree(Coder& coder, std::uint64_t value, int bits, std::span<Odds> tree)
    {
        int node = 1;
        while (bits-- > 0) {
            const bool bit = coder.codeBit(((value >> bits) & 1) != 0, tree[node]);
            tree[node].learn(bit);
            node = 2 * node + (bit ? 1 : 0);
        }
        return node;
    }

    int m_widthBits;
    std::array<Odds, 128> m_widths;
    std::array<std::array<Odds, 1 << learntBits>, 65> m_leads;
};

} // namespace

QByteArray rangeEncode(std::span<const std::uint64_t> words, int widest)
{
    RangeEncoder encoder;
    WordModel model(widest);
    for (const std::uint64_t word : words)
        model.code(encoder, word);
    return encoder.finish();
}

void rangeDecode(QByteArrayView bytes, int widest, std::span<std::uint64_t> words)
{
    RangeDecoder decoder(bytes);
    WordModel model(widest);
    for (std::uint64_t& word : words)
        word = model.code(decoder, 0);
}

} // namespace headroom::store
