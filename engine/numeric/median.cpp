#include "engine/numeric/median.h"

#include <utility>

namespace lavex {
namespace {

// Moves the entries that `keeps` to the front, with no branch to mispredict.
template <typename Keeps>
std::span<Weighted> gather(std::span<Weighted> values, const Keeps& keeps) {
  std::size_t count = 0;
  for (Weighted& entry : values) {
    const bool kept = keeps(entry.value);
    std::swap(entry, values[count]);
    count += kept ? 1 : 0;
  }
  return values.first(count);
}

// The first value at which the weights reach `half`, going up or, with `direction` -1, down.
double firstToReach(std::span<Weighted> values, double half, double direction) {
  while (true) {
    const double pivot = values[values.size() / 2].value;
    const auto isBefore = [&](double value) { return direction * (value - pivot) < 0; };
    const auto isAfter = [&](double value) { return direction * (value - pivot) > 0; };
    double before = 0;
    double through = 0;
    for (const auto& [value, weight] : values) {
      before += weight * isBefore(value);
      through += weight * !isAfter(value);
    }
    if (before < half && through >= half) return pivot;
    if (before >= half) {
      values = gather(values, isBefore);
    } else {
      values = gather(values, isAfter);
      half -= through;
    }
    if (values.empty()) return pivot;
  }
}

}  // namespace

double weightedMedian(std::span<Weighted> values) {
  double total = 0;
  for (const Weighted& entry : values) total += entry.weight;
  // Equal weights reach exactly half, and rounding must not decide the side.
  const double half = total / 2 - 1e-9;
  const double lower = firstToReach(values, half, 1);
  double above = 0;
  for (const auto& [value, weight] : values) above += weight * (value > lower);
  return above < half ? lower : (lower + firstToReach(values, half, -1)) / 2;
}

}  // namespace lavex
