#pragma once

#include <cstddef>
#include <limits>
#include <span>
#include <vector>

namespace lavex {

// What is known of an integrand on equally spaced nodes: lo[k] <= log f[k + 1] - log f[k] <= hi[k].
struct Slopes {
  std::vector<double> lo;
  std::vector<double> hi;

  // Nothing is known yet.
  static Slopes any(std::size_t nodes);
  // The same integrand with its nodes in reverse order.
  Slopes mirrored() const;

  // A proven bound on log(sum f exp(above) / sum f exp(below)), by the cone test. `ceiling` has
  // been proved in another way.
  double boundQuotient(std::span<const double> above, std::span<const double> below,
                       double ceiling = std::numeric_limits<double>::infinity()) const;
};

// The log integrand with these steps, less its maximum, and the node of that maximum.
struct LogShape {
  explicit LogShape(std::span<const double> steps);

  std::vector<double> logs;
  std::size_t peak = 0;
};

}  // namespace lavex
