#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "tests/simulation/beliefs.h"

namespace lavex::simulation {

struct Plan {
  std::uint64_t seed = 1;
  int commands = 100;
  // How many requests are under way at once.
  std::size_t traders = 1;
  // Of every kind if absent.
  std::optional<Kind> kind;
  // For each operation of the disk.
  double faultChance = 0;
  // The share of markets in which every outcome is checked after every event.
  double enumeratedShare = 1;
  // The share of markets that are opened in a tournament.
  double tournamentShare = 0;
};

// How often each notable thing happened, such as "sale" or "power cut".
using Tallies = std::map<std::string, std::int64_t>;

// Runs the real service and store on one thread, with the order of their tasks, the clock and the
// disk decided by the seed. In the end every market is resolved and settled. Throws, naming the
// seed, unless:
// - money is conserved, and every position keeps its rule, after every event;
// - every event that was acknowledged or broadcast is in the log for good;
// - every request happened once, however often it was sent;
// - the database equals a replay of its log.
void simulate(const Plan& plan, Tallies& tallies);

}  // namespace lavex::simulation
