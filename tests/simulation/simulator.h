#pragma once

#include "tests/simulation/plan.h"
#include "tests/simulation/tallies.h"

namespace lavex::simulation {

// Runs the real service and store on one thread, with the order of their tasks, the clock and the
// disk decided by the seed. In the end every market is resolved and settled. Throws, naming the
// seed, unless:
// - money is conserved, and every payout is covered, after every event;
// - no trade comes after a deadline that should have stopped it;
// - every event that was acknowledged or broadcast is in the log for good;
// - every request happened once, however often it was sent;
// - the database equals a replay of its log.
void simulate(const Plan& plan, Tallies& tallies);

}  // namespace lavex::simulation
