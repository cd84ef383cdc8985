// Writes jobs.swf, a log of batch jobs over the eight weeks of demand.csv, and bids.csv, a small bid table.
#include "core/base/files.h"
#include "core/base/random.h"
#include "core/base/time.h"

#include <QDateTime>
#include <QTextStream>

#include <array>
#include <cstdio>

namespace {

using headroom::Random;
using headroom::secondsPerDay;
using headroom::secondsPerHour;

// The share of the busiest hour's submissions: most come on weekday afternoons.
double busyness(const QDateTime& time)
{
    const double hour = time.time().msecsSinceStartOfDay() / 3.6e6;
    const double daily = 0.6 + 0.4 * std::cos(2 * std::numbers::pi * (hour - 14) / 24);
    return time.date().dayOfWeek() > Qt::Friday ? 0.5 * daily : daily;
}

QByteArray jobLog()
{
    constexpr std::array processorCounts{1, 1, 2, 2, 4, 4, 4, 6, 8, 8, 12, 16, 16, 24, 32, 64};
    constexpr double busiestGapS = 330;
    const QDateTime start = QDateTime::fromString("2026-11-05T00:00:00Z", Qt::ISODate);

    QByteArray text;
    QTextStream out(&text);
    out << "; Version: 2.2\n; Note: generated for Headroom; no machine ran these jobs\n"
        << "; UnixStartTime: " << start.toSecsSinceEpoch() << "\n; TimeZoneString: UTC\n; MaxProcs: 512\n";
    Random random(11);
    int number = 0;
    for (qint64 submit = 0; submit < 54 * secondsPerDay; submit += std::llround(random.exponential(busiestGapS))) {
        if (!random.chance(busyness(start.addSecs(submit))))
            continue;
        const int processors = processorCounts[random.below(processorCounts.size())];
        const qint64 length = std::llround(std::clamp(2.5 * secondsPerHour * random.logNormal(1), 60.0, secondsPerDay));
        out << ++number << ' ' << submit << " -1 " << length << ' ' << processors << " -1 -1 " << processors
            << " -1 -1 1 -1 -1 -1 -1 -1 -1 -1\n";
    }
    out.flush();
    return text;
}

// Two days of bids that suit a pool of about 64 units, in EUR.
QByteArray bidTable()
{
    constexpr qint64 quarterHour = 900;
    QByteArray text;
    QTextStream out(&text);
    out << "id,arrival_s,length_s,deadline_s,small,medium,large,value\n";
    Random random(12);
    int number = 0;
    for (qint64 arrival = 0; arrival < 2 * secondsPerDay; arrival += std::llround(random.exponential(600))) {
        const auto draw = [&](std::size_t count) { return static_cast<qint64>(random.below(count)); };
        const qint64 length = quarterHour * (1 + draw(16));
        const qint64 deadline = arrival + length + quarterHour * draw(13);
        const std::array counts{1 + draw(4), draw(3), draw(3)};
        const auto unitSeconds = static_cast<double>((counts[0] + 2 * counts[1] + 4 * counts[2]) * length);
        const double value = 0.02 * random.logNormal(0.5) * unitSeconds / secondsPerHour;
        out << "bid-" << ++number << ',' << arrival << ',' << length << ',' << deadline << ',' << counts[0] << ','
            << counts[1] << ',' << counts[2] << ',' << QString::number(value, 'f', 4) << '\n';
    }
    out.flush();
    return text;
}

} // namespace

int main(int argc, char** argv)
{
    if (argc != 2) {
        std::fputs("Usage: generate-jobs FOLDER\n", stderr);
        return 2;
    }
    const QString folder = QString::fromLocal8Bit(argv[1]);
    headroom::writeFile(folder + "/jobs.swf", jobLog());
    headroom::writeFile(folder + "/bids.csv", bidTable());
}
