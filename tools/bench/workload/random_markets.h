#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <random>
#include <string_view>

#include "engine/position/quote.h"

// Seeded markets and bets, for the benchmarks and the property tests.
namespace lavex::workload {

class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  double uniform(double low, double high) {
    return low + (high - low) * static_cast<double>(engine_() >> 11) * 0x1p-53;
  }
  std::size_t below(std::size_t count) { return engine_() % count; }
  bool chance(double probability) { return uniform(0, 1) < probability; }
  double sign() { return chance(0.5) ? 1 : -1; }

 private:
  std::mt19937_64 engine_;
};

struct MarketShape {
  // Those that are not final.
  std::size_t unresolved = 3;
  // Further ones that are final.
  std::size_t resolved = 0;
  Link link = Link::probit;
  // The share of numeric indicators, and how many bins each has.
  double binnedShare = 0;
  int bins = 10;
};

// Mixed signs, unequal loadings, and one price in six as extreme as one in a million.
ModelTerms randomTerms(Random& random, const MarketShape& shape);
StatePtr randomMarket(Random& random, const MarketShape& shape);

// Like an election: a loading of 0.8 throughout, and prices from 1% to 99%.
// With `bins`, they are numeric questions instead.
ModelTerms evenTerms(std::size_t indicators, Link link = Link::probit, int bins = 0);

// Finalizes the last `count` indicators as drawn from the market's own belief, but for a few
// that are settled at their price.
StatePtr resolveLast(Random& random, StatePtr state, std::size_t count);

std::size_t anyOpen(Random& random, const State& state);

// The first of these moves that the market takes. It gives up after 50.
Move firstTaken(const State& state, const std::function<Move()>& trial);

// A nearby estimate: up to `size` away in log-odds, or about as far for a range.
Estimate nudged(Random& random, const Estimate& estimate, double size);

// A `drag` shifts and scales, and a `leap` does so far enough to push prices to their limits.
// `news` buys shares, and the others are parameter moves.
enum class BetKind : std::uint8_t { shift, narrow, price, widen, news, curve, drag, state, leap };
std::string_view nameOf(BetKind kind);

// It may be one that the market refuses.
Move randomMove(Random& random, const State& state, BetKind kind);

// Tries moves of this kind until the market takes one.
Quote randomBet(Random& random, const StatePtr& state, BetKind kind, double liquidity);

// It agrees with the determined indicators, and leaves this share of the others out.
Outcome randomOutcome(Random& random, const State& state, double leftOutShare = 0);

}  // namespace lavex::workload
