#include "engine/collateral/bounds/hinges.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "engine/numeric/vector.h"

namespace lavex {
namespace {

// Keeps the rounding of a flat question's log odds out of ratios of its steps.
constexpr double kRiseMin = 1e-9;

double riseOf(std::span<const double> logOdds, std::size_t k) {
  return logOdds[k + 1] - logOdds[k];
}

// The greatest of sum(f * h) / sum(g * h) over the hinges h = max(0, x - x[j]), or with `direction`
// -1 over their mirror images.
double greatestHingeRatio(std::span<const double> x, std::span<const double> f,
                          std::span<const double> g, std::ptrdiff_t direction) {
  // What exponentiate() may have rounded to 0.
  constexpr double kUnderflow = 1e-299;
  double greatest = 0;
  double sumF = 0, sumG = 0, hingedF = 0, hingedG = 0;
  const std::size_t end = direction > 0 ? 0 : x.size() - 1;
  for (std::size_t k = x.size() - 1 - end; k != end; k -= direction) {
    const double gap = std::abs(x[k] - x[k - direction]);
    hingedF += gap * (sumF += f[k] + kUnderflow);
    hingedG += gap * (sumG += g[k]);
    greatest = std::max(greatest, hingedF / hingedG);
  }
  return greatest;
}

class HingeSearch {
 public:
  HingeSearch(const Flips& flips, std::size_t peak)
      : flips_(flips),
        nodes_(flips.logRatio.size()),
        pivot_(std::clamp<std::size_t>(peak, 1, nodes_ - 2)),
        storage_(4 * nodes_),
        x_(storage_.data(), nodes_),
        logs_(x_.end(), nodes_),
        f_(logs_.end(), nodes_),
        g_(f_.end(), nodes_) {
    order_.reserve(flips.logOdds.count);
    for (std::size_t i = 0; i < flips.logOdds.count; ++i) {
      const auto odds = flips.logOdds[i];
      order_.emplace_back((riseOf(odds, pivot_ - 1) + kRiseMin) / (riseOf(odds, pivot_) + kRiseMin),
                          i);
      dropMax_ += riseOf(odds, pivot_);
    }
    std::ranges::sort(order_, {}, &Ranked::first);
  }

  Bracket run() {
    double drop = std::clamp(flips_.highSteps[pivot_], 0.0, std::max(dropMax_, 0.0));
    shapeSharpest(drop);
    drop = tiltToWorst(drop);
    const double bound = hingeBound();
    return {bound, reachedWith(drop)};
  }

 private:
  // Questions whose low answers bend a likelihood most for the slope that they take come first.
  using Ranked = std::pair<double, std::size_t>;

  // The question at which low answers, given in order, come to take `drop` off the pivot's step.
  std::span<const double> marginalFor(double drop) const {
    for (const auto& [rank, i] : order_) {
      drop -= riseOf(flips_.logOdds[i], pivot_);
      if (drop < 0) return flips_.logOdds[i];
    }
    return flips_.logOdds[order_.back().second];
  }

  // Against x, the marginal question's log odds, no outcome bends down faster than this shape.
  void shapeSharpest(double drop) {
    const std::span<const double> marginal = marginalFor(drop);
    const double unit = riseOf(marginal, pivot_) + kRiseMin;
    const std::span<double> perX = f_;
    const std::span<double> bends = g_;
    for (std::size_t k = 0; k + 1 < nodes_; ++k) {
      x_[k + 1] = x_[k] + (std::abs(riseOf(marginal, k)) + kRiseMin) / unit;
      perX[k] = 1 / (x_[k + 1] - x_[k]);
    }
    for (std::size_t i = 0; i < flips_.logOdds.count; ++i) {
      const auto odds = flips_.logOdds[i];
      for (std::size_t k = 0; k + 2 < nodes_; ++k) {
        const double bend = riseOf(odds, k + 1) * perX[k + 1] - riseOf(odds, k) * perX[k];
        bends[k] += bend > 0 ? bend : 0;
      }
    }
    for (std::size_t k = 0; k < pivot_; ++k) drop -= bends[k];
    for (std::size_t k = 0; k + 1 < nodes_; ++k) {
      logs_[k + 1] = logs_[k] + flips_.highSteps[k] - drop * (x_[k + 1] - x_[k]);
      drop += bends[k];
    }
  }

