#pragma once

// A made-up fleet with planted faults. The sample telemetry, the tests and the benchmark all come from it.

#include "core/base/random.h"

#include <algorithm>
#include <array>
#include <functional>
#include <vector>

namespace headroom::sample {

struct Generation {
    const char* name;
    double speed; // of one core
    double cores;
    double memoryMb;
};

constexpr std::array generations{Generation{"gen1", 0.62, 16, 65536}, Generation{"gen2", 1, 32, 131072}};

// What a task does before and after `turnPct` of its progress.
struct Logic {
    struct Stretch {
        double cores, ipc, memoryMb, diskMbS, netMbS, ratePctS;
    };

    const char* name;
    double inputMb;
    double pageFaultsS;
    double turnPct;
    Stretch early;
    Stretch late;
};

constexpr std::array logics{Logic{"transcode", 512, 120, 85, {4, 1.9, 1500, 4, 5, 0.55}, {1, 1.1, 600, 40, 5, 0.9}},
                            Logic{"index", 1024, 600, 41, {1.5, 0.9, 3000, 25, 8, 0.8}, {3, 0.6, 9000, 8, 8, 0.5}},
                            Logic{"backup", 4096, 40, 20, {1, 1.3, 400, 70, 2, 1}, {2, 1.5, 400, 35, 30, 0.7}}};

enum class Cause { Cpu, Memory, Disk };

struct Fault {
    int node = 0;
    Cause cause = Cause::Cpu;
    double startS = 0;
    double lengthS = 180;
    double pace = 0.5;
};

struct FleetPlan {
    std::uint64_t seed = 1;
    int nodes = 40; // three of each five are of the old generation
    int tasksPerNode = 4;
    int programs = 3; // copies of the logics under other names
    double stepS = 5;
    double lengthS = 1800;
    double noise = 0.08;         // of each counter and each step of progress: the deviation of its logarithm
    double taskVariation = 0.03; // likewise, of a healthy task's pace and IPC for all its life
    double stragglerShare = 0;   // of the tasks that start in the middle half, on nodes without a fault
    double stragglerPace = 0.45;
    std::vector<Fault> faults;
};

struct NodeRow {
    double timeS;
    int node;
    std::array<double, 11> counters; // from cpu_idle_pct to net_mb_s
};

struct TaskRow {
    double timeS;
    int node;
    int task;
    int program;
    bool straggler;
    std::array<double, 10> counters; // from input_mb to net_mb_s
};

inline const Generation& generationOf(int node)
{
    return generations[node % 5 < 3 ? 0 : 1];
}

class FleetModel {
public:
    std::function<void(const NodeRow&)> onNode;
    std::function<void(const TaskRow&)> onTask;

    explicit FleetModel(FleetPlan plan) : m_plan(std::move(plan)), m_random(m_plan.seed) {}

    void run()
    {
        std::vector<std::vector<Running>> running(m_plan.nodes, std::vector<Running>(m_plan.tasksPerNode));
        for (int step = 0; step * m_plan.stepS < m_plan.lengthS; ++step)
            for (int node = 0; node < m_plan.nodes; ++node)
                runNode(step * m_plan.stepS, node, running[node]);
    }

private:
    struct Running {
        int task = 0;
        int program = 0;
        double progressPct = 100;
        double pace = 1;
        bool straggler = false;
    };

    double noisy(double value) { return value * m_random.logNormal(m_plan.noise); }

    // 1 unless a fault of this cause is under way.
    double paceUnder(Cause cause, int node, double nowS) const
    {
        for (const Fault& fault : m_plan.faults)
            if (fault.node == node && fault.cause == cause && nowS >= fault.startS &&
                nowS < fault.startS + fault.lengthS)
                return fault.pace;
        return 1;
    }

    Running startTask(int node, double nowS)
    {
        const bool straggler = m_random.chance(m_plan.stragglerShare) && std::abs(nowS / m_plan.lengthS - 0.5) < 0.25 &&
                               std::ranges::find(m_plan.faults, node, &Fault::node) == m_plan.faults.end();
        return {m_tasks++, static_cast<int>(m_random.below(m_plan.programs)), nowS == 0 ? m_random.uniform(0, 90) : 0,
                m_random.logNormal(m_plan.taskVariation) * (straggler ? m_plan.stragglerPace : 1), straggler};
    }

    void runNode(double nowS, int node, std::vector<Running>& tasks)
    {
        const Generation& server = generationOf(node);
        const double cpu = paceUnder(Cause::Cpu, node, nowS);
        const double memory = paceUnder(Cause::Memory, node, nowS);
        const double disk = paceUnder(Cause::Disk, node, nowS);
        // Besides its tasks, each node runs services of its own.
        Logic::Stretch total{.cores = 1.0 + node % 4, .memoryMb = 12000, .diskMbS = 15, .netMbS = 10};
        for (Running& task : tasks) {
            if (task.progressPct >= 100)
                task = startTask(node, nowS);
            const Logic& logic = logics[task.program % logics.size()];
            const Logic::Stretch& now = task.progressPct < logic.turnPct ? logic.early : logic.late;
            const double pace = server.speed * task.pace * cpu;
            onTask({nowS,
                    node,
                    task.task,
                    task.program,
                    task.straggler,
                    {logic.inputMb, task.progressPct, noisy(100 * now.cores), noisy(now.ipc * pace), noisy(0.06 / cpu),
                     noisy(400 / cpu), noisy(now.memoryMb), noisy(logic.pageFaultsS / std::pow(memory, 3)),
                     noisy(now.diskMbS), noisy(now.netMbS)}});
            task.progressPct += noisy(now.ratePctS * m_plan.stepS * pace * memory * disk);
            total.cores += now.cores;
            total.memoryMb += now.memoryMb;
            total.diskMbS += now.diskMbS;
            total.netMbS += now.netMbS;
        }
        const double runnable = noisy(cpu < 1 ? server.cores / cpu : total.cores);
        const double cacheMb = noisy(memory < 1 ? 300 : 0.15 * server.memoryMb);
        const double usedMb = memory < 1 ? 0.98 * server.memoryMb : noisy(total.memoryMb) + cacheMb;
        const double congestion = std::pow(disk, -3);
        onNode({nowS,
                node,
                {std::max(100 * (1 - runnable / server.cores), 1.0), runnable, std::min(usedMb, server.memoryMb),
                 cacheMb, noisy(cacheMb / 20), noisy(total.diskMbS), noisy(25 * total.diskMbS), noisy(1.5 * congestion),
                 noisy(2 * congestion), noisy(0.4 / disk), noisy(total.netMbS)}});
    }

    FleetPlan m_plan;
    Random m_random;
    int m_tasks = 0;
};

} // namespace headroom::sample
