#pragma once

#include <cstddef>
#include <span>

// Scans of log likelihoods over equally spaced nodes, vectorized for the CPU found at run time.
namespace lavex {

// Where the weight of exp(logs) lies.
struct Bulk {
  std::size_t peak = 0;
  // The outermost nodes within `drop` of the peak.
  std::size_t first = 0;
  std::size_t last = 0;
  // Of those nodes and the ones between them.
  double logSum = 0;
};
Bulk bulkOf(std::span<const double> logs, double drop);

// A stretch of nodes from each of `count` rows that start `stride` apart.
struct Rows {
  const double* values = nullptr;
  std::size_t count = 0;
  std::size_t nodes = 0;
  std::size_t stride = 0;

  // All of a table that has this many nodes a row.
  static Rows of(std::span<const double> table, std::size_t nodes) {
    return {table.data(), table.size() / nodes, nodes, nodes};
  }
  std::span<const double> operator[](std::size_t row) const {
    return {values + row * stride, nodes};
  }
  Rows stretch(std::size_t first, std::size_t length) const {
    return {values + first, count, length, stride};
  }
  Rows only(std::size_t row) const { return {values + row * stride, 1, nodes, stride}; }
};

// Adds `sign` times the rows' smallest step from each node to the next to `lo`, and likewise their
// largest to `hi`.
void addStepLimits(const Rows& rows, double sign, std::span<double> lo, std::span<double> hi);

// Adds the largest of above - below over the rows, node by node.
void addLargestDifferences(const Rows& above, const Rows& below, std::span<double> sums);

}  // namespace lavex
