#include "views/charts/ticks.h"

#include "core/base/time.h"

#include <QDateTime>
#include <QLocale>

#include <algorithm>
#include <array>
#include <cmath>

namespace headroom {
namespace {

double powerOfTenBelow(double value)
{
    return std::pow(10, std::floor(std::log10(value) + 1e-9));
}

double roundStep(double least)
{
    const double power = powerOfTenBelow(least);
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

QList<double> multiplesWithin(double step, double low, double high)
{
    QList<double> values;
    const double first = std::ceil(low / step - 1e-9);
    for (int i = 0; i < 1000 && (first + i) * step <= high + step * 1e-9; ++i)
        values << (first + i) * step;
    return values;
}

Ticks categoryTicks(const Axis& axis, double low, double high, int most)
{
    Ticks ticks;
    ticks.at = multiplesWithin(std::max(1.0, std::ceil((high - low) / most)), std::max(0.0, low),
                               std::min(high, static_cast<double>(axis.categories.size() - 1)));
    for (const double index : ticks.at)
        ticks.labels << axis.categories[qRound(index)];
    return ticks;
}

Ticks linearTicks(const Axis& axis, double low, double high, int most)
{
    const double size = std::max(std::abs(low), std::abs(high));
    const Scale scale = scaleFor(size / 1.5, axis.unit);
    double step = roundStep((high - low) / scale.factor / most);
    if (axis.unit.quantity == Quantity::Count)
        step = std::max(1.0, step);
    step *= scale.factor;

    Ticks ticks{multiplesWithin(step, low, high), {}};
    const int digits = std::max(3, static_cast<int>(std::ceil(std::log10(size / step))) + 2);
    for (const double value : ticks.at)
        ticks.labels << displayIn(value, scale, digits);
    return ticks;
}

Ticks logarithmicTicks(const Axis& axis, double low, double high, int most)
{
    const bool withHalves = std::log10(high / low) * 3 <= most;
    QList<double> values;
    // A decade is round in its own scale: 100 KiB is followed by 1 MiB.
    for (double decade = low; decade <= high * 10;) {
        const double factor = scaleFor(decade * 1.03, axis.unit).factor;
        const double round = powerOfTenBelow(decade * 1.03 / factor) * factor;
        for (const double value : withHalves ? QList{round, 2 * round, 5 * round} : QList{round})
            if (value >= low && value <= high && (values.isEmpty() || value > values.back() * 1.5))
                values << value;
        decade = std::max(round * 10, decade * 2);
    }
    Ticks ticks;
    for (qsizetype i = 0; i < values.size(); i += (values.size() + most - 1) / most) {
        ticks.at << values[i];
        ticks.labels << displayIn(values[i], scaleFor(values[i], axis.unit));
    }
    return ticks;
}

Ticks dateTicks(double low, double high, int most)
{
    static constexpr std::array<double, 20> steps{1,   2,    5,    10,    15,    30,    60,    120,    300,    600,
                                                  900, 1800, 3600, 10800, 21600, 43200, 86400, 172800, 345600, 604800};
    const double least = (high - low) / most;
    const auto moment = [](double seconds) {
        return QDateTime::fromMSecsSinceEpoch(std::llround(seconds * 1000), Qt::UTC);
    };

    Ticks ticks;
    QString format = "MMM yyyy";
    if (least > 2 * steps.back()) {
        const double leastMonths = least / (30.5 * secondsPerDay);
        const int months = leastMonths <= 1   ? 1
                           : leastMonths <= 3 ? 3
                           : leastMonths <= 6 ? 6
                                              : 12 * static_cast<int>(std::ceil(leastMonths / 12));
        for (QDate day(moment(low).date().year(), 1, 1); day.isValid() && day <= moment(high).date();
             day = day.addMonths(months))
            if (const auto seconds = static_cast<double>(day.startOfDay(Qt::UTC).toSecsSinceEpoch()); seconds >= low)
                ticks.at << seconds;
    } else {
        const double step = least < 0.5            ? roundStep(least)
                            : least > steps.back() ? 2 * steps.back()
                                                   : *std::ranges::lower_bound(steps, least);
        ticks.at = multiplesWithin(step, low, high);
        format = step < 1 ? "HH:mm:ss.zzz" : step < 60 ? "HH:mm:ss" : step < secondsPerDay ? "HH:mm" : "d MMM";
    }
    for (const double seconds : ticks.at) {
        const bool isMidnight = format.startsWith("HH") && std::fmod(seconds, secondsPerDay) == 0;
        ticks.labels << QLocale::c().toString(moment(seconds), isMidnight ? "d MMM" : format);
    }
    return ticks;
}

Ticks roundTicks(const Axis& axis, double low, double high, int most)
{
    if (axis.unit.isMoment())
        return dateTicks(low, high, most);
    return axis.logarithmic && low > 0 && high > 8 * low ? logarithmicTicks(axis, low, high, most)
                                                         : linearTicks(axis, low, high, most);
}

} // namespace

Ticks ticksFor(const Axis& axis, double low, double high, int most)
{
    most = std::max(2, most);
    if (!(high > low) || !std::isfinite(high - low))
        return {};
    if (!axis.categories.isEmpty())
        return categoryTicks(axis, low, high, most);
    // Round steps lie far apart, and a single tick gives no scale.
    Ticks ticks;
    for (int allowed = most; allowed <= 4 * most && ticks.at.size() < 2; ++allowed)
        ticks = roundTicks(axis, low, high, allowed);
    return ticks;
}

} // namespace headroom
