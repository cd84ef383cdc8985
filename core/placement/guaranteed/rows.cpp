#include "core/placement/guaranteed/rows.h"

#include <algorithm>

namespace headroom::placement {

RowForm rowFormOf(const ServerClass& serverClass)
{
    return serverClass.placement.preemptive ? RowForm::Preemptive : RowForm::Blocking;
}

double largestRequestsS(Footprints tenants)
{
    double sum = 0;
    for (std::size_t stage = 0; stage < tenants.front()->stages.size(); ++stage) {
        double largest = 0;
        for (const Footprint* tenant : tenants)
            largest = std::max(largest, tenant->stages[stage].largestS);
        sum += largest;
    }
    return sum;
}

void Rows::assign(Footprints tenants, RowForm form)
{
    m_stages = tenants.front()->stages.size();
    m_slos.assign(1, std::numeric_limits<double>::infinity());
    for (const Footprint* tenant : tenants)
        if (const auto place = std::ranges::lower_bound(m_slos, tenant->sloS); *place != tenant->sloS)
            m_slos.insert(place, tenant->sloS);
    m_perSlo.clear();
    m_leads.clear();
    for (const double slo : m_slos) {
        m_perSlo.push_back(1 / slo);
        m_leads.push_back(form == RowForm::Relaxed && std::isfinite(slo) ? slo : 0);
    }

    m_levelOfRow.resize(count());
    for (std::size_t level = 0; level < m_slos.size(); ++level)
        std::fill_n(&m_levelOfRow[level * m_stages], m_stages, level);

    m_items.clear();
    for (const Footprint* tenant : tenants) {
        const std::size_t level = std::ranges::lower_bound(m_slos, tenant->sloS) - m_slos.begin();
        for (std::size_t stage = 0; stage < m_stages; ++stage)
            m_items.push_back({level, stage, tenant->stages[stage].corners});
    }

    m_blockingS = form == RowForm::Blocking ? largestRequestsS(tenants) : 0;
}

std::optional<std::size_t> Rows::find(double sloS, std::size_t stage) const
{
    const auto level = std::ranges::lower_bound(m_slos, sloS);
    if (*level != sloS)
        return {};
    return (level - m_slos.begin()) * m_stages + stage;
}

const std::vector<double>& Rows::values(std::span<const Limit> limits)
{
    m_sums.assign(count(), {});
    for (std::size_t index = 0; index < m_items.size(); ++index) {
        Limit& sum = m_sums[slot(m_items[index])];
        sum.rate += limits[index].rate;
        sum.burstS += limits[index].burstS;
    }
    m_values.resize(count());
    for (std::size_t stage = 0; stage < m_stages; ++stage) {
        double rates = 0;
        double relief = 0;
        for (std::size_t level = 0, row = stage; level < m_slos.size(); ++level, row += m_stages) {
            m_values[row] = rates - relief * m_perSlo[level];
            rates += m_sums[row].rate;
            relief += m_sums[row].rate * m_leads[level];
        }
    }
    double bursts = m_blockingS;
    for (std::size_t level = 0; level < m_slos.size(); ++level) {
        for (std::size_t stage = 0; stage < m_stages; ++stage)
            bursts += m_sums[level * m_stages + stage].burstS;
        for (std::size_t stage = 0; stage < m_stages; ++stage)
            m_values[level * m_stages + stage] += bursts * m_perSlo[level];
    }
    return m_values;
}

void Rows::unitCosts(std::span<const double> multipliers, std::vector<Limit>& costs) const
{
    costs.resize(count());
    for (std::size_t stage = 0; stage < m_stages; ++stage) {
        double looser = 0;
        double relief = 0;
        for (std::size_t level = m_slos.size(); level-- > 0;) {
            const std::size_t row = level * m_stages + stage;
            costs[row].rate = looser - relief * m_leads[level];
            looser += multipliers[row];
            relief += multipliers[row] * m_perSlo[level];
        }
    }
    double perBurst = 0;
    for (std::size_t level = m_slos.size(); level-- > 0;) {
        for (std::size_t stage = 0; stage < m_stages; ++stage)
            perBurst += multipliers[level * m_stages + stage] * m_perSlo[level];
        for (std::size_t stage = 0; stage < m_stages; ++stage)
            costs[level * m_stages + stage].burstS = perBurst;
    }
}

} // namespace headroom::placement
