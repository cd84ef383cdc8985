#include "core/base/text.h"
#include "core/placement/report/parts.h"

namespace headroom::placement {
namespace {

constexpr std::size_t mostBars = 60;

Chart fullnessChart(const Problem& problem, const Plan& plan, const QString& loadName)
{
    const Layer::Kind kind = plan.servers.size() > mostBars ? Layer::Kind::Line : Layer::Kind::Bars;
    Layer load{.name = loadName, .kind = kind};
    Layer busy{.name = tr("Busy on average"), .kind = kind, .tone = tone::muted};
    Axis servers{tr("Server"), Quantity::Count};
    for (const Server& server : plan.servers) {
        load.x << static_cast<double>(kind == Layer::Kind::Bars ? load.x.size() : server.number);
        load.y << server.load;
        busy.y << std::ranges::max(server.utilization) / (1 + problem.settings.margin);
        if (kind == Layer::Kind::Bars)
            servers.categories << QString::number(server.number);
    }
    busy.x = load.x;
    return {.title = tr("How full each server is"),
            .x = servers,
            .y = {.label = tr("Share"), .unit = Quantity::Share, .high = 1.05},
            .layers = {load, busy},
            .wide = true};
}

} // namespace

Section serversSection(const Problem& problem, const Plan& plan)
{
    const bool replayed = problem.settings.assurance == Assurance::Replayed;
    const bool scales = !replayed && problem.settings.limits == LimitRule::Optimal;
    const QString loadName = replayed ? tr("Closest to an SLO") : tr("Reserved");
    Table table{
        .key = "servers",
        .title = tr("What is on each server"),
        .columns = {{tr("Server"), Quantity::Count},
                    {tr("Class")},
                    {tr("Workloads"), Quantity::Count},
                    {loadName, Quantity::Share,
                     replayed ? tr("The highest ratio of a workload's latency to its SLO in any replay.")
                              : tr("How much of the server its guarantees take, with the margin: the largest row "
                                   "of the rate-limit LP.")},
                    {tr("Busy"), Quantity::Share, tr("On average, at its busiest stage, without the margin.")},
                    {tr("Busiest stage")},
                    {tr("Holds")}}};
    if (scales)
        table.columns.insert(
            table.columns.end() - 1,
            {tr("Room to grow"), Quantity::Share,
             tr("How much more work than was recorded all of its workloads can bring, margin included.")});
    for (const Server& server : plan.servers) {
        const ServerClass& serverClass = problem.classes[server.serverClass];
        const std::size_t busiest = std::ranges::max_element(server.utilization) - server.utilization.begin();
        QStringList names;
        for (const Placed& placed : server.tenants)
            names << problem.tenants[placed.tenant].spec.name;
        std::vector<Value> row{double(server.number),
                               serverClass.name,
                               double(names.size()),
                               server.load,
                               server.utilization[busiest] / (1 + problem.settings.margin),
                               serverClass.placement.stages[busiest].name};
        const double fullness = std::max(server.load, server.utilization[busiest] / problem.settings.maxUtilization);
        if (scales)
            row.push_back(fullness > 1e-9 ? Value((1 + problem.settings.margin) / fullness - 1) : Value());
        row.emplace_back(listed(names, 12));
        table.rows.push_back(std::move(row));
    }
    return {.title = tr("Servers"),
            .text = replayed ? QString()
                             : tr("A guarantee reserves room for every burst landing at once, so a server can be full "
                                  "while it is seldom busy."),
            .charts = {fullnessChart(problem, plan, loadName)},
            .tables = {table}};
}

} // namespace headroom::placement
