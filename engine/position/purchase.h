#pragma once

#include <cstdint>
#include <vector>

#include "engine/model/shares.h"
#include "engine/position/market_maker.h"

namespace lavex {

// The shares that a `buy` or `news` move asks for, and what a part of them costs. With p the
// question's prices, v shares cost L * log sum_c p(c) * exp(v(c) / L), as in an ordinary market.
class Purchase {
 public:
  // Refuses a move that is not allowed, naming the field within it. For `buy`, the whole is as many
  // shares as take the price to its limit.
  Purchase(const State& state, const MarketMaker& maker, const Move& move);

  // Rounded down to millionths.
  Shares shares(double part) const;
  // The greatest part that this pays for, if the prices are exact.
  double partFor(Money budget) const;
  // False for news on a price so small that one purchase cannot raise it as far as is asked.
  bool lands() const { return lands_; }

 private:
  double costOf(double part) const;

  std::uint32_t indicator_ = 0;
  double liquidity_;
  double margin_;
  // For each answer, over the liquidity. The least is 0.
  std::vector<double> logs_;
  std::vector<double> prices_;
  // Empty unless an answer is provisional.
  std::vector<double> pricesGivenFinals_;
  double room_ = 0;
  bool lands_ = true;
};

}  // namespace lavex
