#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "engine/core/money.h"
#include "engine/model/state.h"

// What a creator gets for a deposit.
namespace lavex {

// In credits, what the market maker loses on average if `state` is right and traders come to
// learn the outcome: the liquidity times the entropy of the unresolved questions.
double expectedCost(const State& state, double liquidity);

// How far one stake would move a market. Moves that the market does not allow are left empty.
struct Depth {
  // For each latent, its mean after a drag upwards.
  std::vector<double> means;
  // For each scenario, its weight after a bet on it.
  std::vector<double> weights;
  // The open yes/no question nearest to even odds, and its price after a YES bet.
  struct Price {
    std::size_t indicator = 0;
    double from = 0;
    double to = 0;
  };
  std::optional<Price> price;
};

Depth depthOf(const StatePtr& state, double liquidity, Money stake);

}  // namespace lavex
