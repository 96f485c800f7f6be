#include "engine/bounds/coupled_cell.h"

#include <algorithm>
#include <cmath>

#include "engine/bounds/displacement.h"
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
double boundMean(const Slopes& slopes, std::span<const double> logs, double ceiling) {
  return slopes.boundQuotient(logs, std::vector<double>(logs.size()), ceiling);
}

CoupledCell withCut(CoupledCell cell, std::size_t place, const SlopeCut& cut) {
  cell.cuts[place] = cut;
  return cell;
}

// One cell for each answer to a traded question, where only a few were traded.
std::vector<CoupledCell> splitByAnswer(const CoupledCell& cell) {
  constexpr int kPinnedSlotsMax = 2;
  constexpr std::size_t kPinnedAnswersMax = 8;
  const auto isPinnable = [](const AnswerSlots::Slot& slot) {
    return slot.changed && slot.answers.size() > 1 && slot.answers.size() <= kPinnedAnswersMax;
  };
  const auto slot = std::ranges::find_if(cell.slots, isPinnable);
  if (slot == cell.slots.end() || std::ranges::count_if(cell.slots, isPinnable) > kPinnedSlotsMax) {
    return {};
  }
  return pinEachAnswer(cell, slot - cell.slots.begin());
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
    : slots(answers.slots()),
      last_(static_cast<int>(answers.nodes()) - 1),
      base_(Slopes::any(answers.nodes())),
      outer_(base_),
      other_(base_),
      reach_(last_ + 1, last_),
      mirroredReach_(reach_) {}

bool CoupledCell::tighten(double& work) {
  PickBounds picks(slots, cuts, false);
  PickBounds changes(slots, cuts, true);
  const bool hasOutcomes = picks.narrow(base_, kBaseSteps) && picks.narrow(outer_, kOuterSteps) &&
                           picks.narrow(other_, kOtherSteps);
  if (hasOutcomes) {
    matchQuantiles(picks);
    bound_ = std::min(boundMatched(picks, changes), boundApart(changes));
  }
  work += picks.work() + changes.work();
  return hasOutcomes;
}

std::vector<CoupledCell> CoupledCell::split(double /*slack*/) const {
  std::vector<CoupledCell> children;
  if (depth_ > 0) children = splitByAnswer(*this);
  if (children.empty()) children = splitBySlope(*this, outer_);
  for (CoupledCell& child : children) ++child.depth_;
  return children;
}

void CoupledCell::matchQuantiles(PickBounds& picks) {
  constexpr int kFirstTrials = 9;
  constexpr int kLaterTrials = 5;
  const int trials = depth_ == 0 ? kFirstTrials : kLaterTrials;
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

// For each node, the most that the first leg loses at a node matched with it, less this row there.
std::vector<double> CoupledCell::matchedLosses(PickBounds& picks, AnswerRow less) const {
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
    picks.bound({kFirstLoss, first + h}, {less, first},
                std::span(found).subspan(first, end - first));
    for (int k = first; k < end; ++k) {
      const bool matches = bands[k].first <= h && h <= bands[k].second;
      losses[k] = std::max(losses[k], matches ? found[k] : -kUnlimited);
    }
  }
  return losses;
}

double CoupledCell::boundMatched(PickBounds& picks, PickBounds& changes) const {
  constexpr std::ptrdiff_t kFewChanges = 3;
  constexpr double kIgnored = 50;
  std::vector<double> losses = matchedLosses(changes, kSecondGain);
  double bound = boundMean(outer_, losses, bound_);
  if (std::ranges::count_if(slots, &AnswerSlots::Slot::changed) <= kFewChanges) return bound;

  // The answers that lose most at a far node also make it weightless, which the cone cannot see.
  // So at such nodes the loss and the weight are bounded together.
  const LogShape low(outer_.lo);
  const LogShape high(outer_.hi);
  const std::size_t middle = (low.peak + high.peak) / 2;
  picks.measureFallsFrom(middle, losses.size());
  const std::vector<double> weighted = matchedLosses(picks, kFall);
  const std::vector<double> all = losses;
  const double ignored = losses[middle] - kIgnored;
  for (const double gain : {16.0, 8.0, 5.0, 3.0, 1.0}) {
    std::vector<double> parts{0};
    for (std::size_t k = 0; k < all.size(); ++k) {
      const double weight = k < low.peak ? low.logs[k] : (k > high.peak ? high.logs[k] : 0);
      if (weighted[k] > all[k] + weight - gain) continue;
      parts.push_back(weighted[k]);
      losses[k] = ignored;
    }
    parts[0] = boundMean(outer_, losses, kUnlimited);
    bound = std::min(bound, logSumExp(parts));
  }
  return bound;
}

// Each leg by itself, which wins where the cell's outcomes are nearly alike.
double CoupledCell::boundApart(PickBounds& changes) const {
  std::vector<double> first(last_ + 1);
  std::vector<double> second(last_ + 1);
  changes.bound({kFirstLoss}, {}, first);
  changes.bound({}, {kSecondGain}, second);
  return boundMean(other_, first, kUnlimited) + boundMean(outer_, second, kUnlimited);
}

}  // namespace lavex
