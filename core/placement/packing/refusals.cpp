#include "core/placement/packing/refusals.h"

#include <map>

namespace headroom::placement {
namespace {

constexpr std::size_t fewestAlike = 8;
constexpr double noneRefused = std::numeric_limits<double>::infinity();

} // namespace

Refusals::Refusals(const Problem& problem) : m_tenants(problem.tenants.size())
{
    std::map<std::pair<SourceKey, double>, std::vector<std::size_t>> kinds;
    for (std::size_t tenant = 0; tenant < m_tenants.size(); ++tenant)
        kinds[{sourceKeyOf(problem.tenants[tenant]), problem.tenants[tenant].spec.sloMs}].push_back(tenant);
    for (const auto& [key, alike] : kinds) {
        if (alike.size() < fewestAlike)
            continue;
        for (const std::size_t tenant : alike)
            m_tenants[tenant] = {m_leastRefused.size(), problem.tenants[tenant].spec.growth};
        m_leastRefused.emplace_back();
    }
}

std::size_t Refusals::nextToAsk(std::size_t tenant, std::size_t from) const
{
    const auto& [kind, growth] = m_tenants[tenant];
    if (!kind)
        return from;
    const std::vector<double>& refused = m_leastRefused[*kind];
    while (from < refused.size() && refused[from] <= growth)
        ++from;
    return from;
}

void Refusals::note(std::size_t tenant, std::size_t place)
{
    const auto& [kind, growth] = m_tenants[tenant];
    if (!kind)
        return;
    std::vector<double>& refused = m_leastRefused[*kind];
    refused.resize(std::max(refused.size(), place + 1), noneRefused);
    refused[place] = std::min(refused[place], growth);
}

void Refusals::insert(std::size_t place)
{
    for (std::vector<double>& refused : m_leastRefused)
        if (place < refused.size())
            refused.insert(refused.begin() + static_cast<std::ptrdiff_t>(place), noneRefused);
}

void Refusals::forget(std::size_t place)
{
    for (std::vector<double>& refused : m_leastRefused)
        if (place < refused.size())
            refused[place] = noneRefused;
}

void Refusals::erase(std::size_t place)
{
    for (std::vector<double>& refused : m_leastRefused)
        if (place < refused.size())
            refused.erase(refused.begin() + static_cast<std::ptrdiff_t>(place));
}

} // namespace headroom::placement
