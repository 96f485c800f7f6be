#include "tools/bench/workload/worst_case.h"

#include <algorithm>
#include <limits>

#include "engine/collateral/bounds/enumeration.h"
#include "engine/collateral/bounds/local_search.h"
#include "engine/collateral/loss_terms.h"

namespace lavex::workload {
namespace {

// The outcome that speaks most for `node` against `rival`, with some answers left to chance.
Outcome startAt(Random& random, const Mixture& mixture, std::size_t node, std::size_t rival,
                double noise) {
  Outcome outcome(mixture.indicators(), kLeftOut);
  for (std::size_t i = 0; i < outcome.size(); ++i) {
    const auto categories = static_cast<Category>(mixture.categories(i));
    if (categories == 0) continue;
    const auto support = [&](Category c) {
      return mixture.row(i, c)[node] - (rival == node ? 0 : mixture.row(i, c)[rival]);
    };
    outcome[i] = 0;
    for (Category c = 1; c < categories; ++c) {
      if (support(c) > support(outcome[i])) outcome[i] = c;
    }
    if (random.chance(noise)) outcome[i] = static_cast<Category>(random.below(categories));
  }
  return outcome;
}

}  // namespace

double worstLossFound(Random& random, std::span<const Leg> legs, const Roster& known) {
  constexpr double kEnumeratedMax = 1 << 18;
  constexpr std::size_t kStarts = 24;
  const LossTerms loss(legs, known);
  if (countOutcomes(loss.terms()) <= kEnumeratedMax) {
    return enumerateMaximum(loss.terms());
  }
  const Mixture shape = legs.back().after->joint(known);
  LocalSearch localSearch(loss.terms());
  double best = -std::numeric_limits<double>::infinity();
  Outcome leader;
  for (std::size_t start = 0; start < 2 * kStarts; ++start) {
    // Half of the starts sweep the nodes, and half shake the best outcome so far.
    const std::size_t node = (shape.nodes() - 1) * (start % kStarts) / (kStarts - 1);
    const bool isExtreme = start == 0 || start == kStarts - 1;
    Outcome outcome = isExtreme ? startAt(random, shape, node, shape.nodes() - 1 - node, 0)
                                : startAt(random, shape, node, node, random.uniform(0, 1));
    const double shaken = random.uniform(0.02, 0.3);
    for (std::size_t i = 0; i < outcome.size(); ++i) {
      if (start >= kStarts && !random.chance(shaken)) outcome[i] = leader[i];
    }
    const double value = localSearch.maximize(outcome);
    if (value > best) best = value, leader = outcome;
  }
  return best;
}

}  // namespace lavex::workload
