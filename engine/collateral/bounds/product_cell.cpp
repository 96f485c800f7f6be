#include "engine/collateral/bounds/product_cell.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/numeric/vector.h"

namespace lavex {
namespace {

constexpr std::size_t kYesNoAnswers = 2;

bool awaitsPin(const AnswerSlots::Slot& slot) { return slot.differs && slot.answers.size() > 1; }

// The first leg's constant factor is free. It is set so that f1 meets f3 among the peaks that
// `slopes` allow, since a cone's tolerance is a share of the log ratio that it bounds.
LogRatios ratiosOf(std::span<const AnswerSlots::Slot> slots, const Slopes& slopes) {
  const std::size_t nodes = slopes.lo.size() + 1;
  std::vector<double> firstLoss(nodes);
  std::vector<double> secondLoss(nodes);
  std::vector<double> steps(nodes - 1);
  for (const AnswerSlots::Slot& slot : slots) {
    if (!slot.differs) continue;
    const AnswerRows& rows = slot.answers[0];
    addScaled(firstLoss, 1, {rows[kFirstLoss], nodes});
    addScaled(secondLoss, -1, {rows[kSecondGain], nodes});
    addScaled(steps, 1, {rows[kOtherSteps], nodes - 1});
    addScaled(steps, -1, {rows[kOuterSteps], nodes - 1});
  }
  std::vector<double> firstAfter = LogShape(steps).logs;
  const double offset = firstAfter[(LogShape(slopes.lo).peak + LogShape(slopes.hi).peak) / 2];
  for (double& value : firstAfter) value -= offset;
  addScaled(firstLoss, 1, firstAfter);
  return {std::move(firstLoss), std::move(firstAfter), std::move(secondLoss)};
}

// The loss where f3 takes these steps. Adds how much each step matters there to `influence`: to the
// loss itself, and to the two legs, whose ranges set the slack of a bound.
double lossWith(std::span<const double> steps, const LogRatios& ratios,
                std::span<double> influence) {
  const std::vector<double> logs = LogShape(steps).logs;
  std::array shares{ratios.firstBefore, ratios.firstAfter, ratios.secondBefore,
                    std::vector<double>(logs.size())};
  double loss = 0;
  for (std::size_t state = 0; state < shares.size(); ++state) {
    addScaled(shares[state], 1, logs);
    loss += (state % 2 == 0 ? 1 : -1) * normalizeLogs(shares[state]);
  }
  double first = 0;
  double second = 0;
  for (std::size_t k = 0; k < influence.size(); ++k) {
    first += shares[0][k] - shares[1][k];
    second += shares[2][k] - shares[3][k];
    influence[k] += std::abs(first + second) + std::abs(first) + std::abs(second);
  }
  return loss;
}

}  // namespace

ProductCell::ProductCell(const AnswerSlots& answers)
    : slots(answers.slots()), slopes_(Slopes::any(answers.nodes())) {}

bool ProductCell::suits(const AnswerSlots& answers) {
  constexpr double kPinnedOutcomesMax = 64;
  double outcomes = 1;
  for (const AnswerSlots::Slot& slot : answers.slots()) {
    if (slot.differs) outcomes *= static_cast<double>(slot.answers.size());
  }
  return outcomes <= kPinnedOutcomesMax;
}

bool ProductCell::tighten(double& work) {
  // What its cone tests cost for each node.
  constexpr double kConeWork = 1500;
  if (std::ranges::any_of(slots, awaitsPin)) return true;
  PickBounds picks(slots, {&latestCut_, 1}, false);
  const bool hasOutcomes = picks.narrow(slopes_, kOuterSteps);
  work += picks.work() + kConeWork * static_cast<double>(slopes_.lo.size() + 1);
  if (!hasOutcomes) return false;
  if (!ratios_) ratios_ = std::make_shared<const LogRatios>(ratiosOf(slots, slopes_));
  bound_ = boundProduct(slopes_, *ratios_, bound_);
  return true;
}

// Halves the step whose range matters most, to a middling integrand and to the flattest one.
std::vector<ProductCell> ProductCell::split(double slack) const {
  const auto slot = std::ranges::find_if(slots, awaitsPin);
  if (slot != slots.end()) {
    std::vector<ProductCell> children(slot->answers.size(), *this);
    for (std::size_t c = 0; c < children.size(); ++c) {
      children[c].slots[slot - slots.begin()].answers = slot->answers.subspan(c, 1);
    }
    return children;
  }
  const std::size_t steps = slopes_.lo.size();
  // Steps count linearly up to about the prior's at 1 sd, and by their logarithm beyond.
  const double unit = 25 / static_cast<double>(steps);
  std::vector<double> middling(steps);
  std::vector<double> flattest(steps);
  std::vector<double> widths(steps);
  for (std::size_t k = 0; k < steps; ++k) {
    const double lo = std::asinh(slopes_.lo[k] / unit);
    const double hi = std::asinh(slopes_.hi[k] / unit);
    middling[k] = unit * std::sinh((lo + hi) / 2);
    flattest[k] = std::max(slopes_.lo[k], std::min(0.0, slopes_.hi[k]));
    widths[k] = hi - lo;
  }
  std::vector<double> influence(steps);
  if (bound_ - lossWith(middling, *ratios_, influence) <= slack) return {};
  lossWith(flattest, *ratios_, influence);
  for (std::size_t k = 0; k < steps; ++k) influence[k] *= widths[k];
  const std::size_t node = std::ranges::max_element(influence) - influence.begin();
  return splitAt(node, middling[node]);
}

// Where one question with many bins makes up much of the step's range, its bins are halved instead.
std::vector<ProductCell> ProductCell::splitAt(std::size_t node, double level) const {
  constexpr double kDominantShare = 0.3;
  const auto spreadOf = [node](const AnswerSlots::Slot& slot) {
    const auto stepOf = [node](const AnswerRows& rows) { return rows[kOuterSteps][node]; };
    const auto [least, most] = std::ranges::minmax(slot.answers, {}, stepOf);
    return slot.answers.size() > kYesNoAnswers ? stepOf(most) - stepOf(least) : 0;
  };
  const auto widest = std::ranges::max_element(slots, {}, spreadOf);
  std::vector<ProductCell> children(2, *this);
  if (spreadOf(*widest) > std::max(kDominantShare * (slopes_.hi[node] - slopes_.lo[node]), 0.0)) {
    const std::size_t half = widest->answers.size() / 2;
    children[0].slots[widest - slots.begin()].answers = widest->answers.first(half);
    children[1].slots[widest - slots.begin()].answers = widest->answers.subspan(half);
  } else {
    children[0].latestCut_ = {node, 1, level};
    children[1].latestCut_ = {node, -1, level};
  }
  return children;
}

}  // namespace lavex
