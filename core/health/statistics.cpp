#include "core/health/statistics.h"

namespace headroom::health {

void LatestMedian::set(std::size_t node, double value)
{
    if (known(value)) {
        m_latest[node] = value;
        ++m_changes;
    }
}

void LatestMedian::refresh()
{
    if (m_changes == 0 || 2 * m_changes < m_nodes)
        return;
    std::vector<double> values = m_latest;
    std::erase_if(values, [](double value) { return !known(value); });
    m_nodes = values.size();
    m_median = median(values);
    m_changes = 0;
}

} // namespace headroom::health
