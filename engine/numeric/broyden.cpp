#include "engine/numeric/broyden.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lavex {
namespace {

constexpr int kEvaluationsMax = 60;
// The search stops at the first residual, and counts as converged within the second.
constexpr double kResidualWanted = 2e-10;
constexpr double kResidualAccepted = 1e-5;

double innerProduct(std::span<const double> x, std::span<const double> y) {
  return std::inner_product(x.begin(), x.end(), y.begin(), 0.0);
}

double lengthOf(std::span<const double> x) { return std::sqrt(innerProduct(x, x)); }

std::vector<double> differenceOf(std::span<const double> x, std::span<const double> y) {
  std::vector<double> result(x.size());
  std::ranges::transform(x, y, result.begin(), std::minus());
  return result;
}

}  // namespace

BroydenSearch::BroydenSearch(std::vector<double> start, std::span<const double> aim)
    : best_(std::move(start)), residual_(differenceOf(aim, best_)), radius_(lengthOf(residual_)) {}

std::vector<double> BroydenSearch::timesInverse(std::span<const double> vector,
                                                bool isTransposed) const {
  std::vector<double> result(vector.begin(), vector.end());
  for (const auto& [column, row] : updates_) {
    const double factor = innerProduct(isTransposed ? column : row, vector);
    const std::vector<double>& added = isTransposed ? row : column;
    for (std::size_t j = 0; j < result.size(); ++j) result[j] += factor * added[j];
  }
  return result;
}

const std::vector<double>* BroydenSearch::next() {
  const double miss = lengthOf(residual_);
  if (!(miss > kResidualWanted) || radius_ < 1e-7 * miss || evaluations_++ == kEvaluationsMax) {
    return nullptr;
  }
  trial_ = timesInverse(residual_, false);
  const double share = std::min(1.0, radius_ / lengthOf(trial_));
  for (std::size_t j = 0; j < trial_.size(); ++j) trial_[j] = best_[j] + share * trial_[j];
  return &trial_;
}

bool BroydenSearch::record(std::span<const double> aim) {
  const std::vector<double> step = differenceOf(trial_, best_);
  const double stepLength = lengthOf(step);
  std::vector<double> residual = aim.empty() ? std::vector<double>() : differenceOf(aim, trial_);
  if (aim.empty() || !std::isfinite(lengthOf(residual))) {
    radius_ = stepLength / 2;
    return false;
  }
  // The secant condition: the inverse Jacobian must take this fall of the residual to this step.
  const std::vector<double> predicted = timesInverse(differenceOf(residual_, residual), false);
  const double overlap = innerProduct(step, predicted);
  // A step that all but solved it has left little to learn, and the rest is not linear.
  const bool wasAccurate = updates_.empty() && lengthOf(residual) < 0.02 * lengthOf(residual_);
  if (!wasAccurate && std::abs(overlap) > 1e-3 * stepLength * lengthOf(predicted)) {
    std::vector<double> column = differenceOf(step, predicted);
    for (double& entry : column) entry /= overlap;
    updates_.emplace_back(std::move(column), timesInverse(step, true));
  } else {
    updates_.clear();
  }
  if (lengthOf(residual) >= lengthOf(residual_)) {
    radius_ = stepLength * 0.7;
    return false;
  }
  best_ = trial_;
  residual_ = std::move(residual);
  radius_ = std::max(radius_, 3 * stepLength);
  return true;
}

bool BroydenSearch::hasConverged() const { return lengthOf(residual_) <= kResidualAccepted; }

}  // namespace lavex
