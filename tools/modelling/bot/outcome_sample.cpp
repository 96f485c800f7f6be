#include "tools/modelling/bot/outcome_sample.h"

#include <algorithm>

#include "engine/analysis/scorer.h"
#include "engine/collateral/bounds/likelihoods.h"
#include "engine/numeric/vector.h"

namespace lavex::bot {
namespace {

Category answerAt(const SettlementPrice& price, double quantile) {
  Category answer = 0;
  for (double left = quantile * kPriceUnits; (left -= price[answer]) > 0;) ++answer;
  return answer;
}

}  // namespace

OutcomeSample::OutcomeSample(const State& belief) : roster_(belief.sharedRoster()) {
  const analysis::Belief posterior(belief, {}, Fineness::allIndicators);
  const bool anyIsPriced =
      std::ranges::any_of(*roster_, [](const Indicator& known) { return known.price.has_value(); });
  const auto listed = anyIsPriced ? std::nullopt : analysis::fewOutcomes(posterior);
  if (!listed) {
    draw(belief, posterior);
    return;
  }
  for (const Outcome& outcome : *listed) {
    for (std::size_t i = 0; i < outcome.size(); ++i) {
      const Indicator& known = (*roster_)[i];
      outcomes_.push_back(analysis::isUnresolved(known) ? outcome[i] : known.value);
    }
  }
  weights_ = logProbabilities(belief);
  for (const std::size_t i : posterior.unresolved()) {
    const Tilt* tilt = belief.tilts().of(i);
    for (std::size_t j = 0; tilt != nullptr && j < weights_.size(); ++j) {
      weights_[j] += tilt->logWeight((*listed)[j][i]);
    }
  }
  normalizeLogs(weights_);
}

void OutcomeSample::draw(const State& belief, const analysis::Belief& posterior) {
  const std::size_t count = 4 * analysis::sampleCount(posterior);
  Outcome outcome;
  std::vector<std::pair<std::size_t, SettlementPrice>> priced;
  for (const Indicator& known : *roster_) {
    const std::size_t i = outcome.size();
    outcome.push_back(known.value);
    if (!known.price) continue;
    priced.emplace_back(i,
                        known.price->empty() ? settlementPriceOf(belief.prices(i)) : *known.price);
  }
  analysis::UniformSampler sampler(1);
  for (std::size_t j = 0; j < count; ++j) {
    // Evenly spaced quantiles take the latent's own noise out of the sample.
    const double quantile = (static_cast<double>(j) + 0.5) / static_cast<double>(count);
    posterior.draw(posterior.nodeAt(quantile), sampler, outcome);
    for (const auto& [i, price] : priced) outcome[i] = answerAt(price, sampler.next());
    outcomes_.insert(outcomes_.end(), outcome.begin(), outcome.end());
  }
  weights_.assign(count, 1 / static_cast<double>(count));
}

std::vector<double> OutcomeSample::logProbabilities(const State& state) const {
  return lavex::logProbabilities(state.joint(*roster_), outcomes_);
}

std::vector<double> OutcomeSample::payouts(const Shares& shares) const {
  std::vector<double> paid(weights_.size());
  for (std::size_t j = 0; j < paid.size(); ++j) {
    paid[j] = shares.count(outcomes_[j * roster_->size() + shares.indicator]);
  }
  return paid;
}

}  // namespace lavex::bot
