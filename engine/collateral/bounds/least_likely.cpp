#include "engine/collateral/bounds/least_likely.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <vector>

#include "engine/collateral/bounds/enumeration.h"
#include "engine/numeric/vector.h"

namespace lavex {
namespace {

// The log integrand when every node gets its own least likely outcome.
std::vector<double> leastAtEachNode(const Mixture& mixture) {
  std::vector<double> sum = mixture.logWeights;
  std::vector<double> least(mixture.nodes());
  for (std::size_t i = 0; i < mixture.indicators(); ++i) {
    std::ranges::fill(least, 0.0);
    for (int c = 0; c < mixture.categories(i); ++c) {
      const auto row = mixture.row(i, c);
      for (std::size_t k = 0; k < least.size(); ++k) least[k] = std::min(least[k], row[k]);
    }
    addScaled(sum, 1, least);
  }
  return sum;
}

// Jensen's inequality with the node distribution q: log P(x) >= E_q[log integrand - log q], whose
// minimum splits by indicator. Leaves the minimizing outcome's log integrand in `worst`.
double jensenBound(const Mixture& mixture, std::span<const double> logQ,
                   std::vector<double>& worst) {
  std::vector<double> q(logQ.begin(), logQ.end());
  const double logTotal = normalizeLogs(q);
  worst = mixture.logWeights;
  for (std::size_t i = 0; i < mixture.indicators(); ++i) {
    std::span<const double> leastRow;
    double least = std::numeric_limits<double>::infinity();
    for (int c = 0; c < mixture.categories(i); ++c) {
      const double mean = dot(q, mixture.row(i, c));
      if (mean < least) least = mean, leastRow = mixture.row(i, c);
    }
    if (!leastRow.empty()) addScaled(worst, 1, leastRow);
  }
  return dot(q, worst) - dot(q, logQ) + logTotal;
}

}  // namespace

double leastLogProbability(const Mixture& mixture) {
  constexpr double kEnumeratedMax = 1 << 16;
  constexpr int kRounds = 24;
  const std::array terms{LogTerm{&mixture, -1}};
  if (countOutcomes(terms) <= kEnumeratedMax) return -enumerateMaximum(terms);

  std::vector<double> logQ = leastAtEachNode(mixture);
  double bound = logSumExp(logQ);
  std::vector<double> worst;
  for (int round = 0; round < kRounds; ++round) {
    bound = std::max(bound, jensenBound(mixture, logQ, worst));
    // The best q is the posterior of an average of worst outcomes.
    const double share = 1.0 / (round + 2);
    for (std::size_t k = 0; k < logQ.size(); ++k) logQ[k] += share * (worst[k] - logQ[k]);
  }
  return bound;
}

}  // namespace lavex
