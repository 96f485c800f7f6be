#include "engine/collateral/bounds/coupled_cell.h"

#include <algorithm>
#include <cmath>

#include "engine/collateral/bounds/displacement.h"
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

CoupledCell withCut(CoupledCell cell, std::size_t place, const SlopeCut& cut) {
  cell.cuts[place] = cut;
  return cell;
}

// Halves the stretch in which the outer integrand can peak. Once that is short beside the flattest
// tail, it parts flat tails from steep ones instead.
std::vector<CoupledCell> splitBySlope(const CoupledCell& cell, const Slopes& slopes) {
  constexpr double kTailDrop = 1;
  constexpr double kPeaksPerTail = 0.25;
  constexpr double kSlopeWidthMin = 1e-3;
  const LogShape low(slopes.lo);
  const LogShape high(slopes.hi);
  std::size_t left = low.peak;
  std::size_t right = high.peak;
  while (left > 0 && low.logs[left] > -kTailDrop) --left;
  while (right < slopes.hi.size() && high.logs[right] > -kTailDrop) ++right;
  const auto tail = static_cast<double>(std::max(low.peak - left, right - high.peak));
  if (high.peak > low.peak + 1 &&
      static_cast<double>(high.peak - low.peak) > kPeaksPerTail * tail) {
    const std::size_t node = (low.peak + high.peak) / 2;
    return {withCut(cell, 0, {node, 1}), withCut(cell, 1, {node, -1})};
  }
  const std::size_t node =
      std::min(low.peak - left > right - high.peak ? left : right, slopes.hi.size() - 1);
  const double lo = slopes.lo[node];
  const double hi = slopes.hi[node];
  if (hi - lo < kSlopeWidthMin) return {};
  const double level = lo * hi > 0 ? std::copysign(std::sqrt(lo * hi), lo) : (lo + hi) / 2;
  return {withCut(cell, 2, {node, 1, level}), withCut(cell, 2, {node, -1, level})};
}

}  // namespace

CoupledCell::CoupledCell(const AnswerSlots& answers)
    : slots_(answers.slots()),
      last_(static_cast<int>(answers.nodes()) - 1),
      base_(Slopes::any(answers.nodes())),
      outer_(base_),
      other_(base_),
      reach_(last_ + 1, last_),
      mirroredReach_(reach_) {}

bool CoupledCell::tighten(double& work) {
  PickBounds picks(slots_, cuts, false);
  PickBounds changes(slots_, cuts, true);
  const bool hasOutcomes = picks.narrow(base_, kBaseSteps) && picks.narrow(outer_, kOuterSteps) &&
                           picks.narrow(other_, kOtherSteps);
  if (hasOutcomes) {
    matchQuantiles(picks);
    bound_ = outer_.boundQuotient(matchedLosses(changes), std::vector<double>(last_ + 1), bound_);
  }
  work += picks.work() + changes.work();
  return hasOutcomes;
}

std::vector<CoupledCell> CoupledCell::split(double /*slack*/) const {
  return splitBySlope(*this, outer_);
}

void CoupledCell::matchQuantiles(PickBounds& picks) {
  constexpr int kFirstTrials = 9;
  constexpr int kLaterTrials = 5;
  const int trials = bound_ == kUnlimited ? kFirstTrials : kLaterTrials;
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

// For each node, the most that the second leg loses there, and the first at a node matched with it.
std::vector<double> CoupledCell::matchedLosses(PickBounds& picks) const {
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
    picks.bound({kFirstLoss, first + h}, {kSecondGain, first},
                std::span(found).subspan(first, end - first));
    for (int k = first; k < end; ++k) {
      const bool matches = bands[k].first <= h && h <= bands[k].second;
      losses[k] = std::max(losses[k], matches ? found[k] : -kUnlimited);
    }
  }
  return losses;
}

}  // namespace lavex
