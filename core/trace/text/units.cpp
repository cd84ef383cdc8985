#include "core/trace/text/units.h"

#include <QStringList>

#include <array>
#include <cmath>

namespace headroom::reading {
namespace {

struct UnitSpellings {
    Text symbols;
    double factor;
    Text base;
};

constexpr std::array plainUnits{
    UnitSpellings{"s sec secs second seconds", 1, "s"},
    UnitSpellings{"ms msec msecs millis millisecond milliseconds", 1e-3, "s"},
    UnitSpellings{"us \u00b5s \u03bcs usec usecs micros microsecond microseconds", 1e-6, "s"},
    UnitSpellings{"ns nsec nsecs nanos nanosecond nanoseconds", 1e-9, "s"},
    UnitSpellings{"min mins minute minutes", 60, "s"},
    UnitSpellings{"h hr hrs hour hours", 3600, "s"},
    UnitSpellings{"d day days", 86400, "s"},
    UnitSpellings{"% pct percent percentage", 1, "%"},
    UnitSpellings{"ratio fraction", 100, "%"},
    UnitSpellings{"sector sectors", 512, "B"},
    UnitSpellings{"token tokens", 1, "tokens"},
    UnitSpellings{"count none", 1, ""},
    UnitSpellings{"mil", 1e6, ""},
    UnitSpellings{"bil", 1e9, ""},
};

std::optional<double> bytesIn(Text symbol, bool caseCounts)
{
    const std::string lower = lowered(symbol);
    Text rest = lower;
    double factor = 1;
    constexpr std::array<Text, 5> prefixes{"kilo", "mega", "giga", "tera", "peta"};
    for (std::size_t i = 0; i < prefixes.size() && rest.size() == lower.size(); ++i) {
        if (!rest.starts_with(prefixes[i].front()))
            continue;
        const bool isBinary = rest.substr(1).starts_with('i') && !rest.starts_with(prefixes[i]);
        rest.remove_prefix(rest.starts_with(prefixes[i]) ? prefixes[i].size() : isBinary ? 2 : 1);
        factor = std::pow(isBinary ? 1024 : 1000, i + 1);
        if (isBinary && rest.empty())
            return factor; // Kubernetes writes Mi
    }
    if (isOneOf(rest, "bit bits") || (rest == "b" && caseCounts && symbol.back() == 'b'))
        return factor / 8;
    return isOneOf(rest, "b byte bytes") ? std::optional(factor) : std::nullopt;
}

// As Grafana writes counts and their rates: "1.2 K", "1.2K req/s" or "1.2 kp/s".
std::optional<Unit> scaledCount(Text symbol)
{
    const std::size_t prefix = symbol.empty() ? Text::npos : Text("kKMG").find(symbol.front());
    const bool isScaled = prefix != Text::npos;
    const Text rate = trimmed(symbol.substr(isScaled));
    if (!isOneOf(rate, "req/s ops/s io/s p/s c/s rd/s wr/s msg/s rec/s rows/s") && !(isScaled && rate.empty()))
        return std::nullopt;
    return Unit{isScaled ? std::array{1e3, 1e3, 1e6, 1e9}[prefix] : 1, std::string(rate)};
}

// "timeStampMs" and "time_stamp ms" are both time, stamp, ms.
QStringList wordsOf(const QString& name)
{
    QStringList words{{}};
    for (qsizetype i = 0; i < name.size(); ++i) {
        const QChar c = name[i];
        const bool isKept = c.isLetterOrNumber() || c == '%' || c == '/';
        const bool startsWord = c == '%' || (c.isUpper() && i > 2 && name[i - 1].isLower() && words.back().size() > 2);
        if ((!isKept || startsWord) && !words.back().isEmpty())
            words.emplace_back();
        if (isKept)
            words.back() += c;
    }
    words.removeAll(QString());
    return words;
}

std::string keyOf(const QString& text)
{
    return text.toLower().removeIf([](QChar c) { return !c.isLetterOrNumber(); }).toStdString();
}

// The unit that the last words spell, which are removed.
std::optional<Unit> takeUnitWords(QStringList& words)
{
    for (qsizetype count = std::min<qsizetype>(3, words.size()); count > 0; --count) {
        QStringList last = words.last(count);
        last.removeIf([](const QString& word) { return word.compare("per", Qt::CaseInsensitive) == 0; });
        const QString symbol = last.join('/');
        // "Disk Mb S" is "disk_mb_s" with a capital for each word.
        const bool caseCounts = symbol != symbol.toLower() && (count == 1 || last.back() != "S");
        std::optional<Unit> unit = knownUnit(symbol.toStdString(), caseCounts);
        if (unit && !unit->base.empty()) {
            const bool isRate = words.size() > count && words[words.size() - count - 1] == "per";
            if (isRate || (last.size() < count && unit->base == "s"))
                return std::nullopt; // requests_per_s
            words.resize(words.size() - count);
            if (!words.isEmpty() && words.back().toLower() == "in")
                words.removeLast();
            return unit;
        }
    }
    return std::nullopt;
}

} // namespace

std::optional<Unit> knownUnit(Text symbol, bool caseCounts)
{
    symbol = trimmed(symbol);
    const std::string lower = lowered(symbol);
    for (const UnitSpellings& unit : plainUnits) {
        if (isOneOf(lower, unit.symbols))
            return Unit{unit.factor, std::string(unit.base)};
    }
    if (std::optional<Unit> count = scaledCount(symbol))
        return count;
    if (const auto bytes = bytesIn(symbol, caseCounts && !isOneOf(symbol, "mb gb tb pb")))
        return Unit{*bytes, "B"};
    if (lower.ends_with("bps")) {
        if (const auto bytes = bytesIn(symbol.substr(0, symbol.size() - 2), true))
            return Unit{*bytes, "B/s"};
    }
    if (const std::size_t slash = symbol.find('/'); slash != Text::npos && symbol.rfind('/') == slash) {
        const auto bytes = bytesIn(symbol.substr(0, slash), caseCounts);
        const auto time = knownUnit(symbol.substr(slash + 1));
        if (bytes && time && time->base == "s")
            return Unit{*bytes / time->factor, "B/s"};
    }
    return std::nullopt;
}

Unit unitOf(Text symbol)
{
    return knownUnit(symbol).value_or(Unit{1, std::string(trimmed(symbol))});
}

ColumnName parseColumnName(const QString& name)
{
    const QString text = name.normalized(QString::NormalizationForm_KC).trimmed();
    ColumnName parts{.key = keyOf(text)};
    parts.stem = parts.key;
    const qsizetype bracket = text.endsWith(']')   ? text.lastIndexOf('[')
                              : text.endsWith(')') ? text.lastIndexOf('(')
                                                   : -1;
    std::string symbol;
    if (bracket > 0) {
        symbol = text.sliced(bracket + 1).chopped(1).trimmed().toStdString();
        parts.stem = keyOf(text.first(bracket));
        // Round brackets hold remarks as often as units.
        parts.unit = text.endsWith(']') ? unitOf(symbol) : knownUnit(symbol).value_or(Unit());
        if (const ColumnName bare = parseColumnName(text.first(bracket).remove('(').remove('['));
            bare.unit == parts.unit)
            parts.stem = bare.stem; // "time_s [s]"
        parts.unitIsSure = !isOneOf(lowered(symbol), "min b d h k m g us") || text.endsWith(']') || symbol == "us";
        return parts;
    }
    QStringList words = wordsOf(text);
    symbol = words.isEmpty() ? "" : words.back().toLower().toStdString();
    if (const std::optional<Unit> unit = takeUnitWords(words)) {
        parts.unit = *unit;
        parts.stem = keyOf(words.join(QString()));
        const auto speaksOf = [&](Text word) { return parts.stem.find(word) != std::string::npos; };
        const bool isDuration = speaksOf("time") || speaksOf("latency") || speaksOf("duration") || speaksOf("wait");
        const bool couldBeWord =
            isOneOf(symbol, "b us ns s min mins minute h hr hour d day days ki mi gi ti pi sector ratio");
        parts.unitIsSure = unit->base == "B/s" || !couldBeWord || (isDuration && isOneOf(symbol, "us ns s"));
    }
    return parts;
}

} // namespace headroom::reading
