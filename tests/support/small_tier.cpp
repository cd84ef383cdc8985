#include "tests/support/small_tier.h"

namespace headroom::test {

QStringList writeSmallTraces(const Scratch& scratch)
{
    QByteArray rows = "time_s,size,op\n";
    for (int minute = 0; minute < 10; ++minute)
        rows += QByteArray::number(minute * 60 + 0.5) + ",100000,read\n";
    QStringList paths;
    for (const char* name : {"a.csv", "b.csv", "c.csv", "d.csv"})
        paths << scratch.write(name, rows);
    return paths;
}

QString writeSmallTier(const Scratch& scratch)
{
    writeSmallTraces(scratch);
    return scratch.write("tier.json", R"({
        "server_classes": [{"name": "disk", "price": 1000, "preemptive": true, "stages": [{"name": "io", "bytes_per_s": 1e6}]}],
        "placement": {"margin": 0},
        "workloads": [{"name": "a", "trace": "a.csv", "slo_ms": 450}, {"name": "b", "trace": "b.csv", "slo_ms": 450},
                      {"name": "c", "trace": "c.csv", "slo_ms": 450}, {"name": "d", "trace": "d.csv", "slo_ms": 450}]})");
}

} // namespace headroom::test