  // Makes f and g sum to 1, and returns their log ratio.
  double weigh() {
    for (std::size_t k = 0; k < nodes_; ++k) g_[k] = (f_[k] = logs_[k]) - flips_.logRatio[k];
    return normalizeLogs(f_) - normalizeLogs(g_);
  }

  // Newton's method for the tilt with the greatest ratio. Any tilt gives a valid bound.
  double tiltToWorst(double drop) {
    constexpr int kRoundsMax = 6;
    // In standard deviations of the shape.
    constexpr double kStrideMax = 2, kStrideSettled = 0.02;
    const auto momentsOf = [this](std::span<const double> weights) {
      const double mean = dot(weights, x_);
      double variance = 0;
      for (std::size_t k = 0; k < nodes_; ++k) {
        variance += weights[k] * (x_[k] - mean) * (x_[k] - mean);
      }
      return std::pair(mean, variance);
    };
    for (int round = 0; round < kRoundsMax; ++round) {
      weigh();
      const auto [meanF, varianceF] = momentsOf(f_);
      const auto [meanG, varianceG] = momentsOf(g_);
      const double unit = 1 / std::sqrt(varianceF + 0.01);
      const double newton = (meanF - meanG) / std::max(varianceG - varianceF, 1e-12);
      const double tilt = std::clamp(newton, -kStrideMax * unit, kStrideMax * unit);
      addScaled(logs_, tilt, x_);
      drop -= tilt;
      if (std::abs(tilt) < kStrideSettled * unit) break;
    }
    return drop;
  }

  double hingeBound() {
    // A node at an end that weighs less is covered by its own ratio.
    constexpr double kWeightMin = 1e-150;
    const double logRatio = weigh();
    if (!std::isfinite(logRatio)) return std::numeric_limits<double>::infinity();
    double bound = -std::numeric_limits<double>::infinity();
    std::size_t first = 0;
    std::size_t last = nodes_ - 1;
    while (g_[first] < kWeightMin) bound = std::max(bound, flips_.logRatio[first++]);
    while (g_[last] < kWeightMin) bound = std::max(bound, flips_.logRatio[last--]);
    const auto kept = [&](std::span<double> all) { return all.subspan(first, last - first + 1); };
    double greatest = 1;
    for (const int direction : {1, -1}) {
      greatest = std::max(greatest, greatestHingeRatio(kept(x_), kept(f_), kept(g_), direction));
    }
    return std::max(bound, first == last ? flips_.logRatio[first] : logRatio + std::log(greatest));
  }

  // For the outcome whose low answers take about `drop` off the pivot's step.
  double reachedWith(double drop) {
    logs_[0] = 0;
    for (std::size_t k = 0; k + 1 < nodes_; ++k) logs_[k + 1] = logs_[k] + flips_.highSteps[k];
    for (const auto& [rank, i] : order_) {
      const double rise = riseOf(flips_.logOdds[i], pivot_);
      if (rise > 2 * drop) continue;
      drop -= rise;
      addScaled(logs_, -1, flips_.logOdds[i]);
    }
    return weigh();
  }

  const Flips& flips_;
  std::size_t nodes_;
  std::size_t pivot_;
  std::vector<Ranked> order_;
  // What low answers to all the questions take off the pivot's step.
  double dropMax_ = 0;
  std::vector<double> storage_;
  std::span<double> x_;
  std::span<double> logs_;
  std::span<double> f_;
  std::span<double> g_;
};

}  // namespace

Bracket boundByHinges(const Flips& flips, std::size_t peak) {
  return HingeSearch(flips, peak).run();
}

}  // namespace lavex
