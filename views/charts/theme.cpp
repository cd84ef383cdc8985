#include "views/charts/theme.h"

#include "core/report/chart.h"

#include <algorithm>
#include <array>

namespace headroom {
namespace {

QColor blend(const QColor& from, const QColor& to, double share)
{
    const auto mix = [&](int first, int second) { return qRound(first + (second - first) * share); };
    return {mix(from.red(), to.red()), mix(from.green(), to.green()), mix(from.blue(), to.blue())};
}

} // namespace

QColor Theme::tone(int index) const
{
    // The hues of Okabe and Ito, less the red that marks alarms.
    static constexpr std::array<QRgb, 8> onLight{0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7,
                                                 0x56b4e9, 0x6a51a3, 0x9c8f1e, 0x44546a};
    static constexpr std::array<QRgb, 8> onDark{0x4aa8e8, 0xf0b030, 0x2fc79a, 0xdd92bd,
                                                0xa5d8f7, 0xa18ad8, 0xd8cc4a, 0x93a4bc};
    if (index == tone::alarm)
        return alarm;
    if (index < 0)
        return blend(mutedText, surface, 0.3);
    // Past the palette's end, its colors come again in lighter and darker shades.
    const QColor color((dark ? onDark : onLight)[index % onLight.size()]);
    const std::size_t round = index / onLight.size() % 3;
    return round == 0 ? color : blend(color, round == 1 ? Qt::white : Qt::black, 0.4);
}

QColor Theme::heat(double share)
{
    static constexpr std::array<QRgb, 5> stops{0x3b1458, 0x3b528b, 0x21918c, 0x6ccd5a, 0xf6e75a};
    const double position = std::clamp(share, 0.0, 1.0) * (stops.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(position), stops.size() - 2);
    return blend(QColor(stops[below]), QColor(stops[below + 1]), position - static_cast<double>(below));
}

QColor Theme::tint(const QColor& color, double share) const
{
    return blend(surface, color, share);
}

const Theme& lightTheme()
{
    static const Theme theme{.window = 0xf4f6f8,
                             .surface = 0xffffff,
                             .text = 0x1c2430,
                             .mutedText = 0x5b6675,
                             .line = 0xdde2e8,
                             .accent = 0x0068a5,
                             .alarm = 0xc4400a,
                             .warning = 0xb07800};
    return theme;
}

const Theme& darkTheme()
{
    static const Theme theme{.dark = true,
                             .window = 0x171b21,
                             .surface = 0x21262e,
                             .text = 0xe6eaf0,
                             .mutedText = 0x9da8b6,
                             .line = 0x363e49,
                             .accent = 0x4aa8e8,
                             .alarm = 0xff8552,
                             .warning = 0xf0b030};
    return theme;
}

const Theme& printTheme()
{
    static const Theme theme = [] {
        Theme printed = lightTheme();
        printed.print = true;
        return printed;
    }();
    return theme;
}

const Theme& themeOf(const QPalette& palette)
{
    return palette.color(QPalette::Window).lightness() < 128 ? darkTheme() : lightTheme();
}

} // namespace headroom
