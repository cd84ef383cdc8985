#include "core/budget/schedule.h"

#include "core/base/parallel.h"

#include <numeric>

namespace headroom::budget {
namespace {

constexpr int monthsPerQuarter = 3;

Fleet ownedOn(QDate day, const Estate& estate, const Scenario& scenario)
{
    Fleet owned(scenario.serverClasses.size());
    for (const std::size_t i : estate.classes()) {
        const ServerClass& serverClass = scenario.serverClasses[i];
        if (!serverClass.budget.retires || day < *serverClass.budget.retires)
            owned[i] = serverClass.count.value_or(0);
    }
    return owned;
}

// The most that demand grows to from the start of a quarter to the end of a day.
double growthThrough(QDate day, const Quarter& quarter, const Growth& growth)
{
    return std::max(growth.at(quarter.start), growth.at(day.addDays(1)));
}

// The estate is known to be short on the quarter's last day.
QDate firstShortDay(const Estate& estate, const Quarter& quarter, const Scenario& scenario, const Growth& growth,
                    const Progress& progress)
{
    const auto isShort = [&](QDate day) {
        const double grown = growthThrough(day, quarter, growth);
        return total(estate.need(grown, ownedOn(day, estate, scenario), progress).missing) > 0;
    };
    if (total(ownedOn(quarter.start, estate, scenario)) == 0)
        return quarter.start;
    QDate enough = quarter.start.addDays(-1);
    QDate lacking = quarter.end.addDays(-1);
    while (enough.daysTo(lacking) > 1) {
        const QDate middle = enough.addDays(enough.daysTo(lacking) / 2);
        (isShort(middle) ? lacking : enough) = middle;
    }
    return lacking;
}

// Fills in one estate's `buy` and `fleet` from its needs.
std::vector<Purchase> buyFor(std::size_t estate, std::vector<Quarter>& quarters)
{
    std::vector<Purchase> purchases;
    Fleet bought(quarters.front().estates[estate].owned.size());
    for (std::size_t q = 0; q < quarters.size(); ++q) {
        Provision& provision = quarters[q].estates[estate];
        for (std::size_t i = 0; i < bought.size(); ++i) {
            provision.buy.push_back(std::max(0, provision.need.missing[i] - bought[i]));
            if (provision.buy[i] > 0)
                purchases.push_back({i, provision.buy[i], q, quarters[q].start});
        }
        add(bought, provision.buy);
        provision.fleet = provision.owned;
        add(provision.fleet, bought);
    }
    return purchases;
}

} // namespace

int Quarter::needed() const
{
    return std::transform_reduce(estates.begin(), estates.end(), 0, std::plus(),
                                 [](const Provision& provision) { return provision.need.servers(); });
}

Fleet Quarter::sum(Fleet Provision::* part) const
{
    Fleet fleet(estates.front().owned.size());
    for (const Provision& provision : estates)
        add(fleet, provision.*part);
    return fleet;
}

int Schedule::bought() const
{
    return std::transform_reduce(purchases.begin(), purchases.end(), 0, std::plus(), std::mem_fn(&Purchase::servers));
}

std::optional<QDate> Schedule::runsOut() const
{
    return purchases.empty() ? std::nullopt : std::optional(purchases.front().neededBy);
}

double topGrowth(const Growth& growth, QDate start, int quarters)
{
    return std::max(growth.at(start), growth.at(start.addMonths(monthsPerQuarter * quarters)));
}

Schedule schedule(const std::vector<Estate>& estates, const Scenario& scenario, QDate start, const Growth& growth,
                  const Progress& progress)
{
    Schedule plan{.growth = growth};
    for (int q = 0; q < scenario.budget.quarters; ++q) {
        Quarter quarter{start.addMonths(monthsPerQuarter * q), start.addMonths(monthsPerQuarter * (q + 1))};
        quarter.growth = growthThrough(quarter.end.addDays(-1), quarter, growth);
        quarter.estates.resize(estates.size());
        plan.quarters.push_back(quarter);
    }
    parallelFor(
        plan.quarters.size() * estates.size(),
        [&](std::size_t i) {
            Quarter& quarter = plan.quarters[i / estates.size()];
            const Estate& estate = estates[i % estates.size()];
            Provision& provision = quarter.estates[i % estates.size()];
            provision.owned = ownedOn(quarter.end.addDays(-1), estate, scenario);
            provision.need = estate.need(quarter.growth, provision.owned, progress.silent());
        },
        progress.part(0, 0.6));

    std::vector<std::vector<Purchase>> lists(estates.size());
    parallelFor(
        estates.size(),
        [&](std::size_t i) {
            lists[i] = buyFor(i, plan.quarters);
            if (lists[i].empty())
                return;
            const std::size_t first = lists[i].front().quarter;
            const QDate day = firstShortDay(estates[i], plan.quarters[first], scenario, growth, progress.silent());
            for (Purchase& purchase : lists[i])
                purchase.neededBy = std::max(purchase.neededBy, day);
        },
        progress.part(0.6, 1));
    for (const std::vector<Purchase>& list : lists)
        plan.purchases.insert(plan.purchases.end(), list.begin(), list.end());
    std::ranges::stable_sort(plan.purchases, {}, &Purchase::neededBy);
    return plan;
}

} // namespace headroom::budget
