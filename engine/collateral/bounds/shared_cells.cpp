#include "engine/collateral/bounds/shared_cells.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>

#include "engine/numeric/knapsack.h"
#include "engine/numeric/relaxation.h"
#include "engine/numeric/vector.h"

namespace lavex {
namespace {

using Logs = std::vector<double>;

void turnIntoLevels(Logs& steps) {
  std::exclusive_scan(steps.begin(), steps.end(), steps.begin(), 0.0);
}

// The nodes at which the two extreme outcomes peak.
std::pair<std::size_t, std::size_t> rangeOfPeaks(const Mixture& mixture) {
  Logs low = mixture.logWeights;
  turnIntoSteps(low);
  Logs high = low;
  for (std::size_t i = 0; i < mixture.indicators(); ++i) {
    if (mixture.categories(i) == 0) continue;
    // The lowest and the highest answer, in either order.
    const auto one = mixture.row(i, 0);
    const auto other = mixture.row(i, mixture.categories(i) - 1);
    for (std::size_t k = 0; k + 1 < low.size(); ++k) {
      low[k] += std::min(one[k + 1] - one[k], other[k + 1] - other[k]);
      high[k] += std::max(one[k + 1] - one[k], other[k + 1] - other[k]);
    }
  }
  turnIntoLevels(low);
  turnIntoLevels(high);
  return std::minmax({argMax(low), argMax(high)});
}

// A log ratio as a part that never falls plus a part that never rises.
struct MonotoneParts {
  explicit MonotoneParts(std::span<const double> ratio)
      : rising(ratio.size()), falling(ratio.size(), ratio[0]) {
    for (std::size_t k = 1; k < ratio.size(); ++k) {
      rising[k] = rising[k - 1] + std::max(ratio[k] - ratio[k - 1], 0.0);
      falling[k] = ratio[k] - rising[k];
    }
  }

  Logs rising;
  Logs falling;
};

// `shares` are logs, and `storage` is as long.
double meanOf(LegTable::Mean mean, std::span<const double> shares, std::span<const double> values,
              std::span<double> storage) {
  if (mean == LegTable::Mean::exponential) {
    return logSumExpOfRows(std::array{shares.data(), values.data()}, storage);
  }
  exponentiate(shares, 0, storage);
  return dot(storage, values);
}

}  // namespace

struct SharedCells::Extremes {
  Logs low;
  Logs high;

  // From steps to log shares. A coarse leg's shares are those of the gaps between its nodes, where
  // `high` weighs a gap as its lower end and `low` as its upper end.
  void normalize(bool isCoarse) {
    turnIntoLevels(low);
    turnIntoLevels(high);
    if (isCoarse) {
      low.erase(low.begin());
      high.pop_back();
    }
    for (Logs* logs : {&low, &high}) {
      const double total = logSumExp(*logs);
      for (double& value : *logs) value -= total;
    }
  }

