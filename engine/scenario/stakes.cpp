#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/bounds/enumeration.h"
#include "engine/numeric/vector.h"
#include "engine/scenario/bounds/search.h"
#include "engine/scenario/state.h"

namespace lavex::scenarios {
namespace {

// Up to this many outcomes, not counting those with N/A, a bound is exact.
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
Blend blendOf(const ScenarioState& state, const Roster& known, Filter includes) {
  Blend blend{state.parameters().logWeights,
              std::vector<std::span<const double>>(std::max(known.size(), state.size()))};
  for (std::size_t i = 0; i < state.size(); ++i) {
    if (!includes(i)) continue;
    blend.tables[i] = state.column(i).logs();
    if (known[i].isFinal()) blend.fix(i, known[i].value);
  }
  return blend;
}

// A leg's loss as a sum of ratios. The last is over all its questions. While a closed one could
// still end either way, another comes first, which takes the closed ones back out.
std::vector<Ratio> lossRatios(const Leg& leg, const Roster& known) {
  const ScenarioState& before = ScenarioState::of(*leg.before);
  const ScenarioState& after = ScenarioState::of(*leg.after);
  const auto all = [](std::size_t) { return true; };
  const auto closed = [&](std::size_t i) { return !before.roster()[i].isOpen(); };
  std::vector<Ratio> ratios;
  ratios.push_back({blendOf(after, known, closed), blendOf(before, known, closed), leg.liquidity});
  ratios.push_back({blendOf(before, known, all), blendOf(after, known, all), leg.liquidity});
  if (ratios[0].top.isConstant()) {
    const double constant =
        logSumExp(ratios[0].top.logWeights) - logSumExp(ratios[0].bottom.logWeights);
    for (double& logWeight : ratios[1].top.logWeights) logWeight += constant;
    ratios.erase(ratios.begin());
  }
  return ratios;
}

bool isPending(std::span<const Ratio> ratios, std::size_t question) {
  return ratios.size() == 2 && ratios[0].categories(question) > 0;
}

// The exact worst case. Only closed questions need N/A, so it is added to their tables as one more
// category, whose row of zeros leaves them out.
double enumerated(std::span<const Ratio> ratios) {
  const auto asMixture = [&](const Blend& blend) {
    std::vector<int> categories;
    categories.reserve(blend.tables.size());
    for (std::size_t i = 0; i < blend.tables.size(); ++i) {
      categories.push_back(blend.categories(i) + (isPending(ratios, i) ? 1 : 0));
    }
    Mixture mixture(blend.size(), categories);
    mixture.logWeights = blend.logWeights;
    for (std::size_t i = 0; i < blend.tables.size(); ++i)
      std::ranges::copy(blend.tables[i], mixture.rows(i).begin());
    return mixture;
  };
  std::vector<Mixture> mixtures;
  std::vector<LogTerm> terms;
  mixtures.reserve(2 * ratios.size());
  for (const Ratio& ratio : ratios) {
    terms.push_back({&mixtures.emplace_back(asMixture(ratio.top)), ratio.scale});
    terms.push_back({&mixtures.emplace_back(asMixture(ratio.bottom)), -ratio.scale});
  }
  return enumerateMaximum(terms, false);
}

double worstCase(const std::vector<Ratio>& ratios) {
  const Ratio& whole = ratios.back();
  double outcomes = 1;
  double outcomesWithNa = 1;
  // Two scenarios leave so little to search that it pays to go on.
  Effort effort{kQuickWork, whole.bottom.size() == 2 ? kQuickGap / 10 : kQuickGap};
  for (std::size_t i = 0; i < whole.questions(); ++i) {
    const int categories = std::max(1, whole.categories(i));
    outcomes *= categories;
    outcomesWithNa *= categories + (isPending(ratios, i) ? 1 : 0);
    if (whole.changes(i))
      effort.work = std::min(effort.work + kQuickWorkPerChange, kSecondTry.work);
  }
  const bool mustBeExact = outcomes <= kExactOutcomesMax;
  const Bracket first = bracketWorstCase(ratios, mustBeExact ? Effort{} : effort);
  if (first.isWithin(mustBeExact ? 0 : whole.bottom.size() == 2 ? effort.gap : kSecondTry.gap))
    return first.proven;
  if (mustBeExact || outcomesWithNa * kOutcomeWork <= kSecondTry.work) return enumerated(ratios);
  std::deque<std::vector<double>> storage;
  const std::optional<Ratio> product =
      ratios.size() == 2 ? productOf(ratios[0], ratios[1], storage) : std::nullopt;
  return std::min(first.proven,
                  bracketWorstCase(product ? std::vector{*product} : ratios, kSecondTry).proven);
}

// The sum of two ratios is also that of the two with their bottoms exchanged. For a bet and its
// opposite, these are the changes that others made in between.
double pairBound(const Ratio& first, const Ratio& second) {
  const double straight = bracketWorstCase({first, second}, kPairEffort).proven;
  if (first.scale != second.scale) return straight;
  const Ratio outer{first.top, second.bottom, first.scale};
  const Ratio inner{second.top, first.bottom, first.scale};
  return std::min(straight, bracketWorstCase({outer, inner}, kPairEffort).proven);
}

}  // namespace

double ScenarioState::lossBound(std::span<const Leg> legs, const Roster& known) const {
  const std::vector<Ratio> bet = lossRatios(legs[0], known);
  if (legs.size() == 1) return worstCase(bet);
  if (legs.size() > 2) return std::numeric_limits<double>::infinity();
  const std::vector<Ratio> opposite = lossRatios(legs[1], known);
  const double whole = pairBound(bet.back(), opposite.back());
  if (bet.size() == 2 && opposite.size() == 2) return whole + pairBound(bet[0], opposite[0]);
  if (bet.size() == 2) return whole + worstCase({bet[0]});
  return opposite.size() == 2 ? whole + worstCase({opposite[0]}) : whole;
}

double ScenarioState::surpriseBound(std::size_t firstScored) const {
  const auto given = [&](std::size_t i) { return i < firstScored || !roster()[i].isOpen(); };
  return worstCase({{blendOf(*this, roster(), given),
                     blendOf(*this, roster(), [](std::size_t) { return true; })}});
}

}  // namespace lavex::scenarios
