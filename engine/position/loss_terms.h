#pragma once

#include <deque>
#include <span>
#include <vector>

#include "engine/bounds/enumeration.h"
#include "engine/model/state.h"

namespace lavex {

// The summed loss of some legs as log probabilities of mixtures, given the finals of `known`.
class LossTerms {
 public:
  LossTerms(std::span<const Leg> legs, const Roster& known);
  LossTerms(const LossTerms&) = delete;
  LossTerms& operator=(const LossTerms&) = delete;

  std::span<const LogTerm> terms() const { return terms_; }

 private:
  void add(Mixture before, Mixture after, double liquidity);

  std::deque<Mixture> mixtures_;
  std::vector<LogTerm> terms_;
};

}  // namespace lavex
