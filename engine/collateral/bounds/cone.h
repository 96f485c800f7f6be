#pragma once

#include <cstddef>
#include <vector>

namespace lavex {

// An integrand is negligible once its logarithm is this far below its peak.
inline constexpr double kNegligibleDrop = 32;

// What is known of log(sum f / sum g) for some set of outcomes, over equally spaced nodes:
//
//   lo[k] <= log f[k + 1] - log f[k] <= hi[k]      log f[k] - log g[k] <= logRatio[k]
//
// docs/contributors/bounds.md has the proof.
struct Cone {
  std::vector<double> lo;
  std::vector<double> hi;
  std::vector<double> logRatio;

  // Keeps the nodes from `first` to `last`.
  void trim(std::size_t first, std::size_t last);
};

struct ConeBound {
  double bound = 0;
  // The better of the two likelihoods that take every `lo`, or every `hi`.
  double extreme = 0;
  // The nodes outside these carry no weight.
  std::size_t first = 0;
  std::size_t last = 0;
  // Whether the weight dies out before both ends of the nodes.
  bool contained = false;
  // Where the worst likelihood peaks.
  std::size_t peak = 0;
};

// A proven bound on the log ratio, as tight as the cone allows within [floor, ceiling]. The caller
// has no use for a bound below `floor`, and has proved `ceiling` in another way. A ratio r is
// proven by V_0 <= 0, where
//
//   V_k = 1 - r exp(-logRatio[k]) + max(exp(lo[k]) V_{k+1}, exp(hi[k]) V_{k+1})
ConeBound boundCone(const Cone& cone, double floor, double ceiling);

// What a real outcome might reach. It proves nothing, but tells how much slack a bound has.
struct Guess {
  double logRatio = 0;
  // The nodes that hold all but about 1e-4 of its weight.
  std::size_t first = 0;
  std::size_t last = 0;
};

// For an outcome that peaks at `peak`. The first blends the two extremes, which suits yes/no
// questions. The second is a normal curve whose steps fall by `bend` from node to node.
Guess blendedGuess(const Cone& cone, std::size_t peak);
Guess bellGuess(const Cone& cone, std::size_t peak, double bend);

}  // namespace lavex