  // Over a gap, the rising part is greatest at the upper end and the falling part at the lower.
  double bound(LegTable::Mean mean, const MonotoneParts& ratio, Logs& storage) const {
    storage.resize(low.size());
    return meanOf(mean, high, std::span(ratio.rising).last(high.size()), storage) +
           meanOf(mean, low, std::span(ratio.falling).first(low.size()), storage);
  }
};

SharedCells::SharedCells(const Mixture& reference, std::size_t cuts,
                         std::span<const double> multipliers)
    : firstAnswer_{0}, multipliers_(multipliers.begin(), multipliers.end()) {
  for (std::size_t i = 0; i < reference.indicators(); ++i) {
    firstAnswer_.push_back(firstAnswer_.back() + reference.categories(i));
  }
  const auto [lowest, highest] = rangeOfPeaks(reference);
  for (std::size_t c = 1; c <= cuts; ++c) {
    const std::size_t k =
        std::min(lowest + (highest - lowest) * c / (cuts + 1), reference.nodes() - 2);
    Cut& cut = cuts_.emplace_back(Cut{reference.logWeights[k + 1] - reference.logWeights[k]});
    for (std::size_t i = 0; i < indicators(); ++i) {
      for (int answer = 0; answer < reference.categories(i); ++answer) {
        cut.sizes.push_back(reference.row(i, answer)[k + 1] - reference.row(i, answer)[k]);
      }
    }
  }
  losses_.assign(cuts + 1, {0, std::vector<double>(firstAnswer_.back())});
}

void SharedCells::add(LegTable leg) {
  std::size_t changed = 0;
  for (std::size_t i = 0; i < indicators(); ++i) changed += leg.ratio.categories(i) > 0 ? 1 : 0;
  const std::vector<Extremes> cells = extremesOf(leg);
  if (changed > 1) return addAllAtOnce(leg, cells);
  if (changed == 1) return addAnswerByAnswer(leg, cells);
  const MonotoneParts parts(leg.ratio.logWeights);
  Logs storage;
  for (std::size_t c = 0; c < cells.size(); ++c) {
    losses_[c].common += leg.liquidity * cells[c].bound(leg.mean, parts, storage);
  }
}

// A cut limits the steps from above in the cell below it, and from below in the cell above it.
std::vector<SharedCells::Extremes> SharedCells::extremesOf(LegTable& leg) const {
  Logs& weights = leg.base.logWeights;
  turnIntoSteps(weights);
  std::vector<RelaxedSlot> slots;
  for (std::size_t i = 0; i < indicators(); ++i) {
    if (leg.base.categories(i) == 0) continue;
    turnIntoSteps(leg.base.rows(i));
    slots.push_back({leg.base.rows(i), firstAnswer_[i]});
  }
  Extremes found{weights, weights};
  relaxPicks(slots, cuts_[0].sizes, 0, found.high, found.low);
  std::vector<Extremes> cells(losses_.size(), found);
  for (std::size_t c = 0; c < cuts_.size(); ++c) {
    for (const double share : multipliers_) {
      const double multiplier = share * leg.stepRatio;
      const double price = multiplier * cuts_[c].weights;
      relaxPicks(slots, cuts_[c].sizes, multiplier, found.high, found.low);
      Logs& high = cells[c].high;
      Logs& low = cells[c + 1].low;
      for (std::size_t k = 0; k < weights.size(); ++k) {
        high[k] = std::min(high[k], found.high[k] - price);
        low[k] = std::max(low[k], found.low[k] - price);
      }
    }
  }
  for (Extremes& cell : cells) {
    addScaled(cell.low, 1, weights);
    addScaled(cell.high, 1, weights);
    cell.normalize(leg.isCoarse);
  }
  return cells;
}

void SharedCells::addAnswerByAnswer(const LegTable& leg, std::span<const Extremes> cells) {
  Logs storage;
  for (std::size_t i = 0; i < indicators(); ++i) {
    for (int answer = 0; answer < leg.ratio.categories(i); ++answer) {
      Logs ratio = leg.ratio.logWeights;
      addScaled(ratio, 1, leg.ratio.row(i, answer));
      const MonotoneParts parts(ratio);
      for (std::size_t c = 0; c < cells.size(); ++c) {
        losses_[c].byAnswer[firstAnswer_[i] + answer] +=
            leg.liquidity * cells[c].bound(leg.mean, parts, storage);
      }
    }
  }
}

// Each answer's value in the middle of the cell goes into the cell's loss, where other legs can
// offset it. Only what it adds to that at other nodes is taken at its worst.
void SharedCells::addAllAtOnce(const LegTable& leg, std::span<const Extremes> cells) {
  const std::size_t nodes = leg.ratio.nodes();
  std::vector<double> remainders(firstAnswer_.back() * nodes);
  Logs ratio(nodes);
  Logs storage;
  for (std::size_t c = 0; c < cells.size(); ++c) {
    const std::size_t middle = (argMax(cells[c].low) + argMax(cells[c].high)) / 2;
    for (std::size_t i = 0; i < indicators(); ++i) {
      for (int answer = 0; answer < leg.ratio.categories(i); ++answer) {
        const std::span<const double> row = leg.ratio.row(i, answer);
        const std::size_t place = firstAnswer_[i] + answer;
        const double value = row[middle];
        losses_[c].byAnswer[place] += leg.liquidity * value;
        for (std::size_t k = 0; k < nodes; ++k) remainders[place * nodes + k] = row[k] - value;
      }
    }
    boundInCell(c, remainders, ratio);
    addScaled(ratio, 1, leg.ratio.logWeights);
    losses_[c].common += leg.liquidity * cells[c].bound(leg.mean, MonotoneParts(ratio), storage);
  }
}

void SharedCells::boundInCell(std::size_t cell, std::span<const double> worths,
                              std::span<double> most) const {
  const std::vector<double> zeros(most.size());
  std::vector<double> found(most.size());
  std::ranges::fill(most, std::numeric_limits<double>::infinity());
  for (std::size_t c = std::max<std::size_t>(cell, 1) - 1; c <= cell && c < cuts_.size(); ++c) {
    const double side = c < cell ? 1 : -1;
    std::vector<KnapsackChoice> choices;
    std::vector<std::uint32_t> ends;
    for (std::size_t i = 0; i < indicators(); ++i) {
      if (firstAnswer_[i] == firstAnswer_[i + 1]) continue;
      for (std::size_t place = firstAnswer_[i]; place < firstAnswer_[i + 1]; ++place) {
        choices.push_back(
            {&worths[place * most.size()], zeros.data(), side * cuts_[c].sizes[place]});
      }
      ends.push_back(choices.size());
    }
    boundKnapsacks(choices, ends, -side * cuts_[c].weights, found);
    for (std::size_t k = 0; k < most.size(); ++k) most[k] = std::min(most[k], found[k]);
  }
}

double SharedCells::bound() const {
  double worst = -std::numeric_limits<double>::infinity();
  for (std::size_t c = 0; c < losses_.size(); ++c) {
    double answers = 0;
    boundInCell(c, losses_[c].byAnswer, {&answers, 1});
    const double loss = losses_[c].common + answers;
    // A cell whose numbers overflowed must not drop out of the maximum.
    if (!std::isfinite(loss)) return std::numeric_limits<double>::infinity();
    worst = std::max(worst, loss);
  }
  return worst;
}

}  // namespace lavex
