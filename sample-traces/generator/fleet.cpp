// Telemetry of the sample application fleet: twenty minutes of two hardware generations, with a few faults.

#include "core/base/files.h"
#include "sample-traces/generator/fleet_model.h"

#include <QDateTime>

#include <cstdio>
#include <span>

namespace {

using namespace headroom::sample;

QByteArray rowStart(double timeS, int node)
{
    const QDateTime start(QDate(2026, 12, 15), QTime(14, 0), Qt::UTC);
    return start.addSecs(std::llround(timeS)).toString(Qt::ISODate).toLatin1() + ",app-" +
           QByteArray::number(node + 1).rightJustified(2, '0');
}

// About three digits each.
QByteArray rowEnd(std::span<const double> counters)
{
    QByteArray text;
    for (const double value : counters)
        text += ',' + QByteArray::number(value, value < 100 ? 'g' : 'f', value < 100 ? 3 : 0);
    return text + '\n';
}

} // namespace

int main(int argc, char** argv)
{
    if (argc != 2) {
        std::fputs("Usage: generate-fleet FOLDER\n", stderr);
        return 2;
    }
    FleetModel model({.seed = 2026,
                      .tasksPerNode = 3,
                      .stepS = 15,
                      .lengthS = 1200,
                      .stragglerShare = 0.02,
                      .faults = {{.node = 5, .cause = Cause::Cpu, .startS = 240, .lengthS = 420},
                                 {.node = 22, .cause = Cause::Memory, .startS = 480, .lengthS = 300},
                                 {.node = 13, .cause = Cause::Disk, .startS = 330, .lengthS = 240},
                                 {.node = 30, .cause = Cause::Disk, .startS = 780, .lengthS = 420, .pace = 0.4}}});
    QByteArray nodes = "time,node,class,cpu_idle_pct,run_queue,mem_used_mb,mem_cache_mb,mem_buffer_mb,disk_mb_s,"
                       "disk_iops,disk_queue,disk_wait_ms,disk_service_ms,net_mb_s\n";
    QByteArray tasks = "time,node,task,logic,input_mb,progress_pct,cpu_pct,ipc,cache_miss_rate,ctx_switch_s,mem_mb,"
                       "page_faults_s,disk_mb_s,net_mb_s\n";
    model.onNode = [&](const NodeRow& row) {
        nodes += rowStart(row.timeS, row.node) + ',' + generationOf(row.node).name + rowEnd(row.counters);
    };
    model.onTask = [&](const TaskRow& row) {
        tasks += rowStart(row.timeS, row.node) + ",job-" + QByteArray::number(row.task + 1) + ',' +
                 logics[row.program].name + rowEnd(row.counters);
    };
    model.run();
    const QString folder = QString::fromLocal8Bit(argv[1]);
    headroom::writeFile(folder + "/fleet-nodes.csv", nodes);
    headroom::writeFile(folder + "/fleet-tasks.csv", tasks);
}
