#pragma once

#include <QString>
#include <QtEndian>

#include <bit>
#include <cstdint>
#include <span>
#include <string_view>

namespace headroom::reading {

// UTF-8, viewed in place.
using Text = std::string_view;
using Cells = std::span<const Text>;

// The cells of a scanned row are followed by this many readable bytes, so that they can be read a word at a time.
constexpr std::size_t textPadding = 64;

// A quoted cell may hold line breaks if it closes within this many bytes.
constexpr std::size_t longestQuotedBreak = 64 << 10;

inline bool isDigit(char c)
{
    return c >= '0' && c <= '9';
}

inline bool isLetter(char c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

inline bool isBlank(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

inline QString toQString(Text text)
{
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

// Without blanks at its ends, no-break spaces included.
Text trimmed(Text text);
// Changes ASCII letters only.
std::string lowered(Text text);
// Whether `word` is one of the words that spaces part in `list`.
bool isOneOf(Text word, Text list);
// Removes the first line from `text`, and returns it without its line feed.
Text takeLine(Text& text);
// An empty cell, or one of the ways to write that there is no value.
bool isMissing(Text cell);
bool isEmptyCell(Text cell);
bool allEmpty(Cells cells);
std::size_t countQuotes(Text text);
// The start of a cell, in quotes, for a message.
QString cited(Text cell);

// The first `count` (1 to 8) bytes of padded text, in the high end of a word.
inline std::uint64_t highBytes(const char* text, std::size_t count, std::uint64_t flipped = 0)
{
    return (qFromLittleEndian<quint64>(text) ^ flipped) << (64 - 8 * count);
}

constexpr std::uint64_t eightZeros = 0x3030303030303030;

// Of a word that was flipped with eightZeros: the high bit of the first byte that is no digit, and maybe of later ones.
inline std::uint64_t nonDigits(std::uint64_t word)
{
    return (word | (word + 0x7676767676767676)) & 0x8080808080808080;
}

// Of such a word that has digits only.
inline std::uint64_t valueOfDigits(std::uint64_t word)
{
    word = (word * 2561 >> 8) & 0x00ff00ff00ff00ff;
    word = (word * 6553601 >> 16) & 0x0000ffff0000ffff;
    return word * 42949672960001 >> 32;
}

// Reads padded text that is 1 to 19 digits and nothing else, eight at a time.
Q_ALWAYS_INLINE bool readDigits(Text text, std::uint64_t& number)
{
    if (text.size() - 1 >= 19)
        return false;
    const std::uint64_t first = highBytes(text.data(), (text.size() - 1) % 8 + 1, eightZeros);
    std::uint64_t wrong = nonDigits(first);
    std::uint64_t value = valueOfDigits(first);
    const auto append = [&](std::size_t fromEnd) {
        const std::uint64_t word = highBytes(text.data() + text.size() - fromEnd, 8, eightZeros);
        wrong |= nonDigits(word);
        value = value * 100'000'000 + valueOfDigits(word);
    };
    if (text.size() > 16)
        append(16);
    if (text.size() > 8)
        append(8);
    number = value;
    return wrong == 0;
}

// How many digits padded text starts with.
inline std::size_t leadingDigits(Text text)
{
    for (std::size_t done = 0; done < text.size(); done += 8) {
        if (const std::uint64_t wrong = nonDigits(highBytes(text.data() + done, 8, eightZeros)))
            return std::min(text.size(), done + std::countr_zero(wrong) / 8);
    }
    return text.size();
}

} // namespace headroom::reading
