#pragma once

#include "engine/model/state.h"
#include "engine/model/terms.h"

// Scenario (latent-class) markets. docs/creators/scenarios.md has their rules.
namespace lavex {

StatePtr openScenarios(const ScenarioTerms& latent, std::span<const IndicatorTerms> indicators,
                       const RosterPtr& roster);

StatePtr unpackScenarios(RosterPtr roster, PackedReader& reader);

}  // namespace lavex
