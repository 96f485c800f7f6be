#include "engine/collateral/bounds/cone.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "engine/numeric/rows.h"
#include "engine/numeric/vector.h"

namespace lavex {
namespace {

// One likelihood's two integrands, in logs.
struct Shape {
  std::span<double> f;
  std::span<double> g;
  Bulk ofF;
  Bulk ofG;

  // `storage` starts as zeros.
  Shape(const Cone& cone, std::span<const double> steps, std::span<double> storage, double drop)
      : f(storage.first(cone.logRatio.size())), g(storage.subspan(f.size(), f.size())) {
    double level = 0;
    for (std::size_t k = 0; k < steps.size(); ++k) f[k + 1] = level += steps[k];
    for (std::size_t k = 0; k < f.size(); ++k) g[k] = f[k] - cone.logRatio[k];
    ofF = bulkOf(f, drop);
    ofG = bulkOf(g, drop);
  }

  double logRatio() const { return ofF.logSum - ofG.logSum; }
  std::size_t first() const { return std::min(ofF.first, ofG.first); }
  std::size_t last() const { return std::max(ofF.last, ofG.last); }
};

Guess guessWith(const Cone& cone, std::span<const double> steps) {
  constexpr double kMinorDrop = 8;
  std::vector<double> storage(2 * cone.logRatio.size());
  const Shape shape(cone, steps, storage, kMinorDrop);
  return {shape.logRatio(), shape.first(), shape.last()};
}

// The node at which a test of `logR` can start, coming from `end` towards `pivot`. Up to the first
// ratio above `logR` the nodes only add deficits, so it is safe to skip any. These are the ones
// that weigh nothing in `logs`, the shape under which deficits weigh least.
std::size_t startOfTest(const Cone& cone, double logR, std::span<const double> logs,
                        std::size_t end, std::size_t pivot) {
  const std::ptrdiff_t inwards = end < pivot ? 1 : -1;
  std::size_t k = end;
  while (k != pivot && cone.logRatio[k] <= logR) k += inwards;
  for (double top = logs[k]; k != end && logs[k] > top - kNegligibleDrop; k -= inwards) {
    top = std::max(top, logs[k]);
  }
  return k;
}

// Sums of f, and of r * g, over the nodes from one end up to here, where f is 1.
struct Sums {
  double f = 0;
  double g = 0;

  // Steps to the next node inwards, magnifying a surplus and shrinking a deficit all it can.
  void carry(double most, double least) {
    const double factor = f > g ? most : least;
    f *= factor;
    g *= factor;
    // Forgetting part of a deficit only loosens the bound.
    while (g > 1e140 && g > f) f *= 1e-70, g *= 1e-70;
  }
};

// Tests whether sum f <= r * sum g for every likelihood in the cone, by dynamic programming from
// both ends to a pivot. Any pivot gives the same verdict. At the worst likelihood's peak, a failed
// test also finds a ratio close to the best.
class ConeTest {
 public:
  ConeTest(const Cone& cone, std::size_t first, std::size_t last, std::size_t pivot)
      : logRatio_(std::span(cone.logRatio).subspan(first, last - first + 1)),
        pivot_(pivot - first),
        storage_(3 * logRatio_.size()) {
    const std::size_t nodes = logRatio_.size();
    const auto allow = [&](std::size_t k, double most, double least) {
      storage_[k] = most > -600 ? most : -600;
      storage_[nodes + k] = least < 300 ? least : 300;
    };
    for (std::size_t k = 0; k < pivot_; ++k) allow(k, -cone.lo[first + k], -cone.hi[first + k]);
    for (std::size_t k = pivot_; k + 1 < nodes; ++k)
      allow(k, cone.hi[first + k], cone.lo[first + k]);
    const auto factors = std::span(storage_).first(2 * nodes);
    exponentiate(factors, 0, factors);
  }

  // At most `logR` if the test passes, and otherwise a log ratio that the cone reaches.
  double operator()(double logR) {
    const std::size_t nodes = logRatio_.size();
    const double* most = storage_.data();
    const double* least = most + nodes;
    const auto g = std::span(storage_).last(nodes);
    for (std::size_t k = 0; k < nodes; ++k) g[k] = std::min(logR - logRatio_[k], 300.0);
    exponentiate(g, 0, g);
    Sums left;
    Sums right;
    for (std::size_t k = 0; k < pivot_ && left.f < kOverflow; ++k) {
      left = {left.f + 1, left.g + g[k]};
      left.carry(most[k], least[k]);
    }
    for (std::size_t k = nodes - 1; k > pivot_ && right.f < kOverflow; --k) {
      right = {right.f + 1, right.g + g[k]};
      right.carry(most[k - 1], least[k - 1]);
    }
    const double f = left.f + 1 + right.f;
    const double rg = left.g + g[pivot_] + right.g;
    if (f < kOverflow && f <= rg) return logR;
    const double gain = f < kOverflow && rg > 0 ? std::log(f / rg) : 0;
    return std::nextafter(logR + gain, std::numeric_limits<double>::infinity());
  }

