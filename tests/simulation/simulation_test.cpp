#include <doctest/doctest.h>
#include <fmt/core.h>

#include <cstdlib>
#include <string>

#include "tests/simulation/simulator.h"

// LAVEX_SEED=N replays one seed, and LAVEX_SEEDS=N runs that many from it on.
namespace lavex::simulation {
namespace {

Tallies simulateSeeds(Plan plan, std::uint64_t usualSeeds) {
  const char* first = std::getenv("LAVEX_SEED");
  const char* count = std::getenv("LAVEX_SEEDS");
  if (first != nullptr) plan.seed = std::stoull(first);
  std::uint64_t seeds = first != nullptr ? 1 : usualSeeds;
  if (count != nullptr) seeds = std::stoull(count);
  Tallies tallies;
  for (; seeds > 0; --seeds, ++plan.seed) CHECK_NOTHROW(simulate(plan, tallies));
  if (count != nullptr) {
    for (const auto& [name, times] : tallies) fmt::print("{:>10} {}\n", times, name);
  }
  return tallies;
}

// A run in which these never happen would prove nothing.
void checkHappened(Tallies& tallies, std::initializer_list<std::string> names) {
  if (std::getenv("LAVEX_SEED") != nullptr) return;
  for (const std::string& name : names) CHECK_MESSAGE(tallies[name] > 0, "never happened: ", name);
}

TEST_CASE(
    "whole lives: for every outcome after every step, money is conserved and no payout is "
    "negative") {
  for (const Kind kind : kKinds) {
    CAPTURE(static_cast<int>(kind));
    Tallies tallies = simulateSeeds({.commands = 400, .kind = kind}, 3);
    checkHappened(tallies, {"bet", "sale", "added indicator", "raised liquidity", "N/A",
                            "early payout", "final payout", "settlement"});
  }
}

TEST_CASE("tournaments: no credits cross an edge, and nobody can lose more than the cap") {
  Tallies tallies = simulateSeeds({.commands = 1500, .traders = 4, .tournamentShare = 0.7}, 4);
  checkHappened(tallies, {"refusal: capExceeded", "refusal: notMember", "refusal: notFound"});
  for (const std::string mode : {" for stakes", " for points"}) {
    checkHappened(tallies, {"bet" + mode, "sale" + mode, "fill" + mode, "raised liquidity" + mode,
                            "early payout" + mode, "final payout" + mode, "end" + mode});
  }
}

TEST_CASE("faults: nothing acknowledged is lost, and nothing happens twice") {
  Tallies tallies = simulateSeeds({.commands = 2000,
                                   .traders = 16,
                                   .faultChance = 0.002,
                                   .enumeratedShare = 0.1,
                                   .tournamentShare = 0.3},
                                  4);
  checkHappened(tallies,
                {"power cut", "crash", "lost sector", "failed write", "failed flush", "failed read",
                 "full disk", "repeat", "fill", "settlement", "refusal: insufficientFunds"});
}

TEST_CASE("hurried sales: late nettings leave every position covered") {
  Tallies tallies = simulateSeeds(
      {.commands = 400, .traders = 8, .kind = Kind::wide, .faultChance = 0.0005, .taskMsMax = 100},
      3);
  checkHappened(tallies, {"sale", "late netting", "early payout", "settlement"});
}

TEST_CASE("crowded deadlines: other markets trade meanwhile, and no trade comes too late") {
  Tallies tallies = simulateSeeds(
      {.commands = 12000, .traders = 64, .enumeratedShare = 0, .loneQuestionShare = 0.6}, 3);
  checkHappened(tallies, {"trade amid deadlines", "refusal: questionClosed"});
}

TEST_CASE("a seed replays its run") {
  const Plan plan{
      .seed = 7, .commands = 300, .traders = 8, .faultChance = 0.003, .enumeratedShare = 0};
  Tallies first;
  Tallies second;
  simulate(plan, first);
  simulate(plan, second);
  CHECK(first == second);
}

}  // namespace
}  // namespace lavex::simulation
