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

TEST_CASE("whole lives: after every event, money is conserved and every payout is covered") {
  Tallies all;
  for (const Kind kind : kKinds) {
    CAPTURE(static_cast<int>(kind));
    Tallies tallies = simulateSeeds({.commands = 400, .kind = kind}, 3);
    checkHappened(tallies, {"move", "yes or no bought", "news", "complete sets", "sale of moves",
                            "sale of shares", "sale of shares and moves", "fill", "added indicator",
                            "raised liquidity", "N/A", "share payout", "early payout",
                            "final payout", "settlement"});
    for (const auto& [name, times] : tallies) all[name] += times;
  }
  checkHappened(all,
                {"range bought", "match", "percentage", "mean price", "correction",
                 "payout at several prices", "cancellation with refunds", "cancellation as N/A"});
}

TEST_CASE("shaped questions: choices, closed ends and cut points stay covered, with funders") {
  Tallies all;
  for (const Kind kind : {Kind::numeric, Kind::mixture}) {
    CAPTURE(static_cast<int>(kind));
    Tallies tallies = simulateSeeds({.commands = 600, .kind = kind, .fundingShare = 0.05}, 5);
    checkHappened(tallies, {"several funders repaid"});
    for (const auto& [name, times] : tallies) all[name] += times;
  }
  for (const std::string shape : {"choice", "closed end", "cut points", "lopsided in a scenario",
                                  "distribution in a scenario"}) {
    checkHappened(all, {shape + ": bought", shape + ": sold", shape + ": open in a move",
                        shape + ": open in a sale of moves", shape + ": answered",
                        shape + ": settled at a price"});
  }
}

TEST_CASE("upgrades: markets of release 0.1 trade on, even against answers that are corrected") {
  Tallies all;
  for (const Kind kind : kKinds) {
    CAPTURE(static_cast<int>(kind));
    Tallies tallies =
        simulateSeeds({.commands = 200, .kind = kind, .oldCommands = 60, .pushingShare = 0.6}, 4);
    checkHappened(tallies, {"old bet", "upgrade", "sale after the upgrade", "house repaid"});
    // A lone question has no other through which to bet on it.
    if (kind != Kind::ordinary) checkHappened(tallies, {"surcharge"});
    for (const auto& [name, times] : tallies) all[name] += times;
  }
  checkHappened(all, {"old sale", "upgrade with a closed question", "correction after a surcharge",
                      "upgrade with a provisional answer", "upgrade with a question left out"});
}

TEST_CASE("funders: each gets its share of the later trades, and every payout stays covered") {
  Tallies all;
  for (const Kind kind : kKinds) {
    CAPTURE(static_cast<int>(kind));
    Tallies tallies =
        simulateSeeds({.commands = 300, .kind = kind, .pushingShare = 0.5, .fundingShare = 0.1}, 2);
    checkHappened(tallies, {"house funding", "several funders repaid", "funder lost"});
    for (const auto& [name, times] : tallies) all[name] += times;
  }
  checkHappened(all, {"funder won", "funder covered for a new question", "surcharge", "N/A"});
}

// With LAVEX_SEEDS=1000 this is a million commands.
TEST_CASE("everything at once: all families, currencies and ages of market, among many traders") {
  Tallies tallies = simulateSeeds({.commands = 1000,
                                   .traders = 4,
                                   .tournamentShare = 0.3,
                                   .oldCommands = 80,
                                   .pushingShare = 0.3,
                                   .fundingShare = 0.03},
                                  2);
  checkHappened(tallies, {"upgrade", "surcharge", "match", "settlement"});
}

TEST_CASE("tournaments: no credits cross an edge, and nobody can lose more than the cap") {
  Tallies tallies =
      simulateSeeds({.commands = 1200, .traders = 4, .tournamentShare = 0.7, .oldCommands = 80}, 4);
  checkHappened(tallies, {"refusal: capExceeded", "refusal: notMember", "refusal: notFound"});
  for (const std::string mode : {" for stakes", " for points"}) {
    for (const std::string name :
         {"move", "yes or no bought", "sale of moves", "sale of shares", "fill", "upgrade",
          "raised liquidity", "share payout", "early payout", "final payout", "end"}) {
      checkHappened(tallies, {name + mode});
    }
  }
}

TEST_CASE("disputes: a held answer pays nothing until a ruling or the end of its hold") {
  Tallies tallies = simulateSeeds({.commands = 1200,
                                   .traders = 4,
                                   .faultChance = 0.0005,
                                   .enumeratedShare = 0.2,
                                   .tournamentShare = 0.5,
                                   .disputeShare = 0.3},
                                  3);
  checkHappened(tallies,
                {"dispute", "hold ran out", "disputed answer changed", "organiser's ruling",
                 "ruling after the grace period", "refusal: notHolder", "refusal: alreadyDisputed",
                 "large move", "settlement"});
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

TEST_CASE("wide markets: netting by bounds leaves every position covered") {
  Tallies tallies = simulateSeeds({.commands = 400, .traders = 8, .kind = Kind::wide}, 2);
  checkHappened(tallies, {"sale of moves", "early payout", "share payout", "settlement"});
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
