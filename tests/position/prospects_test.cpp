#include <algorithm>
#include <limits>
#include <map>

#include "tests/position/holders.h"

namespace lavex::testing {
using namespace workload;
namespace {

// By scoring every outcome on its own.
Prospects listedProspects(const Holder& holder) {
  const Roster& roster = holder.now->roster();
  Prospects result{0, std::numeric_limits<double>::infinity(), 0};
  // A question that is settled at a price takes its answers by that, whatever the others do.
  struct Case {
    double chance = 0;
    double value = 0;
  };
  std::map<Outcome, Case> cases;
  forEachOutcome(roster, [&](const Outcome& outcome) {
    double value = holder.position.paidIn.credits() + payoff(holder.position.trades, outcome);
    for (const auto& [held, cost] : holder.position.shares) {
      value += held.count(outcome[held.indicator]);
    }
    result.worst = std::min(result.worst, value);
    result.best = std::max(result.best, value);
    for (std::size_t i = 0; i < roster.size(); ++i) {
      if (roster[i].status == Status::provisional && roster[i].value != outcome[i]) return;
    }
    Outcome real = outcome;
    double weight = 1;
    for (std::size_t i = 0; i < roster.size(); ++i) {
      const std::optional<SettlementPrice>& price = roster[i].price;
      if (!price) continue;
      weight *= (*price)[outcome[i]] / static_cast<double>(kPriceUnits);
      real[i] = kLeftOut;
    }
    cases[real].chance += std::exp(holder.now->logScore(outcome));
    cases[real].value += weight * value;
  });
  for (const auto& [real, each] : cases) result.expected += each.chance * each.value;
  return result;
}

}  // namespace

TEST_CASE("prospects are exact while outcomes are few") {
  for (int seed = 0; seed < casesOr(30); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    Holder holder{randomMarket(
        random, {.unresolved = 4, .resolved = 2, .binnedShare = seed % 2 * 0.3, .bins = 2})};
    tradeInTurns(random, holder, 2, kEveryKind, 1, kEveryKind);
    holder.now = holder.now->withIndicator({{}, {0.3, {0.5}}});
    holder.now = holder.now->withStatus(3, Status::provisional, 1);
    holder.sell(0.5);
    const Prospects found = prospects(holder.position, *holder.now);
    const Prospects listed = listedProspects(holder);
    CHECK_NEAR(found.expected, listed.expected, 1e-6);
    CHECK_NEAR(found.worst, listed.worst, 1e-6);
    CHECK_NEAR(found.best, listed.best, 1e-6);
  }
}

TEST_CASE("sampled and searched prospects are close to the exact ones") {
  for (int seed = 0; seed < casesOr(6); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    Holder holder = evenHolder(13);
    tradeInTurns(random, holder, 2, kEveryKind, 2, kEveryKind);
    const Prospects found = prospects(holder.position, *holder.now);
    const Prospects listed = listedProspects(holder);
    const double range = listed.best - listed.worst;
    CHECK_NEAR(found.expected, listed.expected, 0.01 * range);
    CHECK_NEAR(found.worst, listed.worst, 0.03 * range);
    CHECK_NEAR(found.best, listed.best, 0.03 * range);
  }
}

TEST_CASE("a position that was undone has nothing in prospect") {
  Holder holder = evenHolder(30);
  holder.bet(LatentMove{0.4, 0.9});
  holder.sell(1);
  const Prospects found = prospects(holder.position, *holder.now);
  CHECK(found.expected == 0);
  CHECK(found.best == 0);
}

}  // namespace lavex::testing
