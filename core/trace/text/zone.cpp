#include "core/trace/text/zone.h"

#include "core/base/error.h"
#include "core/trace/text/dates.h"

#include <QTimeZone>

#include <algorithm>
#include <chrono>

namespace headroom::reading {

QStringList zoneNames()
{
    QStringList names;
    for (const std::chrono::time_zone& zone : std::chrono::get_tzdb().zones)
        names << toQString(zone.name());
    for (const std::chrono::time_zone_link& link : std::chrono::get_tzdb().links)
        names << toQString(link.name());
    names.sort();
    return names;
}

bool clocksMayGoBack(Nanos local)
{
    // An hour later, so that the hour before midnight belongs to the same night.
    const QDateTime night = QDateTime::fromSecsSinceEpoch(local / nanosPerSecond + 3600, Qt::UTC);
    const int month = night.date().month();
    return night.time().hour() <= 4 && night.date().dayOfWeek() >= Qt::Friday &&
           ((month >= 2 && month <= 4) || (month >= 9 && month <= 11));
}

Zone Zone::named(const QString& name)
{
    using namespace std::chrono;
    if (name.startsWith("UTC+") || name.startsWith("UTC-")) {
        if (const QTimeZone fixed(name.toUtf8()); fixed.isValid())
            return Zone(fixed.offsetFromUtc(QDateTime::fromSecsSinceEpoch(0)) * nanosPerSecond);
    }
    const QStringList known = zoneNames();
    const QString ianaName = known.contains(name) ? name : QTimeZone::windowsIdToDefaultIanaId(name.toUtf8());
    if (!known.contains(ianaName))
        throw Error(tr("The zone \"%1\" is not known. Did you mean %2?").arg(name, nearest(name, known)));

    // Not QTimeZone: on Windows it has only the registry's rules, which know little of the past.
    const time_zone* zone = locate_zone(ianaName.toStdString());
    sys_info period = zone->get_info(sys_seconds());
    Zone result(period.offset.count() * nanosPerSecond);
    while (period.end < sys_days(2110y / January / 1)) {
        period = zone->get_info(period.end);
        result.m_periods.push_back({(period.begin.time_since_epoch() + period.offset).count() * nanosPerSecond,
                                    period.offset.count() * nanosPerSecond});
    }
    return result;
}

Zone::Readings Zone::toUtc(Nanos local) const
{
    const auto next = std::ranges::upper_bound(m_periods, local, {}, &Period::localStart);
    const auto period = next - 1;
    Readings readings{local - period->offset, local - period->offset};
    if (period != m_periods.begin() && local - period[-1].offset < period->localStart - period->offset)
        readings.earlier = local - period[-1].offset;
    readings.isSkipped = next != m_periods.end() && readings.later >= next->localStart - next->offset;
    return readings;
}

Nanos LocalSequence::choose(const Zone::Readings& readings)
{
    const Nanos first = m_direction > 0 ? readings.earlier : readings.later;
    const Nanos second = m_direction > 0 ? readings.later : readings.earlier;
    const Nanos back = m_direction * (m_previous - first);
    const Nanos tolerated = m_isSamples ? -1 : 60 * nanosPerSecond;
    // Further back than the hour lasts, it is another sequence that starts.
    const bool isSecondPass = m_hasPrevious && back > tolerated && back <= 3 * nanosPerHour;
    m_hasPrevious = true;
    Nanos chosen = isSecondPass ? second : first;
    // Whatever the order of the rows, a series has each moment once.
    if (m_isSamples && first != second && !m_taken.insert(chosen).second)
        m_taken.insert(chosen = isSecondPass ? first : second);
    // Rows that are sorted by local time have the two passes side by side.
    m_previous = m_isSamples && back == 0 ? first : chosen;
    return chosen;
}

void LocalSequence::follow(Nanos local)
{
    const Nanos step = m_hasPrevious ? m_direction * (local - m_previous) : 1;
    if (!m_hasPrevious || local / nanosPerHour != m_previous / nanosPerHour) {
        m_firstOfHour = local;
        m_wentBackTo.reset();
        m_otherFalls += step < 0;
    } else if (step <= 0) {
        const bool isHourlyTwice = m_isSamples && step == 0 && m_previousStep == nanosPerHour;
        if ((step <= -nanosPerHour / 2 || isHourlyTwice) && clocksMayGoBack(local))
            m_wentBackTo = local;
        else
            m_otherFalls += step < 0;
    }
    // Samples that merely changed places do not cover the same times again.
    if (m_wentBackTo && !m_repeatedHour && (!m_isSamples || m_direction * (local - m_firstOfHour) >= 0))
        m_repeatedHour = m_wentBackTo;
    m_hasPrevious = true;
    m_previous = local;
    m_previousStep = step;
    ++m_count;
}

std::optional<Nanos> LocalSequence::repeatedHour() const
{
    return m_isSamples && 100 * m_otherFalls > m_count ? std::nullopt : m_repeatedHour;
}

} // namespace headroom::reading
