#pragma once

#include <span>
#include <vector>

#include "engine/model/state.h"

// Sums and maxima over every outcome of a small market. They take log P(x) from a state and nothing
// else, so they share no integral, bound or tally with the exchange.
namespace lavex::simulation {

// One number for each of a list of outcomes.
using ByOutcome = std::vector<double>;

// Those that agree with the final answers. A question that is settled at a price can have any.
std::vector<Outcome> outcomesOf(const Roster& roster);

ByOutcome logProbabilitiesOf(const State& state, std::span<const Outcome> outcomes);
// log P(x_open | x_closed), on which release 0.1 paid a bet.
double logConditional(const State& state, const Outcome& outcome);
// What a leg of release 0.1 pays.
ByOutcome conditionalPayoffs(const Leg& leg, std::span<const Outcome> outcomes);

double logSumOf(std::span<const double> logs);

}  // namespace lavex::simulation
