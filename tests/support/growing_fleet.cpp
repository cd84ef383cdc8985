#include "tests/support/growing_fleet.h"

namespace headroom::test {

QByteArray steadyDemand(int shop)
{
    QByteArray rows = "time_s,shop,mail\n";
    for (int hour = 0; hour < 48; ++hour)
        rows += QByteArray::number(hour * 3600) + ',' + QByteArray::number(shop) + ",150\n";
    return rows;
}

QString writeGrowingFleet(const Scratch& scratch)
{
    scratch.write("demand.csv", steadyDemand());
    return scratch.write("fleet.json", R"({
        "name": "Base",
        "server_classes": [{"name": "blade", "count": 12, "price": 4000, "upkeep_per_year": 400, "capacity": 50,
                            "slots": 4, "power": {"watts": [200, 200]}}],
        "demand": [{"trace": "demand.csv"}],
        "autoscale": {"forecast": "perfect", "target_utilization": 1, "load_unit": 0.1},
        "budget": {"start": "2027-01-01", "quarters": 4, "growth_per_year": 1, "lead_time_days": 30},
        "costs": {"currency": "EUR", "per_kwh": 0.25, "pue": 1.5, "kg_co2_per_kwh": 0.5}})");
}

} // namespace headroom::test
