#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "engine/families/factors/algebra.h"

namespace lavex::factors {

// One number for each of a batch of nodes.
inline constexpr std::size_t kNodesPerBatch = 64;
using PerNode = std::array<double, kNodesPerBatch>;

// At each node, the unit vector along which `pulls` is largest beside what the answers can add or
// take away. Question i can add up to halfWidths[i] * slopes[i], either way.
std::array<PerNode, kAxes> bestDirections(const std::array<PerNode, kAxes>& pulls,
                                          std::span<const Vector> slopes,
                                          std::span<const PerNode> halfWidths);

}  // namespace lavex::factors
