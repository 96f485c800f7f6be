#pragma once

#include <optional>
#include <vector>

#include "engine/families/factors/parameters.h"
#include "engine/model/state.h"

namespace lavex::factors {

// Where every question follows just one of some unrelated latents, a market is that many
// continuous markets side by side.
struct Block {
  // The market's indicators that are in it.
  std::vector<std::size_t> members;
  StatePtr before;
  StatePtr after;

  Roster part(const Roster& roster) const;
};

// Nothing unless both states fall apart in the same way.
std::optional<std::vector<Block>> blocksOf(const Parameters& before, const Parameters& after);

}  // namespace lavex::factors
