#include "engine/analysis/conditional.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/analysis/belief.h"
#include "engine/core/refusal.h"
#include "engine/model/quantiles.h"
#include "engine/numeric/vector.h"

namespace lavex {
namespace {

using analysis::Belief;

// For each indicator, the joint probability of each category and of some part of the latent.
class Tally {
 public:
  explicit Tally(const State& state) {
    for (const Indicator& indicator : state.roster()) {
      joint_.emplace_back(indicator.answers.categories());
    }
  }

  // Adds the nodes of `belief` with these masses.
  void add(const Belief& belief, std::span<const double> masses) {
    total_ += std::reduce(masses.begin(), masses.end());
    for (std::size_t i = 0; i < joint_.size(); ++i) {
      for (std::size_t category = 0; category < joint_[i].size(); ++category) {
        joint_[i][category] += dot(belief.chances(i, static_cast<int>(category)), masses);
      }
    }
  }

  void add(const Belief& belief) {
    std::vector<double> masses(belief.weights().begin(), belief.weights().end());
    for (double& mass : masses) mass *= belief.probability();
    add(belief, masses);
  }

  // A question with an answer or a settlement price shows that, as in `prices`.
  std::vector<Estimate> estimates(const State& state, const View& prices) {
    std::vector<Estimate> result;
    for (std::size_t i = 0; i < joint_.size() && total_ > 0; ++i) {
      const Indicator& indicator = state.roster()[i];
      for (double& probability : joint_[i]) probability = std::min(1.0, probability / total_);
      if (indicator.value != kLeftOut || (indicator.price && !indicator.price->empty())) {
        result.push_back(prices.indicators[i].estimate);
      } else {
        result.push_back(
            estimateFrom(joint_[i], indicator.answers, indicator.cuts, indicator.form));
      }
    }
    return result;
  }

 private:
  std::vector<std::vector<double>> joint_;
  double total_ = 0;
};

// Adds up the opposite itself: subtracting from the whole would lose a small one to rounding.
Tally tallyOpposite(const State& state, const Condition& condition, const Belief& inside) {
  Tally tally(state);
  if (condition.scenario) {
    const Belief whole(state, {}, Fineness::oneIndicator);
    std::vector<double> masses(whole.weights().begin(), whole.weights().end());
    for (std::size_t k = 0; k < masses.size(); ++k) {
      if (std::isfinite(inside.mixture().logWeights[k])) masses[k] = 0;
    }
    tally.add(whole, masses);
  }
  if (std::isfinite(condition.from)) {
    tally.add(
        Belief(state, {.to = condition.from, .factor = condition.factor}, Fineness::oneIndicator));
  }
  if (std::isfinite(condition.to)) {
    tally.add(
        Belief(state, {.from = condition.to, .factor = condition.factor}, Fineness::oneIndicator));
  }
  return tally;
}

}  // namespace

StatePtr supposing(const State& state, std::span<const Supposition> suppositions) {
  StatePtr supposed = state.shared_from_this();
  std::vector<bool> named(state.size());
  for (std::size_t index = 0; index < suppositions.size(); ++index) {
    const auto [i, value] = suppositions[index];
    const auto refuse = [&](std::string_view field, std::string_view requirement) {
      refuseField(fmt::format("[{}].{}", index, field), requirement);
    };
    if (i >= state.size()) refuse("questionId", "is not in this market");
    if (named[i]) refuse("questionId", "is named twice");
    if (state.roster()[i].isFinal()) refuse("questionId", "already has its final answer");
    if (value < kLeftOut || value >= state.roster()[i].answers.categories()) {
      refuse("outcome", "is not an answer that the question can have");
    }
    named[i] = true;
    supposed = supposed->withStatus(i, Status::provisional, value);
  }
  return supposed;
}

double chanceOf(const State& state, const Condition& condition) {
  return Belief(state, condition, Fineness::oneIndicator).probability();
}

ConditionalView viewGiven(const State& state, const Condition& condition) {
  const Belief inside(state, condition, Fineness::oneIndicator);
  const View prices = state.view(Detail::prices);
  Tally given(state);
  given.add(inside);
  return {inside.probability(), inside.latents(), given.estimates(state, prices),
          tallyOpposite(state, condition, inside).estimates(state, prices)};
}

}  // namespace lavex
