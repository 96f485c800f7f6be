#pragma once

#include "engine/families/scenario/state.h"

namespace lavex::scenarios {

struct Moved {
  ScenarioStatePtr state;
  // As in Edit.
  bool lands = true;
};

// The state after the part `reach` of a proposal. The split itself, and the recycling that a full
// market needs for it, happen whole. Refuses what is not allowed.
Moved proposed(const ScenarioState& state, const ProposalMove& move, double reach);

}  // namespace lavex::scenarios
