#pragma once

#include "engine/model/packed.h"
#include "engine/model/roster.h"

namespace lavex {

void packRoster(const Roster& roster, Packed& packed);
RosterPtr unpackRoster(PackedReader& reader);

// Refuses a market with too many indicators or categories.
void requireRoom(const Roster& roster);

}  // namespace lavex
