#include "core/budget/least_squares.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>

namespace headroom::budget {

std::vector<double> fitExponential(std::span<const double> terms, std::span<const double> values)
{
    constexpr int mostRounds = 25;
    constexpr double settled = 1e-7;
    // Keeps coefficients finite where demand is always zero, as at night.
    constexpr double ridge = 1e-3;
    // A round moves no fitted logarithm by more than this, so that a lone spike cannot make it overshoot.
    constexpr double longestMove = 2;

    const auto rows = static_cast<Eigen::Index>(values.size());
    const auto columns = static_cast<Eigen::Index>(terms.size() / values.size());
    const Eigen::Map<const Eigen::MatrixXd> transposed(terms.data(), columns, rows);
    const Eigen::Map<const Eigen::VectorXd> actual(values.data(), rows);

    Eigen::VectorXd coefficients = Eigen::VectorXd::Zero(columns);
    Eigen::VectorXd logarithms = Eigen::VectorXd::Zero(rows);
    for (int round = 0; round < mostRounds; ++round) {
        const Eigen::VectorXd fitted = logarithms.array().exp();
        const Eigen::MatrixXd weighted = transposed * fitted.cwiseSqrt().asDiagonal();
        Eigen::MatrixXd normal = ridge * Eigen::MatrixXd::Identity(columns, columns);
        normal.selfadjointView<Eigen::Lower>().rankUpdate(weighted);
        const Eigen::VectorXd step = normal.llt().solve(transposed * (actual - fitted) - ridge * coefficients);
        const Eigen::VectorXd move = transposed.transpose() * step;
        const double length = move.cwiseAbs().maxCoeff();
        if (length < settled)
            break;
        const double taken = std::min(1.0, longestMove / length);
        coefficients += taken * step;
        logarithms += taken * move;
    }
    return {coefficients.begin(), coefficients.end()};
}

} // namespace headroom::budget
