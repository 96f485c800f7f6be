#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <random>
#include <vector>

namespace lavex::learn {

using Random = std::mt19937_64;

// The numbers below `count`, in random order.
inline std::vector<std::size_t> permutation(std::size_t count, Random& random) {
  std::vector<std::size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), random);
  return order;
}

// At most `countMax` of the rows, in their order. Evenly spaced rows could follow a table's
// pattern.
inline std::vector<std::size_t> sampleOf(const std::vector<std::size_t>& rows, std::size_t countMax,
                                         Random& random) {
  std::vector<std::size_t> sample(std::min(rows.size(), countMax));
  std::sample(rows.begin(), rows.end(), sample.begin(), sample.size(), random);
  return sample;
}

}  // namespace lavex::learn
