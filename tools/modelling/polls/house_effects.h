#pragma once

#include <cstddef>
#include <vector>

namespace lavex::polls {

// How far each source of polls leans: n / (n + 5) times the mean residual of its n polls.
class HouseEffects {
 public:
  explicit HouseEffects(std::size_t sources) : sums_(sources), counts_(sources) {}

  void add(std::size_t source, double residual) {
    sums_[source] += residual;
    ++counts_[source];
  }
  double of(std::size_t source) const { return sums_[source] / (counts_[source] + kShrinkage); }

 private:
  static constexpr double kShrinkage = 5;

  std::vector<double> sums_;
  std::vector<double> counts_;
};

}  // namespace lavex::polls
