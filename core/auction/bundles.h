#pragma once

#include "core/auction/problem.h"

namespace headroom::auction {

// Which VMs each job asks for: those that its row of a bid table names, or else as many of the heaviest type as its
// size fills, then of the next, with the rest rounded up to the lightest.
class Bundles {
public:
    // Throws an Error if two types share a name, or a table without sizes has a column that is no type.
    explicit Bundles(const Problem& problem);

    // A count for each of the scenario's VM types, valid until the next call.
    const std::vector<double>& countsOf(const Job& job);
    double weightOf(const std::vector<double>& counts) const;
    // A table's own size is kept as written.
    double sizeOf(const Job& job);

private:
    double unitsOf(const Job& job) const;

    const Problem& m_problem;
    std::vector<std::size_t> m_heaviestFirst;
    std::vector<std::optional<std::size_t>> m_typeOfColumn;
    std::vector<double> m_counts;
};

} // namespace headroom::auction