 private:
  // A surplus this large counts as a failure.
  static constexpr double kOverflow = 1e200;

  std::span<const double> logRatio_;
  std::size_t pivot_;
  std::vector<double> storage_;
};

// Dinkelbach's iteration, with ever longer strides in case it stalls. Only a value that passed the
// test is returned.
double tightest(ConeTest& test, double lower, double upper) {
  constexpr double kTolerance = 2e-4;
  double stride = 1;
  for (int failures = 0; failures < 200;) {
    const double tolerance = kTolerance * std::abs(lower) + 1e-12;
    if (upper - lower <= 1.01 * tolerance) break;
    const double trial =
        std::min(lower + stride * tolerance, std::max((lower + upper) / 2, lower + tolerance));
    const double reached = test(trial);
    if (reached <= trial) {
      upper = trial;
    } else {
      lower = reached;
      if (++failures > 2) stride *= 8;
    }
  }
  return upper;
}

}  // namespace

void Cone::trim(std::size_t first, std::size_t last) {
  const auto keep = [first](std::vector<double>& values, std::size_t end) {
    values.resize(end);
    values.erase(values.begin(), values.begin() + first);
  };
  keep(lo, last);
  keep(hi, last);
  keep(logRatio, last + 1);
}

ConeBound boundCone(const Cone& cone, double floor, double ceiling) {
  const std::size_t nodes = cone.logRatio.size();
  std::vector<double> storage(4 * nodes);
  const Shape low(cone, cone.lo, std::span(storage).first(2 * nodes), kNegligibleDrop);
  const Shape high(cone, cone.hi, std::span(storage).last(2 * nodes), kNegligibleDrop);
  const std::size_t first = low.first();
  const std::size_t last = high.last();
  const auto [lowMode, highMode] = std::minmax(low.ofF.peak, high.ofF.peak);
  const double atLow = low.logRatio();
  const double atHigh = high.logRatio();

  ConeBound result{.extreme = std::max(atLow, atHigh),
                   .first = std::min(first > 0 ? first - 1 : 0, lowMode),
                   .last = std::max(std::min(last + 1, nodes - 1), highMode),
                   .contained = first > 0 && last + 1 < nodes,
                   .peak = atLow > atHigh ? lowMode : highMode};
  const std::span<const double> ratios = cone.logRatio;
  const double lower = std::max(result.extreme, floor);
  const double justAbove = lower + 1e-12 * (1 + std::abs(lower));
  const double upper =
      std::min(ceiling, maximum(ratios.subspan(result.first, result.last - result.first + 1)));
  const auto testAt = [&](std::size_t pivot) {
    return ConeTest(cone, startOfTest(cone, lower, high.g, result.first, pivot),
                    startOfTest(cone, lower, low.g, result.last, pivot), pivot);
  };
  // Most bets are worst at an extreme, and one test proves it.
  if (upper <= justAbove || testAt(result.peak)(justAbove) <= justAbove) {
    result.bound = std::min(upper, justAbove);
    return result;
  }
  result.peak = lowMode + argMax(ratios.subspan(lowMode, highMode - lowMode + 1));
  ConeTest test = testAt(result.peak);
  result.bound = upper == ceiling && test(upper) > upper ? upper : tightest(test, lower, upper);
  return result;
}

Guess blendedGuess(const Cone& cone, std::size_t peak) {
  const std::size_t k = std::min(peak, cone.lo.size() - 1);
  const double width = cone.hi[k] - cone.lo[k];
  const double share = width > 0 ? std::clamp(-cone.lo[k] / width, 0.0, 1.0) : 0;
  std::vector<double> steps(cone.lo.size());
  addScaled(steps, 1 - share, cone.lo);
  addScaled(steps, share, cone.hi);
  return guessWith(cone, steps);
}

Guess bellGuess(const Cone& cone, std::size_t peak, double bend) {
  std::vector<double> steps(cone.lo.size());
  for (std::size_t k = 0; k < steps.size(); ++k) {
    const double step = bend * (static_cast<double>(peak) - static_cast<double>(k) - 0.5);
    steps[k] = std::max(cone.lo[k], std::min(step, cone.hi[k]));
  }
  return guessWith(cone, steps);
}

}  // namespace lavex
