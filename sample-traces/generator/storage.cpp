// Ten minutes of requests from the services on a small storage tier, and the bandwidth profile of a made-up SSD.
// Each service has a Poisson background and bursts whose lengths are heavy-tailed.

#include "core/base/files.h"
#include "core/base/random.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <vector>

namespace {

using headroom::Random;

constexpr double spanS = 600;
constexpr double kibi = 1024;

struct Service {
    const char* name;
    double backgroundPerS;
    double backgroundKib; // the median size
    double writeShare;
    double burstsPerMinute;
    double shortestBurst; // in requests
    double burstKib;
    double burstMbPerS; // the median pace within a burst
};

constexpr std::array<Service, 24> services{{
    {"orders-db", 5, 128, 0.45, 5, 10, 128, 30},   {"billing-db", 4, 128, 0.55, 3, 10, 128, 30},
    {"auth-db", 5, 64, 0.15, 4, 12, 64, 25},       {"sessions", 6, 64, 0.6, 5, 12, 64, 20},
    {"catalog-db", 5, 128, 0.1, 4, 10, 128, 35},   {"crm-db", 4, 128, 0.35, 4, 12, 128, 30},
    {"mail-store", 4, 256, 0.5, 4, 10, 256, 30},   {"mail-queue", 3, 128, 0.7, 5, 12, 128, 25},
    {"search-index", 4, 512, 0.2, 4, 10, 256, 40}, {"web-assets", 6, 256, 0.02, 6, 10, 256, 35},
    {"thumbnails", 4, 128, 0.25, 5, 14, 128, 25},  {"wiki", 2, 128, 0.2, 3, 8, 256, 25},
    {"git-repos", 3, 512, 0.3, 4, 10, 512, 40},    {"registry", 2, 1024, 0.25, 3, 10, 1024, 55},
    {"ci-cache", 3, 1024, 0.45, 4, 14, 512, 50},   {"file-share", 4, 512, 0.35, 4, 10, 512, 35},
    {"vm-images", 5, 512, 0.4, 3, 12, 512, 45},    {"metrics", 5, 256, 0.85, 6, 10, 256, 25},
    {"log-ingest", 5, 512, 0.95, 5, 12, 512, 35},  {"media", 6, 1024, 0.05, 4, 10, 1024, 45},
    {"analytics", 4, 1024, 0.1, 3, 16, 1024, 55},  {"reports", 2, 512, 0.15, 2, 16, 512, 45},
    {"backups", 5, 1024, 0.95, 3, 16, 1024, 45},   {"archive", 2, 1024, 0.8, 2, 14, 1024, 35},
}};

struct Request {
    double timeS = 0;
    const char* service = nullptr;
    bool write = false;
    long long bytes = 0;
};

// Whole 4 KiB pages, up to 1 MiB.
long long drawSize(Random& random, double medianKib, double spread)
{
    return 4096 * std::clamp(std::llround(medianKib / 4 * random.logNormal(spread)), 1LL, 256LL);
}

void addBurst(std::vector<Request>& requests, const Service& service, double timeS, Random& random)
{
    constexpr double paretoShape = 1.3;
    constexpr double longestToShortest = 5;
    const double length = std::min(std::exp(random.exponential(1 / paretoShape)), longestToShortest);
    // Short bursts come faster than long ones can be kept up.
    const double bytesPerS = 1e6 * service.burstMbPerS * random.logNormal(0.3) * 2 / std::sqrt(length);
    const bool write = random.chance(service.writeShare);
    for (auto left = std::lround(length * service.shortestBurst); left > 0 && timeS < spanS; --left) {
        requests.push_back({timeS, service.name, write, drawSize(random, service.burstKib, 0.25)});
        timeS += random.exponential(service.burstKib * kibi / bytesPerS);
    }
}

void addService(std::vector<Request>& requests, const Service& service, Random random)
{
    const auto arrivals = [&](double meanPauseS, auto arrive) {
        double timeS = random.exponential(meanPauseS);
        while (timeS < spanS) {
            arrive(timeS);
            timeS += random.exponential(meanPauseS);
        }
    };
    arrivals(1 / service.backgroundPerS, [&](double timeS) {
        const bool write = random.chance(service.writeShare);
        requests.push_back({timeS, service.name, write, drawSize(random, service.backgroundKib, 0.6)});
    });
    arrivals(60 / service.burstsPerMinute, [&](double timeS) { addBurst(requests, service, timeS, random); });
}

QByteArray requestsCsv()
{
    std::vector<Request> requests;
    for (std::size_t index = 0; index < services.size(); ++index)
        addService(requests, services[index], Random(2026, index));
    std::ranges::stable_sort(requests, {}, &Request::timeS);
    QByteArray csv = "time_ms,workload,op,size_bytes\n";
    for (const Request& request : requests) {
        csv += QByteArray::number(request.timeS * 1000, 'f', 2) + ',' + request.service +
               (request.write ? ",W," : ",R,") + QByteArray::number(request.bytes) + '\n';
    }
    return csv;
}

// A fixed cost for each request, then a steady transfer.
QByteArray profileCsv()
{
    QByteArray csv = "size_bytes,read_bytes_per_s,write_bytes_per_s\n";
    for (double size = 512; size <= kibi * kibi; size *= 2) {
        const auto bandwidth = [&](double fixedS, double bytesPerS) {
            return QByteArray::number(1000 * std::llround(size / (fixedS + size / bytesPerS) / 1000));
        };
        csv += QByteArray::number(std::llround(size)) + ',' + bandwidth(110e-6, 380e6) + ',' +
               bandwidth(260e-6, 170e6) + '\n';
    }
    return csv;
}

} // namespace

int main(int argc, char** argv)
{
    if (argc != 2) {
        std::fputs("Usage: generate-storage FOLDER\n", stderr);
        return 2;
    }
    const QString folder = QString::fromLocal8Bit(argv[1]);
    headroom::writeFile(folder + "/storage.csv", requestsCsv());
    headroom::writeFile(folder + "/ssd-profile.csv", profileCsv());
}
