#include "engine/position/settlement.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "engine/analysis/belief.h"
#include "engine/collateral/bounds/likelihoods.h"
#include "engine/collateral/loss_terms.h"
#include "engine/core/refusal.h"
#include "engine/families/families.h"
#include "engine/numeric/vector.h"

namespace lavex {
namespace {

// For each priced indicator, where each draw's answer stands among those of the others.
std::vector<std::vector<double>> drawnRanks(const State& last,
                                            std::span<const std::size_t> priced) {
  std::vector ranks(priced.size(), std::vector<double>(kPriceUnits));
  if (priced.size() == 1) return ranks;
  // A state can inherit its nodes from earlier ones, and every server must make the same draws.
  const StatePtr fresh = unpackState(last.pack());
  const analysis::Belief belief(*fresh, {}, Fineness::oneIndicator);
  analysis::UniformSampler sampler(1);
  for (int draw = 0; draw < kPriceUnits; ++draw) {
    const std::size_t node = belief.nodeAt((draw + 0.5) / kPriceUnits);
    for (std::size_t place = 0; place < priced.size(); ++place) {
      const Category answer = belief.categoryAt(priced[place], node, sampler.next());
      ranks[place][draw] = answer + sampler.next();
    }
  }
  return ranks;
}

}  // namespace

Settlement::Settlement(const State& last) : roster_(last.sharedRoster()) {
  Outcome real;
  std::vector<std::size_t> priced;
  for (const Indicator& indicator : last.roster()) {
    ensure(indicator.isFinal() && !(indicator.price && indicator.price->empty()),
           "a settlement knows every answer or price");
    if (indicator.price) priced.push_back(real.size());
    real.push_back(indicator.value);
  }
  std::vector<Outcome> draws(priced.empty() ? 1 : kPriceUnits, real);
  if (!priced.empty()) {
    const std::vector<std::vector<double>> ranks = drawnRanks(last, priced);
    std::vector<std::size_t> order(kPriceUnits);
    for (std::size_t place = 0; place < priced.size(); ++place) {
      std::iota(order.begin(), order.end(), 0);
      std::ranges::stable_sort(order, {}, [&](std::size_t draw) { return ranks[place][draw]; });
      auto next = order.begin();
      const SettlementPrice& price = *last.roster()[priced[place]].price;
      for (std::size_t c = 0; c < price.size(); ++c) {
        for (int unit = 0; unit < price[c]; ++unit)
          draws[*next++][priced[place]] = static_cast<Category>(c);
      }
    }
  }
  std::map<Outcome, int> counts;
  for (const Outcome& draw : draws) ++counts[draw];
  for (const auto& [outcome, count] : counts) {
    outcomes_.push_back(outcome);
    weights_.push_back(count / static_cast<double>(draws.size()));
  }
}

double Settlement::logProbability(const State& state) const {
  constexpr std::size_t kSeparateOutcomesMax = 8;
  constexpr double kTableValuesMax = 5e6;
  if (outcomes_.size() > kSeparateOutcomesMax) {
    const TableSize size(state, *roster_);
    Outcome joined;
    for (const Outcome& outcome : outcomes_) {
      joined.insert(joined.end(), outcome.begin(), outcome.begin() + state.size());
    }
    try {
      if (size.rows * size.nodes <= kTableValuesMax) {
        return dot(weights_, logProbabilities(state.joint(*roster_), joined));
      }
    } catch (const Refusal& refusal) {
      if (refusal.code() != "tooSharp") throw;
    }
  }
  double mean = 0;
  for (std::size_t at = 0; at < outcomes_.size(); ++at) {
    mean += weights_[at] * state.logProbability(outcomes_[at]);
  }
  return mean;
}

double Settlement::payoff(const Leg& leg) const {
  return leg.liquidity * (logProbability(*leg.after) - logProbability(*leg.before));
}

}  // namespace lavex
