#include "core/trace/telemetry.h"

namespace headroom {

QString counterName(NodeCounter counter)
{
    static constexpr std::array names{"cpu_idle_pct",  "run_queue",       "mem_used_mb", "mem_cache_mb",
                                      "mem_buffer_mb", "disk_mb_s",       "disk_iops",   "disk_queue",
                                      "disk_wait_ms",  "disk_service_ms", "net_mb_s",    "mem_used_pct",
                                      "disk_busy_pct", "net_busy_pct"};
    static_assert(names.size() == static_cast<std::size_t>(NodeCounter::Count));
    return names.at(static_cast<std::size_t>(counter));
}

QString counterName(TaskCounter counter)
{
    static constexpr std::array names{"input_mb",        "progress_pct", "cpu_pct",         "ipc",
                                      "cache_miss_rate", "ctx_switch_s", "mem_mb",          "page_faults_s",
                                      "disk_mb_s",       "net_mb_s",     "cpu_of_node_pct", "mem_of_node_pct",
                                      "disk_busy_pct"};
    static_assert(names.size() == static_cast<std::size_t>(TaskCounter::Count));
    return names.at(static_cast<std::size_t>(counter));
}

} // namespace headroom
