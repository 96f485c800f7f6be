#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/families/factors/lattice.h"

namespace lavex::factors {

// Where a node sends what it cannot cover itself: to up to one neighbour per axis.
struct NodeArcs {
  std::uint32_t node = 0;
  std::array<std::uint32_t, kAxes> to{};
  // They sum to 1, or are all 0 at a node that must cover everything itself.
  std::array<double, kAxes> shares{};
};

// One entry per node of the region, each before those of the nodes that it sends to. They lead
// inwards, the way that the unknown answers can least resist. Any arcs give a valid bound, so
// this only decides how tight it is.
std::vector<NodeArcs> arcsOf(const Region& region, const Nodes& nodes,
                             std::span<const Response> unknown, std::size_t dimensions);

}  // namespace lavex::factors
