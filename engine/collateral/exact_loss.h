#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/collateral/bounds/enumeration.h"
#include "engine/collateral/loss_terms.h"

namespace lavex {

// The greatest summed loss of some legs, by enumeration, given the determined indicators of
// `known`.
class ExactLoss {
 public:
  ExactLoss(const Roster& known, const TableSize& size) : known_(known), size_(size) {}

  // With its margin. Nothing if that takes more work than this, as in enumerationWork(). It is
  // quick where only the last leg differs from those of the call before.
  std::optional<double> of(std::span<const Leg> legs, double workMax);

 private:
  const Roster& known_;
  const TableSize& size_;
  std::vector<Leg> summed_;
  std::optional<OutcomeSums> sums_;
};

}  // namespace lavex
