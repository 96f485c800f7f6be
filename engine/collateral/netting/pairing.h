#pragma once

#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include "engine/collateral/netting/trade.h"

// Cuts a position into parts whose losses add up to its own, and can each be bounded well. A leg's
// loss is a difference between two states, so it may be cut at any state at all.
namespace lavex {

struct Part {
  // One leg, or a leg and the piece of a later sale that opposes it.
  std::vector<Leg> legs;
  // The bound on record for the first leg, where that is made of whole trades.
  double recordedLoss = std::numeric_limits<double>::infinity();
  // What those trades put at stake, charges included.
  double stakes = std::numeric_limits<double>::infinity();
  bool isOneBet = false;

  bool isPair() const { return legs.size() == 2; }
};

// Consecutive trades as one leg each, less those that end where they began.
std::vector<Part> runsOf(std::span<const Trade> trades);

// The same, with sales cut into pieces to make at most `pairsMax` pairs.
std::vector<Part> pairsOf(std::span<const Trade> trades, std::size_t pairsMax);

}  // namespace lavex
