#pragma once

#include <optional>
#include <vector>

#include "engine/continuous/belief.h"
#include "engine/continuous/news.h"

// The three things that a move can do to a state. Each gives nothing if that would take the scale
// out of its range.
namespace lavex::continuous {

// Shifts and scales the displayed latent to `target`, which counts from the opening mean.
std::optional<Change> dragTo(const Belief& belief, Spread target);

// Sets these curves in z. One that is past a limit stops there.
std::optional<Change> setCurves(const Belief& belief, const std::vector<Change::Override>& curves);

// Moves one estimate, and drags the latent by what that implies where a drag is allowed.
std::optional<Change> newsOf(const Belief& belief, std::size_t indicator, const Level& level);

// The natural parameters of a normal distribution, in which budgets and sales move.
struct Natural {
  double weightedMean = 0;
  double precision = 1;

  explicit Natural(Spread spread)
      : weightedMean(spread.mean / (spread.sd * spread.sd)),
        precision(1 / (spread.sd * spread.sd)) {}
  // This plus `factor` times the way from `from` to `to`. Nothing if no distribution is there.
  std::optional<Spread> plus(double factor, Spread from, Spread to) const;
};

}  // namespace lavex::continuous
