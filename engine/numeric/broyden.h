#pragma once

#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace lavex {

// Broyden's method for a fixed point x = aim(x), with a trust region. It suits an `aim` that is a
// rough guess at the solution from x, and learns how that guess errs.
class BroydenSearch {
 public:
  BroydenSearch(std::vector<double> start, std::span<const double> aim);

  // Where to evaluate next. Null once that is of no more use.
  const std::vector<double>* next();
  // The aim at that point, or nothing if the point is not allowed. Returns whether it is the best
  // one so far.
  bool record(std::span<const double> aim);
  bool hasConverged() const;

 private:
  // The inverse Jacobian is the identity plus the outer products of these pairs.
  using Update = std::pair<std::vector<double>, std::vector<double>>;

  std::vector<double> timesInverse(std::span<const double> vector, bool isTransposed) const;

  std::vector<double> best_;
  // aim(best) - best
  std::vector<double> residual_;
  std::vector<double> trial_;
  std::vector<Update> updates_;
  double radius_;
  int evaluations_ = 0;
};

template <typename Value>
struct FixedPoint {
  // Nothing if no point was better than the start.
  std::optional<Value> value;
  bool hasConverged = false;
};

// `valueAt(x)` gives an optional Value, and `aimOf(value)` the aim there. `startAim` is the aim at
// `start`.
template <typename Value, typename ValueAt, typename AimOf>
FixedPoint<Value> findFixedPoint(std::vector<double> start, std::span<const double> startAim,
                                 const ValueAt& valueAt, const AimOf& aimOf) {
  BroydenSearch search(std::move(start), startAim);
  FixedPoint<Value> found;
  while (const std::vector<double>* point = search.next()) {
    std::optional<Value> value = valueAt(*point);
    if (search.record(value ? aimOf(*value) : std::vector<double>()))
      found.value = std::move(value);
  }
  found.hasConverged = search.hasConverged();
  return found;
}

// The same, but if it does not converge the value is the one tried with the least finite
// `missOf(value)`. Far from a fixed point, a small residual need not mean a near miss.
template <typename Value, typename ValueAt, typename AimOf, typename MissOf>
FixedPoint<Value> findFixedPoint(std::vector<double> start, std::span<const double> startAim,
                                 const ValueAt& valueAt, const AimOf& aimOf, const MissOf& missOf) {
  BroydenSearch search(std::move(start), startAim);
  std::vector<Value> tried;
  constexpr std::size_t kNone = std::numeric_limits<std::size_t>::max();
  std::size_t best = kNone;
  while (const std::vector<double>* point = search.next()) {
    std::optional<Value> value = valueAt(*point);
    if (search.record(value ? aimOf(*value) : std::vector<double>())) best = tried.size();
    if (value) tried.push_back(std::move(*value));
  }
  if (!search.hasConverged()) {
    best = kNone;
    double least = std::numeric_limits<double>::infinity();
    for (std::size_t at = 0; at < tried.size(); ++at) {
      if (const double miss = missOf(tried[at]); miss < least) {
        least = miss;
        best = at;
      }
    }
  }
  if (best == kNone) return {std::nullopt, search.hasConverged()};
  return {std::move(tried[best]), search.hasConverged()};
}

}  // namespace lavex
