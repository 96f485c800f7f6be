#include "engine/analysis/slip.h"

#include <algorithm>
#include <cmath>

#include "engine/analysis/belief.h"
#include "engine/analysis/scorer.h"
#include "engine/numeric/vector.h"

namespace lavex {
namespace {

using analysis::Belief;

constexpr double kUnlikely = 0.05;
constexpr std::uint64_t kSlipSeed = 1;
// The profit is plotted this many sd either side of both the market's mean and the trader's.
constexpr double kPlotReach = 2.5;
constexpr std::size_t kPlotSlices = 15;
// A payoff smaller than this is rounding, not a loss.
constexpr double kPayoffNoise = 1e-9;

// An outcome that stands for this much of an even mix of the two beliefs. Without a weight, it
// stands for itself alone.
struct Case {
  Outcome outcome;
  std::optional<double> weight;
};

double marginalYes(const Belief& belief, std::size_t indicator) {
  return dot(belief.chances(indicator, kYes), belief.weights());
}

// The yes/no question whose odds the bet moves most.
std::optional<std::size_t> focusOf(const Belief& before, const Belief& after) {
  std::optional<std::size_t> focus;
  double most = 0;
  for (const std::size_t i : before.unresolved()) {
    if (before.mixture().categories(i) != 2) continue;
    const double from = marginalYes(before, i);
    const double to = marginalYes(after, i);
    const double change = (to - from) * std::log(to * (1 - from) / (from * (1 - to)));
    if (change > most) {
      most = change;
      focus = i;
    }
  }
  return focus;
}

// Nodes are taken at even quantiles, and the focus gets both its answers every time, so that a
// bet on a long shot is not judged by whether a sample happened to hold it.
std::vector<Case> casesOf(const Belief& before, const Belief& after) {
  std::vector<Case> cases;
  if (auto outcomes = analysis::fewOutcomes(after)) {
    for (Outcome& outcome : *outcomes) cases.push_back({std::move(outcome), std::nullopt});
    return cases;
  }
  const std::optional<std::size_t> focus = focusOf(before, after);
  const std::size_t draws = analysis::sampleCount(after) / 2;
  analysis::UniformSampler sampler(kSlipSeed);
  Outcome outcome(after.mixture().indicators(), kLeftOut);
  for (const Belief* belief : {&before, &after}) {
    for (std::size_t draw = 0; draw < draws; ++draw) {
      const std::size_t node = belief->nodeAt((draw + 0.5) / draws);
      belief->draw(node, sampler, outcome);
      if (!focus) {
        cases.push_back({outcome, 1.0});
        continue;
      }
      for (const Category answer : {kNo, kYes}) {
        outcome[*focus] = answer;
        cases.push_back({outcome, std::exp(belief->mixture().row(*focus, answer)[node])});
      }
    }
  }
  return cases;
}

// The mean payoff within each slice of the nodes.
class Profile {
 public:
  // Nodes whose slice is `count` or more are in none.
  Profile(std::vector<std::size_t> sliceOfNode, std::size_t count)
      : sliceOfNode_(std::move(sliceOfNode)), slices_(count) {}

  void add(std::size_t node, double mass, double y, double payoff) {
    if (sliceOfNode_[node] >= slices_.size()) return;
    Slice& slice = slices_[sliceOfNode_[node]];
    slice.mass += mass;
    slice.y += mass * y;
    slice.payoff += mass * payoff;
  }

  std::optional<ProfitPoint> point(std::size_t index, double liquidity) const {
    const Slice& slice = slices_[index];
    if (slice.mass == 0) return std::nullopt;
    return ProfitPoint{slice.y / slice.mass, liquidity * slice.payoff / slice.mass};
  }

 private:
  struct Slice {
    double mass = 0;
    double y = 0;
    double payoff = 0;
  };

