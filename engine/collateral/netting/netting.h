#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "engine/collateral/exact_loss.h"
#include "engine/collateral/netting/part_bounds.h"
#include "engine/collateral/netting/trade.h"

// docs/contributors/netting.md has the method and its proofs, and docs/forecasters/selling.md the
// work limits.
namespace lavex {

// Why a position is netted, which decides how much work that is worth.
enum class Occasion : std::uint8_t {
  // For every holder at once. Bets stay at their stakes while no question has become final since.
  resolution,
  sale
};

// Bounds the loss of positions that onModels() gave, given the determined indicators of `now`.
class Netting {
 public:
  Netting(StatePtr now, Occasion occasion);
  Netting(const Netting&) = delete;
  Netting& operator=(const Netting&) = delete;

  // A proven bound on the loss of all the legs, charges included. Negative where a profit is
  // certain. `earlierLoss` bounds that of the trades before these.
  Money lossOf(std::span<const Trade> trades, Money earlierLoss);

 private:
  Money ofStretch(std::span<const Trade> trades, PartBounds& parts);
  std::optional<Money> exactly(std::span<const Trade> trades, double workPerSearch);
  double searchesFor(std::span<const Trade> trades) const;

  StatePtr now_;
  const Roster& known_;
  Occasion occasion_;
  TableSize size_;
  ExactLoss exact_;
};

}  // namespace lavex
