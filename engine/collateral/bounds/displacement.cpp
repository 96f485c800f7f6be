#include "engine/collateral/bounds/displacement.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <vector>

#include "engine/numeric/vector.h"

namespace lavex {
namespace {

constexpr double kLeastFactor = 1e-300;

// exp(logs), never too low however large or small.
std::vector<double> factorsAtLeast(std::span<const double> logs) {
  std::vector<double> factors(logs.size());
  exponentiate(logs, 0, factors);
  for (double& factor : factors) {
    factor = factor > 1e300 ? std::numeric_limits<double>::infinity() : factor + kLeastFactor;
  }
  return factors;
}

// A node's share of all the weight up to it, and the share of the nodes before it.
struct Share {
  double own = 1;
  double rest = 0;

  double average(double ofRest) const { return own + rest * ofRest; }
};

std::vector<Share> sharesFor(std::span<const double> factors, double least) {
  std::vector<Share> shares(factors.size() + 1);
  for (std::size_t k = 0; k < factors.size(); ++k) {
    const double odds = shares[k].own * factors[k] + least;
    const double rest = 1 / (1 + odds);
    shares[k + 1] = {odds > 1 ? 1 - rest : odds * rest, rest};
  }
  return shares;
}

// A node's share is least where every step is lowest, and most where every step is highest.
struct ShareLimits {
  std::vector<Share> least;
  std::vector<Share> most;

  explicit ShareLimits(const Slopes& slopes)
      : most(sharesFor(factorsAtLeast(slopes.hi), kLeastFactor)) {
    std::vector<double> factors(slopes.lo.size());
    exponentiate(slopes.lo, 0, factors);
    least = sharesFor(factors, 0);
  }
};

class ReachSearch {
 public:
  ReachSearch(const Slopes& f, const Slopes& g, const StepExcess& excessAt, std::span<int> reach)
      : fromLeft_(f),
        fromRight_(f.mirrored()),
        tails_(reach.size(), 1),
        excessAt_(excessAt),
        reach_(reach),
        last_(static_cast<int>(reach.size()) - 1) {
    const std::vector<double> factors = factorsAtLeast(g.hi);
    for (int k = last_; k > 0; --k) tails_[k - 1] += factors[k - 1] * tails_[k];
  }

  // Compares the odds of lying at or below k under f with those of k + h under g, for every k.
  void test(int h) {
    tested_.insert(std::ranges::upper_bound(tested_, h), h);
    const int first = std::max(0, -h);
    const int end = std::min(last_, last_ - h);
    if (first >= end) return;
    std::vector<double> excess(end - first);
    excessAt_(h, excess);
    const std::vector<double> growth = factorsAtLeast(excess);
    // Means of g / f on either side of k, in units of its value at k. One loop runs both ways.
    std::vector<double> above(growth.size());
    std::vector<double> below(growth.size());
    double right = tails_[end + h];
    double left = fromLeft_.least[first].own;
    for (int up = first, down = end - 1; up < end; ++up, --down) {
      below[up - first] = left;
      left = std::min(left * (1 / growth[up - first]), 1e100);
      left = (left > 1 ? fromLeft_.most : fromLeft_.least)[up + 1].average(left);
      right = above[down - first] = right * growth[down - first] + kLeastFactor;
      right = (right > 1 ? fromRight_.least : fromRight_.most)[last_ - down].average(right);
    }
    for (int k = end - 1; k >= 0; --k) {
      const bool proven = k >= first && below[k - first] >= above[k - first];
      reach_[k] = std::min({reach_[k], reach_[k + 1], proven ? k + h : last_});
    }
  }

  int greatestDisplacement() const {
    int greatest = 0;
    for (int k = 0; k <= last_; ++k) greatest = std::max(greatest, reach_[k] - k);
    return greatest;
  }

  // Halves the doubt at the node where it costs most.
  std::optional<int> nextTrial(std::span<const double> weights) const {
    constexpr int kFirstStride = 4;
    std::optional<int> trial;
    double gravest = 0.2;
    for (int k = 0; k <= last_; ++k) {
      const int proven = reach_[k] - k;
      const auto next = std::ranges::lower_bound(tested_, proven);
      const int failed = next == tested_.begin()
                             ? std::max(proven - 2 * std::max(kFirstStride, -proven), -k - 1)
                             : *(next - 1);
      const double doubt = weights[k] * (proven - failed - 1);
      if (doubt > gravest) gravest = doubt, trial = failed + (proven - failed) / 2;
    }
    return trial;
  }

 private:
  ShareLimits fromLeft_;
  // Indexed from the last node.
  ShareLimits fromRight_;
  // The most that g can weigh from a node on, in units of its weight there.
  std::vector<double> tails_;
  const StepExcess& excessAt_;
  std::span<int> reach_;
  int last_;
  // In rising order.
  std::vector<int> tested_;
};

}  // namespace

void lowerReach(const Slopes& f, const Slopes& g, const StepExcess& excessAt,
                std::span<const double> weights, int trials, std::span<int> reach) {
  ReachSearch search(f, g, excessAt, reach);
  // Even the far tails need some limit, since a loss can grow as fast as they fall.
  if (reach.front() == reach.back()) {
    for (int h = 1; h < search.greatestDisplacement(); h *= 3, --trials) search.test(h);
  }
  for (; trials > 0; --trials) {
    const std::optional<int> h = search.nextTrial(weights);
    if (!h) break;
    search.test(*h);
  }
}

}  // namespace lavex