  std::vector<std::size_t> sliceOfNode_;
  std::vector<Slice> slices_;
};

std::vector<Profile> profilesOf(const Leg& bet, const Belief& after) {
  if (const auto shown = analysis::shownScenarios(*bet.after); !shown.empty()) {
    return {Profile(shown, shown.size())};
  }
  const std::vector<LatentView> from = bet.before->view(Detail::latent).latents;
  const std::vector<LatentView> to = bet.after->view(Detail::latent).latents;
  std::vector<Profile> profiles;
  for (std::size_t factor = 0; factor < to.size(); ++factor) {
    const auto [low, high] = std::minmax({from[factor].mean - kPlotReach * from[factor].sd,
                                          from[factor].mean + kPlotReach * from[factor].sd,
                                          to[factor].mean - kPlotReach * to[factor].sd,
                                          to[factor].mean + kPlotReach * to[factor].sd});
    std::vector<std::size_t> slices;
    for (const double y : after.mixture().latents[factor]) {
      const double slice = std::round((kPlotSlices - 1) * (y - low) / (high - low));
      slices.push_back(slice < 0 ? kPlotSlices : static_cast<std::size_t>(slice));
    }
    profiles.emplace_back(std::move(slices), kPlotSlices);
  }
  return profiles;
}

void plot(Slip& slip, const Leg& bet, std::span<const Profile> profiles) {
  const std::vector<std::size_t> shown = analysis::shownScenarios(*bet.after);
  for (const std::size_t host : shown) {
    slip.profitByScenario.push_back(
        profiles[0].point(host, bet.liquidity).value_or(ProfitPoint{}).profit);
  }
  if (!shown.empty()) return;
  for (const Profile& profile : profiles) {
    std::vector<ProfitPoint>& curve = slip.profitByLatent.emplace_back();
    for (std::size_t slice = 0; slice < kPlotSlices; ++slice) {
      if (const auto point = profile.point(slice, bet.liquidity)) curve.push_back(*point);
    }
  }
}

// A payoff per unit of liquidity, and its probability under each belief, up to a common factor.
struct Payoff {
  double value;
  double market;
  double trader;
};

// With P the market's probability and Q the trader's, Q * log(Q / P) - Q + P has the same sum as
// Q * log(Q / P), and far less sampling noise.
double divergenceTerm(double probability, double logRatio) {
  return probability == 0
             ? 0
             : probability * (logRatio - 1) + std::exp(std::log(probability) - logRatio);
}

void summarize(Slip& slip, std::vector<Payoff>& payoffs, double liquidity) {
  double market = 0;
  double trader = 0;
  for (const Payoff& payoff : payoffs) {
    market += payoff.market;
    trader += payoff.trader;
    slip.expectedLoss += divergenceTerm(payoff.market, -payoff.value);
    slip.expectedProfit += divergenceTerm(payoff.trader, payoff.value);
    if (payoff.value < -kPayoffNoise) slip.lossChance += payoff.trader;
  }
  slip.expectedLoss = std::max(0.0, slip.expectedLoss) * liquidity / market;
  slip.expectedProfit = std::max(0.0, slip.expectedProfit) * liquidity / trader;
  slip.lossChance /= trader;

  std::ranges::sort(payoffs, {}, &Payoff::value);
  double worse = 0;
  for (const Payoff& payoff : payoffs) {
    slip.likelyLoss = std::max(0.0, -payoff.value * liquidity);
    worse += payoff.market;
    if (worse > kUnlikely * market) break;
  }
}

}  // namespace

Slip slipOf(const Leg& bet) {
  const Belief before(*bet.before, {}, Fineness::allIndicators);
  const Belief after(*bet.after, {}, Fineness::allIndicators);
  const std::vector<std::vector<double>>& latents = after.mixture().latents;
  analysis::Scorer market(before);
  analysis::Scorer trader(after);
  std::vector<Profile> profiles = profilesOf(bet, after);
  std::vector<Payoff> payoffs;
  std::vector<double> masses;
  for (const Case& each : casesOf(before, after)) {
    market.score(each.outcome);
    trader.score(each.outcome);
    // Turns a probability of this outcome into what the case counts for.
    const double logFactor =
        each.weight
            ? std::log(*each.weight) - logSumExp(std::array{market.logJoint(), trader.logJoint()})
            : 0;
    const double payoff = trader.logJoint() - market.logJoint();
    payoffs.push_back(
        {payoff, std::exp(market.logJoint() + logFactor), std::exp(trader.logJoint() + logFactor)});

    masses.resize(trader.nodeLogs().size());
    exponentiate(trader.nodeLogs(), logFactor, masses);
    for (std::size_t factor = 0; factor < profiles.size(); ++factor) {
      for (std::size_t k = 0; k < masses.size(); ++k) {
        const std::size_t node = trader.firstNode() + k;
        profiles[factor].add(node, masses[k], latents.empty() ? 0 : latents[factor][node], payoff);
      }
    }
  }
  Slip slip;
  summarize(slip, payoffs, bet.liquidity);
  plot(slip, bet, profiles);
  return slip;
}

}  // namespace lavex
