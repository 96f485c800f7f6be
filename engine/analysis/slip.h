#pragma once

#include <vector>

#include "engine/model/state.h"

namespace lavex {

struct ProfitPoint {
  double y = 0;
  double profit = 0;
};

// What a bet is likely to pay, in credits, before any surcharge. The figures are exact
// while outcomes are few, and otherwise sampled with a fixed seed.
struct Slip {
  // If the market was right: the mean loss, and the loss that is passed only one time in twenty.
  double expectedLoss = 0;
  double likelyLoss = 0;
  // If the trader is right: the mean profit, and the chance of a loss all the same.
  double expectedProfit = 0;
  double lossChance = 0;
  // The mean profit against where each latent ends up, or in each scenario of `bet.after`, when
  // the questions follow it as the trader says.
  std::vector<std::vector<ProfitPoint>> profitByLatent;
  std::vector<double> profitByScenario;
};

Slip slipOf(const Leg& bet);

}  // namespace lavex
