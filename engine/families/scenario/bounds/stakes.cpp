#include "engine/families/scenario/bounds/stakes.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/collateral/bounds/enumeration.h"
#include "engine/families/scenario/bounds/search.h"
#include "engine/families/scenario/state.h"
#include "engine/numeric/vector.h"

namespace lavex::scenarios {
namespace {

// Up to this many outcomes, a bound is exact.
constexpr double kExactOutcomesMax = 4096;
// The first try is quick. The second is for the few bets that it leaves loose.
constexpr double kQuickWork = 1e5;
constexpr double kQuickWorkPerChange = 6e4;
constexpr double kQuickGap = 0.03;
constexpr Effort kSecondTry{4e7, 0.2};
// What enumerating one outcome costs, in the search's unit of work.
constexpr double kOutcomeWork = 20;
constexpr Effort kPairEffort{4e6, 0.01};

// Final answers go into the weights. `includes` says which questions count at all.
template <typename Filter>
ClassMixture classMixtureOf(const ScenarioState& state, const Roster& known, Filter includes) {
  ClassMixture classes{state.parameters().logWeights,
                       std::vector<std::span<const double>>(std::max(known.size(), state.size()))};
  const double total = logSumExp(classes.logWeights);
  for (double& logWeight : classes.logWeights) logWeight -= total;
  for (std::size_t i = 0; i < state.size(); ++i) {
    if (!includes(i)) continue;
    classes.tables[i] = state.column(i).logs();
    if (known[i].isDetermined()) classes.fix(i, known[i].value);
  }
  return classes;
}

Ratio lossRatio(const Leg& leg, const Roster& known) {
  const auto all = [](std::size_t) { return true; };
  return {classMixtureOf(ScenarioState::of(*leg.before), known, all),
          classMixtureOf(ScenarioState::of(*leg.after), known, all), leg.liquidity};
}

// The exact worst case.
double enumerated(const Ratio& ratio) {
  const auto asMixture = [&](const ClassMixture& classes) {
    std::vector<int> categories;
    categories.reserve(classes.tables.size());
    for (std::size_t i = 0; i < classes.tables.size(); ++i)
      categories.push_back(classes.categories(i));
    Mixture mixture(classes.size(), categories);
    mixture.logWeights = classes.logWeights;
    for (std::size_t i = 0; i < classes.tables.size(); ++i)
      std::ranges::copy(classes.tables[i], mixture.rows(i).begin());
    return mixture;
  };
  const Mixture top = asMixture(ratio.top);
  const Mixture bottom = asMixture(ratio.bottom);
  return enumerateMaximum(std::array{LogTerm{&top, ratio.scale}, LogTerm{&bottom, -ratio.scale}});
}

double worstCase(const Ratio& ratio) {
  double outcomes = 1;
  // Two scenarios leave so little to search that it pays to go on.
  Effort effort{kQuickWork, ratio.bottom.size() == 2 ? kQuickGap / 10 : kQuickGap};
  for (std::size_t i = 0; i < ratio.questions(); ++i) {
    outcomes *= std::max(1, ratio.categories(i));
    if (ratio.changes(i))
      effort.work = std::min(effort.work + kQuickWorkPerChange, kSecondTry.work);
  }
  const bool mustBeExact = outcomes <= kExactOutcomesMax;
  const Bracket first = bracketWorstCase({ratio}, mustBeExact ? Effort{} : effort);
  if (first.isWithin(mustBeExact ? 0 : ratio.bottom.size() == 2 ? effort.gap : kSecondTry.gap))
    return first.proven;
  if (mustBeExact || outcomes * kOutcomeWork <= kSecondTry.work) return enumerated(ratio);
  return std::min(first.proven, bracketWorstCase({ratio}, kSecondTry).proven);
}

}  // namespace

double boundLeg(const Leg& leg, const Roster& known) { return worstCase(lossRatio(leg, known)); }

double boundPair(const Leg& first, const Leg& second, const Roster& known) {
  return bracketWorstCase({lossRatio(first, known), lossRatio(second, known)}, kPairEffort).proven;
}

double boundSurprise(const State& state, std::size_t firstScored, bool closedOnly) {
  const ScenarioState& model = ScenarioState::of(state);
  const Roster& roster = state.roster();
  const auto counts = [&](std::size_t i) { return !closedOnly || !roster[i].isOpen(); };
  const auto given = [&](std::size_t i) {
    return counts(i) && (i < firstScored || roster[i].isDetermined());
  };
  return worstCase({classMixtureOf(model, roster, given), classMixtureOf(model, roster, counts)});
}

}  // namespace lavex::scenarios
