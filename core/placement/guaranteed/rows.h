#pragma once

#include "core/placement/guaranteed/footprint.h"

namespace headroom::placement {

enum class RowForm {
    Preemptive,
    Blocking, // with L
    // Weaker rows that hold on every server that fits, whichever SLOs are on it: a tenant's rate counts in the row of
    // SLO S only by 1 - its own SLO / S.
    Relaxed
};

RowForm rowFormOf(const ServerClass& serverClass);

// L: the sum over stages of the costliest request.
double largestRequestsS(Footprints tenants);

// The rows of one server, as prices.h states them. A level is one of its distinct SLOs, from the tightest; a last level
// with an infinite SLO holds the rows of the rates. An item is one tenant's limit at one stage.
class Rows {
public:
    struct Item {
        std::size_t level = 0;
        std::size_t stage = 0;
        std::span<const Limit> corners;
    };

    // `tenants` is not empty.
    void assign(Footprints tenants, RowForm form);

    std::size_t count() const { return m_slos.size() * m_stages; }
    std::size_t stages() const { return m_stages; }
    double sloOf(std::size_t row) const { return m_slos[m_levelOfRow[row]]; }
    std::optional<std::size_t> find(double sloS, std::size_t stage) const;
    // By tenant, then by stage.
    const std::vector<Item>& items() const { return m_items; }

    // What a limit adds to a row.
    double usage(std::size_t row, const Item& item, const Limit& limit) const
    {
        const std::size_t level = m_levelOfRow[row];
        const double ofBurst = limit.burstS * m_perSlo[level];
        const double ofRate = limit.rate * (1 - m_leads[item.level] * m_perSlo[level]);
        const bool rateCounts = level > item.level && row == level * m_stages + item.stage;
        return (level >= item.level ? ofBurst : 0) + (rateCounts ? ofRate : 0);
    }
    // What a row holds before any limit.
    double blocking(std::size_t row) const { return m_blockingS / sloOf(row); }

    // Every row's value, given each item's limit. Takes time in items plus rows.
    const std::vector<double>& values(std::span<const Limit> limits);

    // The reverse. Given a multiplier for each row, finds what a unit of rate and of burst adds to the multiplied sum;
    // those of an item are at slot().
    void unitCosts(std::span<const double> multipliers, std::vector<Limit>& costs) const;
    std::size_t slot(const Item& item) const { return item.level * m_stages + item.stage; }

private:
    std::size_t m_stages = 0;
    double m_blockingS = 0;
    std::vector<double> m_slos;
    std::vector<double> m_perSlo; // 1 / SLO
    std::vector<double> m_leads;  // each level's SLO in the relaxed form; else 0
    std::vector<std::size_t> m_levelOfRow;
    std::vector<Item> m_items;
    std::vector<Limit> m_sums;
    std::vector<double> m_values;
};

} // namespace headroom::placement
