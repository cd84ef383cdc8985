#pragma once

#include "core/placement/guaranteed/prices.h"
#include "core/placement/guaranteed/rows.h"
#include "core/placement/guaranteed/square_system.h"

namespace headroom::placement {

// The highest load that counts as 1, after rounding.
constexpr double fullLoad = 1 + 1e-8;

// Finds a server's load in microseconds, for searches that try millions of servers. It is a dual simplex method that
// keeps only the few tight rows in its basis, and slides each limit along its curve as the prices change.
// Both of its answers carry their proof: the load is that of limits() and the floor is that of prices(). So a numerical
// fault can cost a server, but not an SLO.
class LoadSolver {
public:
    explicit LoadSolver(Progress progress = {}) : m_progress(std::move(progress)) {}

    // Returns the load; or, as soon as that is known to exceed `cutoff`, a value that does too. `hint` is the prices of
    // a similar server, or none.
    double solve(Footprints tenants, RowForm form, const Prices& hint = {},
                 double cutoff = std::numeric_limits<double>::infinity());

    // These are of the last solve. The load is at least floor().
    double floor() const { return m_floor; }
    void prices(Prices& into) const;
    // By tenant, then by stage.
    const std::vector<Limit>& limits() const { return m_limits; }

    // The largest row under given limits, without solving.
    double loadWith(Footprints tenants, RowForm form, std::span<const Limit> limits);

    std::int64_t solves() const { return m_solves; }
    // Work done so far, in steps that take about equally long.
    std::int64_t effort() const { return m_effort; }

private:
    static constexpr std::size_t none = -1;

    // A basic variable: how far an item's limit lies towards its next corner. One without an item is a stand-in that
    // holds a row's hinted price until the method gets to it.
    struct Basic {
        std::size_t item = none;
        std::size_t row = none;
        Limit segment; // from the item's corner to the next
    };
    // What keeps the basis from being optimal: a row above the load, or a basic variable out of its range.
    struct Violation {
        double size = 0;
        std::size_t row = none;
        std::size_t basic = none;
    };
    // The step along a direction at which an item's next corner becomes its cheapest.
    struct Turn {
        double step = 0;
        double slopeLost = 0;
        std::size_t item = 0;
        std::size_t corner = 0;
    };

    void start(const Prices& hint);
    void updateCosts();
    void evaluateCorners();
    Limit segmentOf(std::size_t item) const;
    double coefficient(std::size_t row, const Basic& basic) const;
    bool solveBasis();
    Violation worstViolation();
    double chooseDirection(const Violation& violation);
    std::optional<Turn> nextTurn(std::size_t item) const;
    bool advance(double slope);

    Progress m_progress;
    Rows m_rows;
    std::vector<std::size_t> m_active; // the priced rows: one more than there are basic variables
    std::vector<Basic> m_basics;
    std::vector<double> m_prices; // for each row
    std::vector<double> m_direction;
    std::vector<Limit> m_costs; // of a unit of rate and of burst
    std::vector<Limit> m_costChanges;
    std::vector<std::size_t> m_corners; // for each item
    std::vector<char> m_isBasic;
    std::vector<Limit> m_limits;
    std::vector<double> m_unknowns; // the basic variables, then the load
    std::vector<double> m_scratch;
    std::vector<Turn> m_turns;
    SquareSystem m_basis;
    double m_floor = 0;
    double m_load = 0;
    std::int64_t m_solves = 0;
    std::int64_t m_effort = 0;
};

} // namespace headroom::placement
