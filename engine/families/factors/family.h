#pragma once

#include <span>

#include "engine/model/state.h"
#include "engine/model/terms.h"

// Markets with two or three correlated normal latents. docs/creators/factors.md has their rules.
namespace lavex {

StatePtr openFactors(const FactorTerms& latent, std::span<const IndicatorTerms> indicators,
                     RosterPtr roster);

StatePtr unpackFactors(RosterPtr roster, PackedReader& reader);

}  // namespace lavex
