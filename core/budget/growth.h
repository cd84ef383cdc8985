#pragma once

#include "core/budget/forecast.h"
#include "core/scenario/budget_inputs.h"

#include <array>

namespace headroom::budget {

// Compound growth from the day that demand was last measured.
struct Growth {
    double perYear = 0;
    QDate measured;

    // What the recorded demand is multiplied by when `day` begins. Years are calendar years of twelve equal months.
    double at(QDate day) const;
};

inline constexpr std::array allOutlooks{Outlook::Low, Outlook::Base, Outlook::High};

double rateFor(const Estimate& perYear, Outlook outlook);

// A growth rate fitted to demand, with the evidence for it.
struct FittedGrowth {
    History history;
    std::optional<double> startS; // of the history in Unix seconds, if it has dates
    Forecast forecast;
    std::optional<BackTest> test;
};

// Throws an Error that asks for a rate if the history is too short to give one.
FittedGrowth fitGrowth(const History& demand, std::optional<double> startS);

} // namespace headroom::budget
