#pragma once

#include "engine/families/scenario/state.h"

// Renaming scenarios changes no probability, so it would cost nothing. These rules forbid it.
namespace lavex::scenarios {

// Whether going from `before` to `after` hands one scenario's place to another name.
bool swapsNames(const ScenarioState& before, const ScenarioState& after);

// Refuses such a move, with the code "scenariosSwapped".
void requireNamesKept(const ScenarioState& before, const ScenarioState& after);

}  // namespace lavex::scenarios
