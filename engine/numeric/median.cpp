#include "engine/numeric/median.h"

#include <algorithm>

namespace lavex {

double weightedMedian(std::span<Weighted> values) {
  std::ranges::sort(values, {}, &Weighted::value);
  double total = 0;
  for (const Weighted& entry : values) total += entry.weight;
  // Equal weights reach exactly half, and rounding must not decide the side.
  const double half = total / 2 - 1e-9;
  const auto firstPastHalf = [half](auto entry, const auto& end) {
    for (double sum = entry->weight; sum < half && entry + 1 != end; sum += entry->weight) ++entry;
    return entry->value;
  };
  return (firstPastHalf(values.begin(), values.end()) +
          firstPastHalf(values.rbegin(), values.rend())) /
         2;
}

}  // namespace lavex
