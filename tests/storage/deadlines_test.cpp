#include <doctest/doctest.h>

#include <algorithm>

#include "tests/storage/exchange.h"

// More deadlines at once than one transaction meets.
namespace lavex::test {
namespace {

constexpr std::size_t kClosingQuestions = 300;

std::ptrdiff_t openQuestions(const Market& market) {
  return std::ranges::count_if(market.state->roster(), &Indicator::isOpen);
}

CreateMarket marketClosingAt(Time close) {
  CreateMarket terms = plainMarket(kClosingQuestions, 0.1);
  for (IndicatorDraft& draft : terms.indicators) draft.terms.closesAt = close;
  return terms;
}

// The events that were logged after the receipt's.
std::size_t eventsSince(Exchange& exchange, const Receipt& receipt) {
  return exchange.read([&](Queries& queries) {
    return static_cast<std::size_t>(queries.lastSeq() - receipt.events.back().seq);
  });
}

TEST_CASE("while many questions close, other markets trade and nothing slips into these") {
  onBothDatabases([](const std::string& location) {
    Exchange exchange(location);
    const Id creator = exchange.signUp();
    const Time close = exchange.clock().now() + 1000;
    const MarketPtr first = exchange.open(creator, marketClosingAt(close));
    const MarketPtr second = exchange.open(creator, marketClosingAt(close));
    const MarketPtr third = exchange.open(creator, marketClosingAt(close));
    const Id other = exchange.open(creator)->id;
    const std::size_t last = kClosingQuestions - 1;
    const IndicatorDraft overdue{.question = questionOf(third, last), .forecast = {0.5, {0.5}}};

    HeldWriter writer(exchange);
    writer.send(creator, PlaceBet{second->id, PriceMove{last, 0.9}});
    writer.send(creator, EditQuestion{.question = overdue.question, .closesAt = close + 5000});
    writer.send(creator, PlaceBet{other, LatentMove{1, 1}});
    writer.send(creator, AddIndicator{other, overdue});
    exchange.clock().time = close.value();
    const auto results = writer.release();
    CHECK(codeOf(results[0]) == "marketClosed");
    CHECK(codeOf(results[1]) == "questionClosed");
    CHECK(codeOf(results[3]) == "questionClosed");
    for (const MarketPtr& market : {first, second, third}) {
      eventually([&] { return openQuestions(*exchange.market(market->id)) == 0; });
    }
    // Each closing is two events, so the bet went before more than two markets' worth of them.
    CHECK(eventsSince(exchange, results[2].get()) > 2 * 2 * kClosingQuestions);
    exchange.checkAudit();
  });
}

TEST_CASE(
    "a large tournament ends over several transactions, and takes no bet or member meanwhile") {
  onBothDatabases([](const std::string& location) {
    Exchange exchange(location);
    const Id organiser = exchange.signUp();
    const Id latecomer = exchange.signUp();
    const Time end = exchange.clock().now() + 1000;
    const Id tournament =
        exchange
            .call(organiser, OpenTournament{.terms = {.title = "Cup", .endsAt = end},
                                            .allowance = credits(100),
                                            .invitation = "come"})
            .subject;
    const MarketPtr outside = exchange.open(organiser, marketClosingAt(0));
    CreateMarket own = marketClosingAt(0);
    own.currency = tournament;
    CreateMarket shared = own;
    for (std::size_t i = 0; i < kClosingQuestions; ++i) {
      shared.indicators[i].question = questionOf(outside, i);
    }
    const MarketPtr first = exchange.open(organiser, own);
    const MarketPtr second = exchange.open(organiser, shared);

    HeldWriter writer(exchange);
    writer.send(organiser, PlaceBet{second->id, PriceMove{kClosingQuestions - 1, 0.9}});
    writer.send(latecomer, JoinTournament{tournament, "come"});
    writer.send(organiser, PlaceBet{outside->id, PriceMove{0, 0.6}});
    exchange.clock().time = end.value();
    const auto results = writer.release();
    CHECK(codeOf(results[0]) == "marketClosed");
    CHECK(codeOf(results[1]) == "tournamentNotRunning");
    CHECK(eventsSince(exchange, results[2].get()) > kClosingQuestions);
    CHECK(openQuestions(*exchange.market(first->id)) == 0);
    CHECK(openQuestions(*exchange.market(outside->id)) == kClosingQuestions);
    exchange.checkAudit();
  });
}

TEST_CASE("a server that starts after many deadlines meets them all, with nobody asking") {
  Exchange exchange(newFile());
  const Time close = exchange.clock().now() + 1000;
  const Id id = exchange.open(exchange.signUp(), marketClosingAt(close))->id;
  exchange.service().stop();
  exchange.clock().time = close.value();
  exchange.restart();
  eventually([&] { return exchange.market(id)->phase == Phase::closed; });
  CHECK(exchange.service().stats().commits > 1);
}

}  // namespace
}  // namespace lavex::test
