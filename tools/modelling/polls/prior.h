#pragma once

#include <optional>

#include "tools/modelling/polls/model.h"

namespace lavex::polls {

// What earlier elections alone say: 70% of a state's last margin and 30% of the one before.
class Prior {
 public:
  // Its variances are those of the same rule's errors in the earlier elections.
  explicit Prior(const Evidence& evidence);

  // Empty for a state without results.
  std::optional<Outlook> of(const State& state) const;

 private:
  // For a history too short to tell: a swing of ten points is no surprise.
  double sharedVariance_ = 0.1 * 0.1;
  double localVariance_ = 0.1 * 0.1;
};

// The usual split of a polled state's error. `estimate` is the variance of today's reading of its
// polls, and `movement` that of opinion from then to the election.
Outlook polledOutlook(double margin, double estimate, double movement);

}  // namespace lavex::polls
