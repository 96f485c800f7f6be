#pragma once

#include <span>

#include "engine/collateral/loss_terms.h"
#include "engine/collateral/netting/pairing.h"

namespace lavex {

// Adds up a bound for each pair and each single leg of a position, within one work limit.
class PartBounds {
 public:
  PartBounds(const State& now, const TableSize& size);

  // The pairs share the effort of this many full searches.
  double lossOf(std::span<const Trade> trades, double searches);

 private:
  double ofPair(const Part& part, double share);
  double ofLeg(const Part& part);

  const Roster& known_;
  double boundsLeft_;
};

}  // namespace lavex
