#pragma once

#include "engine/families/scenario/state.h"
#include "engine/model/packed.h"

// The stored forms of a scenario market's states and steps.
namespace lavex::scenarios {

Parameters unpackParameters(const Roster& roster, PackedReader& reader);

}  // namespace lavex::scenarios
