#include <doctest/doctest.h>

#include <cmath>

#include "engine/exchange/books.h"
#include "storage/recent_trades.h"
#include "tests/storage/exchange.h"

namespace lavex::test {
namespace {

// The events of a market's versions, each with the state that it was priced to. A question is
// resolved in the middle.
std::vector<Event> tradedHistory(Exchange& exchange, const CreateMarket& terms, int bets) {
  const Id trader = exchange.signUp();
  std::vector<Event> history;
  const auto call = [&](Command command) {
    const Receipt receipt = exchange.call(trader, std::move(command));
    for (const Event& event : receipt.events) {
      if (event.version != 0) history.push_back(event);
    }
    return receipt.market;
  };
  const MarketPtr market = call(terms);
  for (int bet = 0; bet < bets; ++bet) {
    if (bet == bets / 3) call(ResolveQuestion{questionOf(market, 0), kYesAnswer});
    const double wave = 0.2 * std::sin(bet);
    call(PlaceBet{market->id, bet % 2 == 0 ? Move(LatentMove{wave, 1})
                                           : Move(NewsMove{1 + bet % 3U, 0.5 + wave})});
  }
  return history;
}

TEST_CASE("every past state is read back bit for bit, from memory and after a restart") {
  CreateMarket twoLatents = plainMarket(8, 1);
  twoLatents.latent = FactorTerms{.factors = {{}, {}}};
  for (std::size_t i = 0; i < twoLatents.indicators.size(); ++i) {
    twoLatents.indicators[i].forecast.loadings =
        i % 2 == 0 ? std::vector{0.6, 0.0} : std::vector{0.0, 0.6};
  }
  for (const CreateMarket& terms : {plainMarket(8, 1), twoLatents}) {
    Exchange exchange(newFile());
    const std::vector<Event> history = tradedHistory(exchange, terms, 120);
    // Steps of 1 replay from the state before, and longer ones from a snapshot.
    for (const std::size_t step : {1, 1, 13}) {
      for (std::size_t index = 0; index < history.size(); index += step) {
        const Event& event = history[index];
        const StatePtr state =
            exchange.read([&](Queries& q) { return q.stateAt(event.market, event.version); });
        REQUIRE(state->pack() == event.after->pack());
      }
      exchange.restart();
    }
  }
}

TEST_CASE("recent trades keep to their limits, and the busiest market gives way") {
  Exchange exchange(newFile());
  const std::vector<Event> quiet = tradedHistory(exchange, plainMarket(8, 1), 6);
  const std::vector<Event> busy = tradedHistory(exchange, plainMarket(8, 1), 200);
  const std::vector<Event> third = tradedHistory(exchange, plainMarket(8, 1), 1);
  RecentTrades recent({.bytes = 12'000, .markets = 2});
  const auto add = [&](const std::vector<Event>& events) {
    for (const Event& event : events) recent.add(event);
  };
  const auto countHeld = [&](const std::vector<Event>& events) {
    return std::ranges::count_if(events, [&](const Event& event) {
      const StatePtr state = recent.stateAt(event.market, event.version);
      if (state) CHECK(state->pack() == event.after->pack());
      return state != nullptr;
    });
  };
  add(quiet);
  add(busy);
  // As when a server reads its own commits in the log.
  add(busy);
  CHECK(countHeld(quiet) == std::ssize(quiet));
  CHECK(countHeld(busy) > 32);
  CHECK(countHeld(busy) < 100);
  CHECK(recent.stateAt(busy.back().market, busy.back().version) != nullptr);
  CHECK(recent.stateAt(busy.back().market, busy.back().version + 1) == nullptr);
  add(third);
  CHECK(countHeld(quiet) == 0);
  CHECK(countHeld(third) == std::ssize(third));
}

}  // namespace
}  // namespace lavex::test
