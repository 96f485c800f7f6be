#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "engine/core/lazy.h"
#include "engine/model/roster.h"

namespace lavex {

// A value for each kind of evidence, computed on first use. Kinds that count the same answers share
// theirs.
template <typename Value>
class ByEvidence {
 public:
  // `compute` takes the evidence.
  template <typename Compute>
  const Value& get(const Roster& roster, Evidence evidence, const Compute& compute) const {
    const auto countsAll = [evidence](const Indicator& indicator) {
      return indicator.answerIn(evidence) == indicator.value;
    };
    const bool isAll = evidence == Evidence::all || std::ranges::all_of(roster, countsAll);
    const Evidence counted = isAll ? Evidence::all : evidence;
    return values_[static_cast<std::size_t>(counted)].get([&] { return compute(counted); });
  }

  // The value for all the evidence, or null if nobody has asked for it yet.
  const Value* peek() const { return values_[static_cast<std::size_t>(Evidence::all)].peek(); }

 private:
  std::array<Lazy<Value>, 3> values_;
};

}  // namespace lavex
