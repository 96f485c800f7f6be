#pragma once

#include "engine/model/state.h"
#include "engine/model/terms.h"

// Makes the states of every model family.
namespace lavex {

// Refuses terms that break a rule, naming the field: "indicators[2].loading", "latent.sd".
StatePtr openState(const ModelTerms& terms);

// The inverse of State::pack(). Refuses anything else.
StatePtr unpackState(const Packed& packed);

}  // namespace lavex
