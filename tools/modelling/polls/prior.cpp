#include "tools/modelling/polls/prior.h"

#include <algorithm>
#include <iterator>
#include <map>

#include "engine/scoring/statistics.h"
#include "tools/modelling/polls/errors.h"

namespace lavex::polls {
namespace {

// From the results before `next`, of which there is at least one.
double expectedMargin(const Results& results, Results::const_iterator next) {
  constexpr double kLastWeight = 0.7;
  const auto last = std::prev(next);
  if (last == results.begin()) return last->second;
  return kLastWeight * last->second + (1 - kLastWeight) * std::prev(last)->second;
}

}  // namespace

Prior::Prior(const Evidence& evidence) {
  // A few swings can be small by chance, so the default counts as one more election.
  double elections = 1;
  std::map<int, std::vector<double>> errors;
  for (const State& state : evidence.states) {
    if (state.results.empty()) continue;
    for (auto next = std::next(state.results.begin()); next != state.results.end(); ++next) {
      errors[next->first].push_back(next->second - expectedMargin(state.results, next));
    }
  }
  for (const auto& [year, misses] : errors) {
    if (misses.size() < 2) continue;
    const double swing = scoring::mean(misses);
    sharedVariance_ += swing * swing;
    localVariance_ += scoring::variance(misses);
    ++elections;
  }
  sharedVariance_ /= elections;
  localVariance_ /= elections;
}

std::optional<Outlook> Prior::of(const State& state) const {
  if (state.results.empty()) return std::nullopt;
  return Outlook{expectedMargin(state.results, state.results.end()), sharedVariance_,
                 localVariance_};
}

Outlook polledOutlook(double margin, double estimate, double movement) {
  const double common = kBiasVariance + movement;
  return {margin, kSharedPart * common, (1 - kSharedPart) * common + estimate};
}

}  // namespace lavex::polls
