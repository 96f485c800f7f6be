#pragma once

#include "engine/families/scenario/state.h"

// What each move does to a scenario market's parameters. The questions that it names are known to
// be open.
namespace lavex::scenarios {

Edit editOf(const ScenarioState& state, const PriceMove& move);
Edit editOf(const ScenarioState& state, const ConditionalMove& move);
Edit editOf(const ScenarioState& state, const WeightsMove& move);
Edit editOf(const ScenarioState& state, const StateMove& move);

// The part `reach` of an edit, along a straight line in natural parameters.
Edit partOf(const ScenarioState& state, Edit edit, double reach);

// With every question closed, weights would move for nothing.
void requireAnyOpen(const ScenarioState& state);

}  // namespace lavex::scenarios
