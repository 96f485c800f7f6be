#include "engine/families/factors/parted_belief.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/core/refusal.h"
#include "engine/model/limits.h"
#include "engine/numeric/vector.h"

namespace lavex::factors {

PartedBelief::PartedBelief(const Posterior& z, const Slab& slab, const Matrix& bend) {
  const auto within = [&](double from, double to) {
    return z.within({slab.normal, {from, to}}, z.evidence().curvature() + bend, kAnalysisAccuracy);
  };
  constexpr double kFar = std::numeric_limits<double>::infinity();
  given = within(slab.span.from, slab.span.to);
  otherwise = within(-kFar, slab.span.from);
  const Nodes above = within(slab.span.to, kFar);
  otherwise.points.insert(otherwise.points.end(), above.points.begin(), above.points.end());
  otherwise.logWeights.insert(otherwise.logWeights.end(), above.logWeights.begin(),
                              above.logWeights.end());
  if (std::min(logSumExp(given.logWeights), logSumExp(otherwise.logWeights)) <
      std::log(kProbabilityMin)) {
    refuseField("given", "must be neither impossible nor certain (within one in a million)");
  }
}

}  // namespace lavex::factors
