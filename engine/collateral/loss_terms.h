#pragma once

#include <deque>
#include <span>
#include <vector>

#include "engine/collateral/bounds/enumeration.h"
#include "engine/model/shares.h"

namespace lavex {

// The summed loss of some legs as log probabilities of mixtures, given the finals of `known`.
class LossTerms {
 public:
  LossTerms(std::span<const Leg> legs, const Roster& known);
  LossTerms(const LossTerms&) = delete;
  LossTerms& operator=(const LossTerms&) = delete;

  // Takes off what these shares pay, but for those of determined questions.
  void add(const ShareHoldings& holdings, const Roster& known);
  std::span<const LogTerm> terms() const { return terms_; }

 private:
  void add(Mixture before, Mixture after, double liquidity);

  std::deque<Mixture> mixtures_;
  std::vector<LogTerm> terms_;
};

// How many outcomes `known` still allows.
double outcomesLeft(const Roster& known);

// Roughly how large a market's tables are, which is what the work limits go by.
struct TableSize {
  TableSize(const State& state, const Roster& known);

  // Of one table, where 50 yes/no questions on one latent count about 1.
  double work() const { return 0.2 + rows * nodes / 12'000; }
  // Whether the loss of this many legs can be enumerated within a second and 256 MB.
  bool allowsEnumerating(double outcomes, std::size_t legs) const;

  double rows = 0;
  double nodes = 0;
};

}  // namespace lavex
