#include <algorithm>

#include "api/app/admission.h"
#include "api/routes/answers.h"
#include "api/wire/moves.h"

namespace lavex::api {
namespace {

using json::Value;

struct BetRequest {
  PlaceBet bet;
  Showing showing;
  bool dryRun = false;
};

std::optional<Version> readExpectedVersion(const Value& body) {
  return body.optional("expectedVersion",
                       [](const Value& given) { return Version(given.index()); });
}

http::Response replyBet(const Price& price, Version version, const Showing& showing,
                        Money completeSets = {}) {
  return reply([&](json::Writer& out) {
    out.field("version", version);
    if (completeSets != Money()) out.field("completeSets", completeSets);
    writePricedBet(out, price, showing);
  });
}

// The kind of job that it is to show a trade once it is priced.
std::size_t kindOfShowing(const State& state, const Showing& showing) {
  return jobKind(state.family(), state.size(), showing.detail, showing.slip);
}

Money completeSetsIn(const Receipt& receipt) {
  const auto found = std::ranges::find_if(receipt.events, &Event::is<Traded>);
  return found == receipt.events.end() ? Money() : found->as<Traded>()->completeSets;
}

// The question with levels of which a bet buys an answer, or 0. Only the database names its levels.
Id questionWithLevels(const Call& call, const Market& market) {
  const auto hasLevels = [](const Indicator& indicator) { return indicator.answers.hasLevels(); };
  const Roster& roster = market.state->roster();
  if (std::ranges::none_of(roster, hasLevels) || call.input.request.body().empty()) return 0;
  json::Document body(call.input.request.body());
  const Value move = body.root()["move"];
  if (!move.find("answer")) return 0;
  const std::size_t indicator = Subject(market).indicatorIn(move);
  return hasLevels(roster[indicator]) ? market.listing->indicators[indicator].question : 0;
}

Reply placeBet(Call& call) {
  const MarketPtr market = co_await call.market();
  Subject subject(*market);
  const Id question = co_await call.withBody([&] { return questionWithLevels(call, *market); });
  if (question != 0) {
    subject.levels = co_await call.read(
        [&](Queries& queries) { return queries.question(question).terms.levels; });
  }
  const BetRequest request = co_await call.decode([&](const Value& body) {
    const bool dryRun = body.flag("dryRun");
    if (!dryRun) require(call, Access::trader);
    BetRequest given{readBet(body, subject), readShowing(body), dryRun};
    given.bet.market = market->id;
    given.bet.expectedVersion = readExpectedVersion(body);
    return given;
  });
  const PlaceBet& bet = request.bet;
  const Showing& showing = request.showing;
  const std::size_t showingKind = kindOfShowing(*market->state, showing);

  if (request.dryRun) {
    const std::size_t kind =
        jobKind(market->id, bet.move.index(), bet.budget.has_value(), showingKind);
    co_return co_await call.computeBriefly(
        kind, [&] { return replyBet(priceBet(*market, bet), market->version, showing); });
  }
  const Receipt receipt = co_await call.execute(bet);
  co_return co_await call.computeBriefly(showingKind, [&] {
    return replyBet(receipt.price, receipt.price.version + 1, showing, completeSetsIn(receipt));
  });
}

Reply sell(Call& call) {
  const MarketPtr market = co_await call.market();
  bool dryRun = false;
  const Command sale = co_await call.decode([&](const Value& body) {
    dryRun = body.flag("dryRun");
    Sell given = readSale(body, Subject(*market));
    given.market = market->id;
    given.expectedVersion = readExpectedVersion(body);
    return given;
  });
  if (!dryRun) require(call, Access::trader);
  Task<Receipt> pricing = dryRun ? call.preview(sale) : call.execute(sale);
  const Receipt receipt = co_await pricing;
  const Price& price = receipt.price;
  const std::size_t kind = kindOfShowing(*price.after, {});
  co_return co_await call.computeBriefly(kind, [&] {
    return reply([&](json::Writer& out) {
      out.field("version", price.version + (!dryRun && price.changesMarket() ? 1 : 0));
      writePricedSale(out, price, Subject(*receipt.market), std::nullopt);
    });
  });
}

Reply listTrades(Call& call, Id market, Id account) {
  const auto fetch = [=, currency = currencyAsked(call)](Queries& queries, PageRequest page) {
    if (market != 0) queries.market(market);
    return queries.trades(market, account, page, currency);
  };
  return answerPage(call, fetch, &RecordWriter::trade);
}

}  // namespace

Routes tradingRoutes() {
  return {
      {"POST", "/v1/markets/{id}/bets", Access::anyone, placeBet},
      {"POST", "/v1/markets/{id}/sell", Access::reader, sell},
      {"GET",
       "/v1/markets/{id}/bets",
       Access::anyone,
       [](Call& call) {
         return listTrades(call, call.input.id(), call.input.query.id("accountId"));
       },
       {"accountId", "limit", "cursor"}},
      {"GET",
       "/v1/me/bets",
       Access::reader,
       [](Call& call) { return listTrades(call, 0, call.identity.actor); },
       {"tournamentId", "limit", "cursor"}},
  };
}

}  // namespace lavex::api
