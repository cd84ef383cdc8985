#include "core/placement/guaranteed/limit_program.h"

#include "core/base/linear_program.h"

namespace headroom::placement {
namespace {

// The point of each curve that its corners' weights stand for. Rescaling them takes out the solver's rounding, so no
// limit is under its curve.
std::vector<Limit> weightedCorners(const Rows& rows, std::span<const double> weights)
{
    std::vector<Limit> limits;
    auto nextWeight = weights.begin();
    for (const Rows::Item& item : rows.items()) {
        Limit sum;
        double total = 0;
        for (const Limit& corner : item.corners) {
            const double weight = std::max(0.0, *nextWeight++);
            sum.rate += weight * corner.rate;
            sum.burstS += weight * corner.burstS;
            total += weight;
        }
        limits.push_back({sum.rate / total, sum.burstS / total});
    }
    return limits;
}

} // namespace

// A limit is a convex combination of its curve's corners: that form stays accurate whatever the units.
std::optional<std::vector<Limit>> solveLimits(Footprints tenants, RowForm form, LimitGoal goal,
                                              const Progress& progress)
{
    Rows rows;
    rows.assign(tenants, form);
    LinearProgram program;
    std::vector<LinearProgram::Term> loadTerms;
    for (std::size_t row = 0; row < rows.count(); ++row) {
        program.addRow(LinearProgram::Relation::AtMost, (goal == LimitGoal::LeastRates ? 1 : 0) - rows.blocking(row));
        loadTerms.push_back({row, -1});
    }
    for (std::size_t item = 0; item < rows.items().size(); ++item)
        program.addRow(LinearProgram::Relation::Equal, 1);

    std::size_t weightsRow = rows.count();
    for (const Rows::Item& item : rows.items()) {
        for (const Limit& corner : item.corners) {
            std::vector<LinearProgram::Term> terms{{weightsRow, 1}};
            for (std::size_t row = 0; row < rows.count(); ++row)
                terms.push_back({row, rows.usage(row, item, corner)});
            program.addColumn(goal == LimitGoal::LeastRates ? corner.rate : 0, std::move(terms));
        }
        ++weightsRow;
    }
    if (goal == LimitGoal::MostRoom)
        program.addColumn(1, loadTerms);

    const LinearProgram::Solution solution = program.minimize(progress);
    if (solution.status != LinearProgram::Status::Optimal)
        return {};
    return weightedCorners(rows, solution.values);
}

} // namespace headroom::placement
