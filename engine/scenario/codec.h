#pragma once

#include "engine/model/packed.h"
#include "engine/scenario/state.h"

// The stored forms of a scenario market's states and steps.
namespace lavex::scenarios {

Parameters unpackParameters(const Roster& roster, PackedReader& reader);

Step packEdit(const Roster& roster, const Edit& edit);

// The edit that `step` makes to `state`. Empty if the step changes the list of scenarios.
std::optional<Edit> unpackEdit(const ScenarioState& state, const Step& step);

}  // namespace lavex::scenarios
