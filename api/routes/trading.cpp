#include "api/routes/answers.h"
#include "api/routes/quoting.h"

namespace lavex::api {
namespace {

using json::Value;

struct BetRequest {
  PlaceBet bet;
  Showing showing;
  bool dryRun = false;
};

std::optional<Version> readExpectedVersion(const Value& body) {
  return body.optional("expectedVersion", &Value::index);
}

void replyBet(Call& call, const Price& price, Version version, const Showing& showing) {
  call.reply([&](json::Writer& out) {
    out.field("version", version);
    writePricedBet(out, price, showing);
  });
}

void bet(Call& call, const MarketPtr& market) {
  const auto request = call.decode([&](const Value& body) {
    const bool dryRun = body.flag("dryRun");
    if (!dryRun) call.require(Access::trader);
    BetRequest given{readBet(body, Subject(*market)), readShowing(body), dryRun};
    given.bet.market = market->id;
    given.bet.expectedVersion = readExpectedVersion(body);
    return given;
  });
  if (request.dryRun) {
    return computeQuote(
        call, *market->state, request.bet, request.showing, [&call, market, request] {
          replyBet(call, priceBet(*market, request.bet), market->version, request.showing);
        });
  }
  call.execute(request.bet, [&call, request](const Receipt& receipt) {
    showTrade(call, *receipt.price.after, request.showing,
              [&call, price = receipt.price, showing = request.showing] {
                replyBet(call, price, price.version + 1, showing);
              });
  });
}

void placeBet(Call& call) {
  call.withMarket([&call](const MarketPtr& market) { bet(call, market); });
}

void sell(Call& call) {
  bool dryRun = false;
  const Sell sale = call.decode([&](const Value& body) {
    dryRun = body.flag("dryRun");
    Sell given = readSale(body);
    given.market = call.id();
    given.expectedVersion = readExpectedVersion(body);
    return given;
  });
  const auto replySale = [&call, dryRun](const Receipt& receipt) {
    showTrade(call, *receipt.price.after, {}, [&call, dryRun, price = receipt.price] {
      call.reply([&](json::Writer& out) {
        out.field("version", price.version + (!dryRun && price.changesMarket() ? 1 : 0));
        writePricedSale(out, price, std::nullopt);
      });
    });
  };
  if (dryRun) return call.preview(sale, replySale);
  call.require(Access::trader);
  call.execute(sale, replySale);
}

void listTrades(Call& call, Id market, Id account) {
  const auto fetch = [=, currency = currencyAsked(call)](Queries& queries, PageRequest page) {
    if (market != 0) queries.market(market);
    return queries.trades(market, account, page, currency);
  };
  answerPage(call, fetch, &RecordWriter::trade);
}

}  // namespace

Routes tradingRoutes() {
  return {
      {"POST", "/v1/markets/{id}/bets", Access::anyone, placeBet},
      {"POST", "/v1/markets/{id}/sell", Access::reader, sell},
      {"GET",
       "/v1/markets/{id}/bets",
       Access::anyone,
       [](Call& call) { listTrades(call, call.id(), call.query().id("accountId")); },
       {"accountId", "limit", "cursor"}},
      {"GET",
       "/v1/me/bets",
       Access::reader,
       [](Call& call) { listTrades(call, 0, call.actor()); },
       {"tournamentId", "limit", "cursor"}},
  };
}

}  // namespace lavex::api
