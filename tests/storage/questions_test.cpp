#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "engine/exchange/rules.h"
#include "tests/storage/exchange.h"

namespace lavex::test {
namespace {

// Each of these accounts makes one drag.
void crowdIn(Exchange& exchange, Id market, const std::vector<Id>& accounts) {
  std::vector<Request> bets;
  bets.reserve(accounts.size());
  for (const Id account : accounts) {
    bets.push_back(
        {account, PlaceBet{market, LatentMove{std::sin(static_cast<double>(bets.size())), 1}}});
  }
  for (const Result<Receipt>& result : atOnce({&exchange}, std::move(bets))) result.get();
}

std::vector<Money> balancesOf(Exchange& exchange, const std::vector<Id>& accounts) {
  return exchange.read([&](Queries& queries) {
    std::vector<Money> balances;
    balances.reserve(accounts.size());
    for (const Id account : accounts) balances.push_back(queries.balance(account));
    return balances;
  });
}

TEST_CASE("from the millisecond of its close a question takes no bets, and its curve stays") {
  onBothDatabases([](const std::string& location) {
    Exchange exchange(location);
    const Id trader = exchange.signUp();
    CreateMarket terms = plainMarket(4);
    const Time close = exchange.clock().now() + 1000;
    terms.indicators[0].terms.closesAt = close;
    const Id id = exchange.open(trader, terms)->id;
    exchange.clock().time = close.value() - 1;
    exchange.bet(trader, id, PriceMove{0, 0.6});
    for (const Time time : {close, close + 1}) {
      exchange.clock().time = time.value();
      CHECK(exchange.refusal(trader, PlaceBet{id, PriceMove{0, 0.7}}) == "questionClosed");
      exchange.bet(trader, id, LatentMove{time == close ? 1.0 : -1.0, 1});
      CHECK(priceOf(*exchange.market(id), 0) == doctest::Approx(0.6).epsilon(1e-12));
    }
  });
}

TEST_CASE("a resolution that is withdrawn leaves no trace on a thousand holders") {
  std::vector<std::vector<Money>> balances;
  std::vector<double> means;
  for (const bool errsFirst : {true, false}) {
    Exchange exchange(newFile());
    const Id creator = exchange.signUp();
    const MarketPtr market = exchange.open(creator);
    const std::vector<Id> holders = exchange.signUp(1000);
    crowdIn(exchange, market->id, holders);
    const Id question = questionOf(market, 0);
    if (errsFirst) {
      exchange.call(creator, ResolveQuestion{question, kYesAnswer});
      exchange.call(creator, WithdrawResolution{question});
    }
    exchange.call(creator, ResolveQuestion{question, kNoAnswer});
    means.push_back(latentMean(*exchange.market(market->id)));
    exchange.settle(market->id, kYesAnswer);
    balances.push_back(balancesOf(exchange, holders));
  }
  CHECK(means[0] == means[1]);
  CHECK(balances[0] == balances[1]);
}

TEST_CASE("a settlement that stops halfway pays everyone once after a restart") {
  onBothDatabases([](const std::string& location) {
    Exchange exchange(location);
    const Id creator = exchange.signUp();
    const MarketPtr market = exchange.open(creator, plainMarket(1));
    const std::vector<Id> holders = exchange.signUp(700);
    std::vector<Request> bets;
    bets.reserve(holders.size());
    for (const Id holder : holders)
      bets.push_back({holder, PlaceBet{market->id, NewsMove{0, bets.size() % 2 == 0 ? 0.8 : 0.5}}});
    atOnce({&exchange}, std::move(bets));
    exchange.clock().payingTasksLeft = 1;
    exchange.call(creator, ResolveQuestion{questionOf(market, 0), kYesAnswer});
    exchange.call(kOperator, FinalizeQuestion{questionOf(market, 0)});
    eventually([&] { return exchange.market(market->id)->paidThrough > 0; });
    CHECK(exchange.holding(market->id, holders.front()).settled);
    CHECK_FALSE(exchange.holding(market->id, holders.back()).settled);

    exchange.restart();
    eventually([&] { return exchange.market(market->id)->phase == Phase::settled; });
    const std::vector<Money> balances = balancesOf(exchange, holders);
    for (std::size_t i = 0; i < balances.size(); ++i) {
      const double profit = (i % 2 == 0 ? 10 : -10) * std::log(0.8 / 0.5);
      REQUIRE(std::abs(balances[i].credits() - 1000 - profit) < 3e-6);
    }
    exchange.checkAudit();
  });
}

TEST_CASE("a holder whose stake was too small gets nothing, and blocks no settlement") {
  onBothDatabases([](const std::string& location) {
    Exchange exchange(location);
    const std::vector<Id> people = exchange.signUp(3);
    const auto [creator, loser, winner] = std::tuple(people[0], people[1], people[2]);
    const MarketPtr market = exchange.open(creator, plainMarket(1, 10));
    // What a wrong bound would do: the stake should be 10 log(0.5 / 0.2).
    const PlaceBet bet{market->id, PriceMove{0, 0.2}};
    Price price = priceBet(*market, bet);
    price.cost = price.worstLoss = credits(8);
    exchange.writeDirectly(loser,
                           [&](const CommandContext& context) { execute(context, bet, price); });
    exchange.bet(winner, market->id, NewsMove{0, 0.6});
    exchange.settle(market->id, kYesAnswer);
    CHECK(exchange.balance(loser) == credits(992));
    CHECK(exchange.balance(winner).credits() - 1000 == doctest::Approx(10 * std::log(3)));
    CHECK(exchange.balance(creator) + exchange.balance(winner) == credits(2008));
    REQUIRE(exchange.warnings().size() == 1);
    CHECK(exchange.warnings()[0].find("lost 1.1629") != std::string::npos);
    exchange.checkAudit();
  });
}

TEST_CASE("a final resolution pays what has become certain, with nobody asking") {
  onBothDatabases([](const std::string& location) {
    Exchange exchange(location);
    const Id creator = exchange.signUp();
    const Id trader = exchange.signUp();
    CreateMarket terms = plainMarket(4);
    terms.indicators[3].forecast.loadings = {0};
    const MarketPtr market = exchange.open(creator, terms);
    const Money stake = exchange.bet(trader, market->id, PriceMove{3, 0.8}).cost;
    exchange.call(creator, ResolveQuestion{questionOf(market, 3), kYesAnswer});
    exchange.clock().time += kGraceMs - 1;
    CHECK(exchange.sell(trader, market->id, 0).cost == Money());
    CHECK(exchange.balance(trader) == credits(1000) - stake);
    ++exchange.clock().time;
    eventually([&] { return exchange.balance(trader) > credits(1000); });
    CHECK(exchange.balance(trader).credits() - 1000 == doctest::Approx(10 * std::log(0.8 / 0.5)));
    CHECK(exchange.market(market->id)->phase == Phase::open);
    CHECK(exchange.refusal(creator, WithdrawResolution{questionOf(market, 3)}) == "questionFinal");
  });
}

TEST_CASE("a shared question resolves once for all its markets, but for a cancelled one") {
  onBothDatabases([](const std::string& location) {
    Exchange exchange(location);
    const Id author = exchange.signUp();
    const Id other = exchange.signUp();
    const MarketPtr first = exchange.open(author);
    CreateMarket terms = plainMarket();
    const Id question = terms.indicators[2].question = questionOf(first, 0);
    const Id second = exchange.open(other, terms)->id;
    const Id cancelled = exchange.open(other, terms)->id;
    exchange.call(kOperator, CancelMarket{cancelled});
    CHECK(exchange.refusal(other, ResolveQuestion{question, kYesAnswer}) == "forbidden");
    exchange.call(author, ResolveQuestion{question, kYesAnswer});
    CHECK(priceOf(*exchange.market(first->id), 0) == 1);
    CHECK(priceOf(*exchange.market(second), 2) == 1);
    // E[z | YES] = loading * phi(0) / 0.5
    CHECK(latentMean(*exchange.market(second)) == doctest::Approx(0.6 * 0.7978845608));
    CHECK(exchange.market(cancelled)->state->roster()[2].value == kLeftOut);
    CHECK(exchange.refusal(other, terms) == "questionClosed");
    exchange.checkAudit();
  });
}

TEST_CASE("closing a large market does not hold a state for each of its questions") {
  constexpr std::size_t kQuestions = 200;
  Exchange exchange(newFile());
  const Id creator = exchange.signUp();
  const Id market = exchange.open(creator, plainMarket(kQuestions, 1))->id;
  const std::vector<Event> events = exchange.call(creator, CloseMarket{market}).events;
  // Six snapshots and the last state.
  CHECK(std::ranges::count_if(events, [](const Event& event) { return event.after != nullptr; }) ==
        7);

  const std::vector<Moment> history = exchange.read(
      [&](Queries& queries) { return queries.history(market, {0, kPageSizeMax}).items; });
  REQUIRE(history.size() == kQuestions + 1);
  auto open = static_cast<std::ptrdiff_t>(kQuestions);
  for (const Moment& moment : history) {
    CHECK(std::ranges::count_if(moment.after->roster(), &Indicator::isOpen) == open--);
  }
  exchange.checkAudit();
}

TEST_CASE("the latent learns nothing from N/A") {
  Exchange exchange(newFile());
  const Id creator = exchange.signUp();
  const MarketPtr market = exchange.open(creator, plainMarket(4));
  exchange.call(creator, ResolveQuestion{questionOf(market, 0), kNotApplicable});
  CHECK(latentMean(*exchange.market(market->id)) == doctest::Approx(0).epsilon(1e-12));
  CHECK(priceOf(*exchange.market(market->id), 1) == doctest::Approx(0.5).epsilon(1e-12));
  CHECK(exchange.read([&](Queries& q) { return q.question(questionOf(market, 0)); }).resolution ==
        kNotApplicable);
}

TEST_CASE("a number resolves to exactly one bin, and only a number does") {
  Exchange exchange(newFile());
  const Id creator = exchange.signUp();
  CreateMarket terms = plainMarket();
  terms.indicators[0].terms.answers = {AnswerKind::numeric, 1, 16, 4, true};
  terms.indicators[0].forecast.overall = Range{4, 2, 8};
  const MarketPtr market = exchange.open(creator, terms);
  const std::vector<std::pair<double, Category>> cases{{0.5, 0}, {1, 1}, {4, 3}, {16, 4}, {17, 5}};
  for (const auto& [value, category] : cases) {
    exchange.call(kOperator,
                  ResolveQuestion{questionOf(market, 0), {Resolution::Kind::value, value}});
    CHECK(exchange.market(market->id)->state->roster()[0].value == category);
  }
  CHECK(exchange.refusal(kOperator, ResolveQuestion{questionOf(market, 0), kYesAnswer}) ==
        "invalidField");
  CHECK(exchange.refusal(creator, ResolveQuestion{questionOf(market, 1),
                                                  {Resolution::Kind::value, 1}}) == "invalidField");
}

TEST_CASE("anyone proposes a question, and the market's creator alone adds it") {
  Exchange exchange(newFile());
  const Id creator = exchange.signUp();
  const Id proposer = exchange.signUp();
  const Id admin = exchange.call(kOperator, OpenAccount{.name = "admin", .admin = true}).subject;
  const Id id = exchange.open(creator)->id;
  IndicatorDraft draft{.terms = {.title = "Proposed"}, .forecast = {0.3, {1.5}}};
  CHECK(exchange.refusal(proposer, ProposeIndicator{id, draft}) == "invalidField");
  draft.forecast.loadings = {0.5};
  const AddIndicator accept{
      .market = id, .proposal = exchange.call(proposer, ProposeIndicator{id, draft}).subject};
  CHECK(exchange.refusal(proposer, accept) == "forbidden");
  CHECK(exchange.refusal(admin, accept) == "forbidden");
  const MarketPtr market = exchange.call(creator, accept).market;
  CHECK(priceOf(*market, 3) == doctest::Approx(0.3));
  CHECK(exchange.read([&](Queries& q) { return q.question(questionOf(market, 3)); }).creator ==
        creator);
  CHECK(exchange.refusal(creator, accept) == "notFound");
}

}  // namespace
}  // namespace lavex::test
