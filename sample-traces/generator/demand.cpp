// Eight weeks of processor demand, in cores, from the applications of a small hosting firm. Each follows a daily and
// weekly rhythm with slowly changing noise, all grow, and one evening the shop meets a flash crowd.

#include "core/base/files.h"
#include "core/base/random.h"

#include <QDateTime>

#include <array>
#include <cstdio>

namespace {

constexpr int days = 56;
constexpr int stepsPerHour = 2;
constexpr double growthPerYear = 0.35;
constexpr double crowdHour = 22 * 24 + 18; // the evening of Friday, 27 November

struct Rhythm {
    double peakHour;
    double floor;   // the quietest hour, as a share of the busiest
    double weekend; // likewise, against a weekday
};

constexpr Rhythm office{13, 0.15, 0.45};
constexpr Rhythm evening{19.5, 0.22, 1.05};
constexpr Rhythm night{2.5, 0.1, 1};
constexpr Rhythm steady{15, 0.75, 0.92};

struct Application {
    const char* name;
    double peakCores;
    Rhythm rhythm;
    double noise;
    double crowd = 0; // how much the flash crowd adds, as a multiple of the usual demand
};

constexpr std::array<Application, 30> applications{{
    {"shop", 72, evening, 0.05, 1.5},
    {"shop-search", 34, evening, 0.06, 1.3},
    {"checkout", 18, evening, 0.07, 1.8},
    {"recommender", 28, evening, 0.06, 0.9},
    {"images", 24, evening, 0.08, 0.8},
    {"video", 55, evening, 0.07},
    {"game-lobby", 30, evening, 0.09},
    {"forum", 12, evening, 0.08},
    {"blogs", 21, evening, 0.06},
    {"chat", 14, evening, 0.07},
    {"crm", 48, office, 0.05},
    {"webmail", 38, office, 0.05},
    {"accounting", 26, office, 0.07},
    {"helpdesk", 15, office, 0.08},
    {"wiki", 8, office, 0.1},
    {"builds", 36, office, 0.14},
    {"meetings", 31, office, 0.1},
    {"documents", 19, office, 0.07},
    {"calendar", 7, office, 0.08},
    {"dashboards", 11, office, 0.1},
    {"backups", 24, night, 0.08},
    {"reports", 17, night, 0.12},
    {"indexer", 13, night, 0.1},
    {"invoicing", 6, night, 0.12},
    {"public-api", 33, steady, 0.05, 0.4},
    {"login", 9, steady, 0.05, 0.7},
    {"mail-relay", 10, steady, 0.08},
    {"monitoring", 12, steady, 0.02},
    {"dns", 3, steady, 0.04},
    {"status-page", 1, steady, 0.1, 3},
}};

double rhythmAt(const Rhythm& rhythm, const QDateTime& time)
{
    const double hour = time.time().msecsSinceStartOfDay() / 3.6e6;
    const double wave = std::pow(std::cos(std::numbers::pi * (hour - rhythm.peakHour) / 24), 4);
    return std::lerp(rhythm.floor, time.date().dayOfWeek() > 5 ? std::max(rhythm.floor, rhythm.weekend) : 1, wave);
}

// Rises to 1 within an hour and a half, and dies away over the night.
double crowdAt(double hour)
{
    const double since = hour - crowdHour;
    return since < 1.5 ? std::max(0.0, since / 1.5) : std::exp(-(since - 1.5) / 3);
}

QByteArray demandCsv()
{
    QByteArray csv = "time";
    for (const Application& application : applications)
        csv += QByteArray(",") + application.name;
    csv += '\n';

    headroom::Random random(5);
    std::array<double, applications.size()> drift{};
    const QDateTime start = QDateTime::fromString("2026-11-05T00:00:00Z", Qt::ISODate);
    for (int step = 0; step < days * 24 * stepsPerHour; ++step) {
        const double hour = static_cast<double>(step) / stepsPerHour;
        const QDateTime time = start.addSecs(std::llround(hour * 3600));
        const double growth = std::pow(1 + growthPerYear, hour / 24 / 365);
        csv += time.toString(Qt::ISODate).toLatin1();
        for (std::size_t i = 0; i < applications.size(); ++i) {
            const Application& application = applications[i];
            drift[i] = 0.8 * drift[i] + 0.6 * application.noise * random.normal();
            const double usual = application.peakCores * growth * rhythmAt(application.rhythm, time);
            csv +=
                ',' + QByteArray::number(usual * std::exp(drift[i]) * (1 + application.crowd * crowdAt(hour)), 'f', 1);
        }
        csv += '\n';
    }
    return csv;
}

} // namespace

int main(int argc, char** argv)
{
    if (argc != 2) {
        std::fputs("Usage: generate-demand FOLDER\n", stderr);
        return 2;
    }
    headroom::writeFile(QString::fromLocal8Bit(argv[1]) + "/demand.csv", demandCsv());
}
