#pragma once

#include "engine/core/refusal.h"
#include "engine/model/move.h"

namespace lavex {

// Refuses a condition that is no stretch of a continuous latent.
inline void requireStretch(const Condition& condition) {
  if (condition.scenario) refuseField("given", "names a scenario, and this market has none");
  if (!(condition.from < condition.to)) refuseField("given", "must start below where it ends");
}

}  // namespace lavex
