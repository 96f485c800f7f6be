#pragma once

#include <span>
#include <vector>

#include "engine/model/move.h"

namespace lavex::bench {

// An ordinary market on one question, by Hanson's logarithmic market scoring rule. It is the
// yardstick for shares, so it uses none of the engine's arithmetic. With q the shares that are out,
// all trades together have cost
//
//   C(q) = L * log sum_c exp(q(c) / L)
class Lmsr {
 public:
  Lmsr(double liquidity, std::span<const double> prices);

  std::vector<double> prices() const;
  // Gives the shares of each answer that the move's amount buys.
  std::vector<double> buy(const BuyMove& move);
  // What selling these shares would return.
  double valueOf(std::span<const double> shares) const;

 private:
  double costAt(std::span<const double> outstanding) const;

  double liquidity_;
  std::vector<double> outstanding_;
};

}  // namespace lavex::bench
