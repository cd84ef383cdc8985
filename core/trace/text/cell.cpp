#include "core/trace/text/cell.h"

#include <QByteArrayView>

#include <algorithm>

namespace headroom::reading {

Text trimmed(Text text)
{
    constexpr Text noBreakSpace = "\u00a0";
    while (!text.empty() && (isBlank(text.front()) || text.starts_with(noBreakSpace)))
        text.remove_prefix(isBlank(text.front()) ? 1 : noBreakSpace.size());
    while (!text.empty() && (isBlank(text.back()) || text.ends_with(noBreakSpace)))
        text.remove_suffix(isBlank(text.back()) ? 1 : noBreakSpace.size());
    return text;
}

std::string lowered(Text text)
{
    std::string lower(text);
    for (char& c : lower)
        c = isLetter(c) ? static_cast<char>(c | 0x20) : c;
    return lower;
}

bool isOneOf(Text word, Text list)
{
    if (word.empty() || word.contains(' '))
        return false;
    for (std::size_t at = list.find(word); at != Text::npos; at = list.find(word, at + 1)) {
        const std::size_t end = at + word.size();
        if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' '))
            return true;
    }
    return false;
}

Text takeLine(Text& text)
{
    const Text line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    return line;
}

bool isMissing(Text cell)
{
    cell = trimmed(cell);
    if (cell.empty())
        return true;
    constexpr Text spellings =
        "nan -nan +nan null none nil na n/a n.a. undefined unknown <unknown> - -- \u2013 \u2014 ? \\n inf +inf "
        "-inf infinity +infinity -infinity #n/a #div/0! #value! #ref! #num! #name? #null!";
    return cell.size() <= 9 && !isDigit(cell.front()) && isOneOf(lowered(cell), spellings);
}

bool isEmptyCell(Text cell)
{
    return trimmed(cell).empty();
}

bool allEmpty(Cells cells)
{
    return std::ranges::all_of(cells, isEmptyCell);
}

std::size_t countQuotes(Text text)
{
    // Runs of a fixed length, which the compiler turns into vector instructions.
    constexpr std::size_t run = 128;
    std::size_t count = 0;
    for (; text.size() >= run; text.remove_prefix(run)) {
        std::uint8_t inRun = 0;
        for (std::size_t i = 0; i < run; ++i)
            inRun += text[i] == '"';
        count += inRun;
    }
    return count + std::ranges::count(text, '"');
}

QString cited(Text cell)
{
    constexpr std::size_t shown = 60;
    QString text = toQString(trimmed(cell).substr(0, shown));
    std::ranges::replace_if(text, [](QChar c) { return c.category() == QChar::Other_Control; }, u'?');
    return '"' + text + (cell.size() > shown ? "...\"" : "\"");
}

} // namespace headroom::reading
