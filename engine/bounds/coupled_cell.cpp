#include "engine/bounds/coupled_cell.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/bounds/cone.h"
#include "engine/numeric/vector.h"

namespace lavex {
namespace {

constexpr double kUnlimited = std::numeric_limits<double>::infinity();

// Roughly how much each node can matter: in full between the extreme peaks, and less beyond.
std::vector<double> relevance(const Slopes& slopes) {
  constexpr double kFading = 0.5;
  const LogShape low(slopes.lo);
  const LogShape high(slopes.hi);
  std::vector<double> weights(low.logs.size());
  for (std::size_t k = 0; k < low.peak; ++k) weights[k] = kFading * low.logs[k];
  for (std::size_t k = high.peak; k < weights.size(); ++k) weights[k] = kFading * high.logs[k];
  exponentiate(weights, 0, weights);
  return weights;
}

// A bound on the log of the mean of exp(logs), under any distribution with these slopes.
double boundMean(const Slopes& slopes, std::vector<double> logs, double ceiling) {
  Cone cone{slopes.lo, slopes.hi, std::move(logs)};
  for (std::size_t k = 0; k < cone.lo.size(); ++k) {
    cone.lo[k] += cone.logRatio[k + 1] - cone.logRatio[k];
    cone.hi[k] += cone.logRatio[k + 1] - cone.logRatio[k];
  }
  return boundCone(cone, -kUnlimited, ceiling).bound;
}

// False if the limits cross, so that no outcome is left.
bool narrowSlopes(Slopes& slopes, PickBounds& picks, AnswerRow row) {
  constexpr double kRounding = 1e-7;
  std::vector<double> most(slopes.hi.size());
  std::vector<double> mostNegated(most.size());
  picks.bound({row}, {}, most);
  picks.bound({}, {row}, mostNegated);
  bool crossed = false;
  for (std::size_t k = 0; k < most.size(); ++k) {
    slopes.hi[k] = std::min(slopes.hi[k], most[k]);
    slopes.lo[k] = std::max(slopes.lo[k], -mostNegated[k]);
    crossed |= slopes.lo[k] > slopes.hi[k] + kRounding * (1 + std::abs(slopes.hi[k]));
  }
  return !crossed;
}

}  // namespace

LogShape::LogShape(std::span<const double> steps) : logs(steps.size() + 1) {
  std::partial_sum(steps.begin(), steps.end(), logs.begin() + 1);
  peak = std::ranges::max_element(logs) - logs.begin();
  const double top = logs[peak];
  for (double& value : logs) value -= top;
}

CoupledCell::CoupledCell(const AnswerSlots& answers)
    : slots(answers.slots()),
      last_(static_cast<int>(answers.nodes()) - 1),
      base_{std::vector<double>(last_, -kUnlimited), std::vector<double>(last_, kUnlimited)},
      outer_(base_),
      other_(base_),
      reach_(last_ + 1, last_),
      mirroredReach_(reach_) {}

bool CoupledCell::tighten(double& work) {
  PickBounds picks(slots, cuts, false);
  PickBounds changes(slots, cuts, true);
  const bool hasOutcomes = picks.isPossible() && narrowSlopes(base_, picks, kBaseSteps) &&
                           narrowSlopes(outer_, picks, kOuterSteps) &&
                           narrowSlopes(other_, picks, kOtherSteps);
  if (hasOutcomes) {
    matchQuantiles(picks);
    bound_ = std::min(boundMatched(changes), boundApart(changes));
  }
  work += picks.work() + changes.work();
  return hasOutcomes;
}

void CoupledCell::matchQuantiles(PickBounds& picks) {
  constexpr int kFirstTrials = 9;
  constexpr int kLaterTrials = 5;
  const int trials = depth == 0 ? kFirstTrials : kLaterTrials;
  const auto base = [](int h) { return PickBounds::Term{kBaseSteps, std::max(0, -h)}; };
  const auto other = [](int h) { return PickBounds::Term{kOtherSteps, std::max(0, h)}; };
  const auto upwards = [&](int h, std::span<double> excess) {
    picks.bound(other(h), base(h), excess);
  };
  const auto downwards = [&](int h, std::span<double> excess) {
    picks.bound(base(-h), other(-h), excess);
    std::ranges::reverse(excess);
  };
  std::vector<double> weights = relevance(outer_);
  lowerReach(base_, other_, upwards, weights, trials, reach_);
  std::ranges::reverse(weights);
  lowerReach(base_.mirrored(), other_.mirrored(), downwards, weights, trials, mirroredReach_);
}

// From the most that the two legs can lose at each node and at a node matched with it.
double CoupledCell::boundMatched(PickBounds& changes) const {
  // For each displacement, from -last_ on, the stretch of the nodes that can have it.
  std::vector<std::pair<int, int>> stretches(2 * last_ + 1, {last_ + 1, 0});
  std::vector<std::pair<int, int>> bands(last_ + 1);
  for (int k = 0; k <= last_; ++k) {
    bands[k] = std::minmax({last_ - mirroredReach_[last_ - k] - k, reach_[k] - k});
    for (int h = bands[k].first; h <= bands[k].second; ++h) {
      stretches[h + last_] = {std::min(stretches[h + last_].first, k), k + 1};
    }
  }
  std::vector<double> losses(last_ + 1, -kUnlimited);
  std::vector<double> found(last_ + 1);
  for (int h = -last_; h <= last_; ++h) {
    const auto [first, end] = stretches[h + last_];
    if (first >= end) continue;
    changes.bound({kFirstLoss, first + h}, {kSecondGain, first},
                  std::span(found).subspan(first, end - first));
    for (int k = first; k < end; ++k) {
      const bool matches = bands[k].first <= h && h <= bands[k].second;
      losses[k] = std::max(losses[k], matches ? found[k] : -kUnlimited);
    }
  }
  return boundMean(outer_, std::move(losses), bound_);
}

// Each leg by itself, which wins where the cell's outcomes are nearly alike.
double CoupledCell::boundApart(PickBounds& changes) const {
  std::vector<double> first(last_ + 1);
  std::vector<double> second(last_ + 1);
  changes.bound({kFirstLoss}, {}, first);
  changes.bound({}, {kSecondGain}, second);
  return boundMean(other_, std::move(first), kUnlimited) +
         boundMean(outer_, std::move(second), kUnlimited);
}

}  // namespace lavex
