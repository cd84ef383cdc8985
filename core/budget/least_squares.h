#pragma once

#include <span>
#include <vector>

namespace headroom::budget {

// The coefficients c for which exp(terms * c) best follows `values`, by iterated weighted least squares. Unlike a fit
// to logarithms it takes zeros, and it keeps the total. `terms` has a row for each value, one row after the other, and
// its first column is all ones. The values are not negative, and their mean is 1.
std::vector<double> fitExponential(std::span<const double> terms, std::span<const double> values);

} // namespace headroom::budget
