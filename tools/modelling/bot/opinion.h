#pragma once

#include <vector>

#include "engine/model/state.h"

namespace lavex::bot {

// A belief as a file gives it. On all that it leaves out, the bot agrees with the market.
struct Opinion {
  StateMove stated;
  // Of the latents that its loadings refer to, in the order of FactorTerms. Empty for none.
  std::vector<double> correlations;

  // The move after which the market would hold it, but for its distributions. Only shares can
  // change those, because a question's cut points are fixed.
  StateMove moveIn(const StatePtr& market) const;
  // The belief itself, as a state of that market.
  StatePtr stateIn(const StatePtr& market) const;
};

}  // namespace lavex::bot
