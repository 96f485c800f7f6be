#pragma once

#include <cstdint>
#include <optional>

#include "tests/simulation/beliefs.h"

namespace lavex::simulation {

struct Plan {
  std::uint64_t seed = 1;
  int commands = 100;
  // How many requests are under way at once.
  std::size_t traders = 1;
  // Of every kind in kKinds if absent.
  std::optional<Kind> kind;
  // For each operation of the disk.
  double faultChance = 0;
  // The share of markets in which every outcome is checked after every event.
  double enumeratedShare = 1;
  // The share of markets that are opened in a tournament.
  double tournamentShare = 0;
  // The share of requests that write a question of no market. If there are any, close times fall
  // together, so that one transaction cannot meet them all.
  double loneQuestionShare = 0;
  // How many requests release 0.1 gets first.
  int oldCommands = 0;
  // The share of trades that push against a provisional answer, where there is one.
  double pushingShare = 0.1;
  // The share of requests in which any account, or the house, adds liquidity.
  double fundingShare = 0;
  // The share of requests that dispute an answer, rule on one, or follow a market.
  double disputeShare = 0;
};

}  // namespace lavex::simulation
