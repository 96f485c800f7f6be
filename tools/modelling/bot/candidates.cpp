#include "tools/modelling/bot/candidates.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

#include "engine/core/refusal.h"
#include "engine/numeric/vector.h"
#include "tools/modelling/bot/peak.h"

namespace lavex::bot {
namespace {

constexpr int kPurchasesTried = 4;

// The total variation distance between two beliefs about one question.
double disagreement(const IndicatorView& first, const IndicatorView& second) {
  if (const double* probability = std::get_if<double>(&first.estimate)) {
    return std::abs(*probability - std::get<double>(second.estimate));
  }
  double sum = 0;
  for (std::size_t c = 0; c < first.categories.size(); ++c) {
    sum += std::abs(first.categories[c] - second.categories[c]) / 2;
  }
  return sum;
}

// The drag with the best expected log score, by one search of its mean and one of its sd.
LatentMove nearestDrag(const State& market, const LatentView& now, const OutcomeSample& sample) {
  constexpr int kBits = 7;
  constexpr double kShiftMax = 4;
  constexpr double kLogStretchMax = 1.5;
  const auto dragOf = [&](double shift, double logStretch) {
    return LatentMove{now.mean + shift * now.sd, now.sd * std::exp(logStretch)};
  };
  const auto scoreOf = [&](const LatentMove& drag) {
    const StatePtr after = market.plan(drag, 1).after;
    return dot(sample.weights(), sample.logProbabilities(*after)) - after->logZ();
  };
  const double shift =
      peakOf([&](double x) { return scoreOf(dragOf(x, 0)); }, -kShiftMax, kShiftMax, kBits);
  return dragOf(shift, peakOf([&](double x) { return scoreOf(dragOf(shift, x)); }, -kLogStretchMax,
                              kLogStretchMax, kBits));
}

}  // namespace

Candidates candidateMoves(const State& market, const StateMove& belief, const State& believed,
                          const OutcomeSample& sample) {
  const View now = market.view(Detail::full);
  const View wanted = believed.view(Detail::full);
  Candidates all{{belief}};
  std::vector<Move>& moves = all.others;

  std::multimap<double, const Revision*, std::greater<>> byDisagreement;
  for (const Revision& revision : belief.indicators) {
    const std::size_t i = revision.indicator;
    byDisagreement.emplace(disagreement(now.indicators[i], wanted.indicators[i]), &revision);
  }
  std::vector<Revision> ranked;
  ranked.reserve(byDisagreement.size());
  for (const auto& [gap, revision] : byDisagreement) ranked.push_back(*revision);
  for (std::size_t count = 1; count < ranked.size(); count *= 2) {
    const StateMove part{{ranked.begin(), ranked.begin() + static_cast<long>(count)}};
    all.narrowing.insert(all.narrowing.begin() + 1, part);
  }
  for (const Revision& revision : ranked | std::views::take(kPurchasesTried)) {
    const IndicatorView& target = wanted.indicators[revision.indicator];
    // Without a range of its own, a revision stands for a distribution.
    const bool isDistribution = !target.categories.empty() && !revision.forecast.overall &&
                                revision.forecast.byScenario.empty();
    moves.emplace_back(NewsMove{revision.indicator,
                                isDistribution ? Estimate(target.categories) : target.estimate});
  }

  if (!belief.weights.empty()) moves.emplace_back(WeightsMove{belief.weights});
  if (now.draggable && now.latents.size() == 1) {
    try {
      moves.emplace_back(nearestDrag(market, now.latents[0], sample));
    } catch (const Refusal&) {
      // The latent's scale is near its limit, and the other moves remain.
      return all;
    }
  }
  return all;
}

}  // namespace lavex::bot
