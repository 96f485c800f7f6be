#pragma once

#include <cstddef>
#include <span>

namespace lavex {

inline constexpr std::size_t kBlockNodes = 8;

// A row of log likelihoods cut into blocks of nodes, with each block's maximum stored in front.
// Both parts are padded to whole blocks with a hugely negative value.
struct BlockedShape {
  explicit BlockedShape(std::size_t count)
      : nodes(padded(count)), ceilings(padded(nodes / kBlockNodes)) {}

  static std::size_t padded(std::size_t count) {
    return (count + kBlockNodes - 1) / kBlockNodes * kBlockNodes;
  }
  std::size_t stride() const { return ceilings + nodes; }

  std::size_t nodes;
  std::size_t ceilings;
};

// For each result, the logSumExp of the sum of its equal share of `rows`. An outcome's weight lies
// on a few nodes, and the summed maxima prove which blocks can be skipped.
void integrateBlocked(BlockedShape shape, std::span<const double* const> rows,
                      std::span<double> results);

}  // namespace lavex
