#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "engine/model/state.h"

namespace lavex {

inline constexpr std::size_t kFuturesMax = 200;

// One whole outcome, drawn from the market's belief.
struct Future {
  // Where each latent ended up, or which scenario came true.
  std::vector<double> latents;
  std::optional<std::size_t> scenario;
  // Resolved questions keep their answer, which is kLeftOut for N/A.
  Outcome outcome;
};

// The latent's lowest fifth by probability, its middle three fifths, and its highest fifth.
enum class Outlook : std::uint8_t { low, middle, high };

// Refuses `outlook` in a scenario market, where a Condition names a scenario instead.
Condition conditionOf(const State& state, Outlook outlook, std::size_t factor = 0);

// The same seed gives the same futures. Refuses a `count` above kFuturesMax, and a condition
// that the market holds impossible.
std::vector<Future> sampleFutures(const State& state, const Condition& given, std::size_t count,
                                  std::uint64_t seed);

}  // namespace lavex
