#include <algorithm>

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
  return body.optional("expectedVersion",
                       [](const Value& given) { return Version(given.index()); });
}

void replyBet(Call& call, const Price& price, Version version, const Showing& showing,
              Money completeSets = {}) {
  call.reply([&](json::Writer& out) {
    out.field("version", version);
    if (completeSets != Money()) out.field("completeSets", completeSets);
    writePricedBet(out, price, showing);
  });
}

Money completeSetsIn(const Receipt& receipt) {
  const auto found = std::ranges::find_if(receipt.events, &Event::is<Traded>);
  return found == receipt.events.end() ? Money() : found->as<Traded>()->completeSets;
}

// The ordered question of which a bet buys an answer, or 0. Only the database names its levels.
Id questionWithLevels(const Call& call, const Market& market) {
  const auto isOrdered = [](const Indicator& indicator) {
    return indicator.answers.kind == AnswerKind::ordered;
  };
  const Roster& roster = market.state->roster();
  if (std::ranges::none_of(roster, isOrdered) || call.request().body().empty()) return 0;
  json::Document body(call.request().body());
  const Value move = body.root()["move"];
  if (!move.find("answer")) return 0;
  const std::size_t indicator = Subject(market).indicatorIn(move);
  return isOrdered(roster[indicator]) ? market.listing->indicators[indicator].question : 0;
}

void bet(Call& call, const MarketPtr& market, std::vector<std::string> levels) {
  Subject subject(*market);
  subject.levels = std::move(levels);
  const auto request = call.decode([&](const Value& body) {
    const bool dryRun = body.flag("dryRun");
    if (!dryRun) call.require(Access::trader);
    BetRequest given{readBet(body, subject), readShowing(body), dryRun};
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
  call.execute(request.bet, [&call, showing = request.showing](const Receipt& receipt) {
    showTrade(call, *receipt.price.after, showing,
              [&call, price = receipt.price, showing, sets = completeSetsIn(receipt)] {
                replyBet(call, price, price.version + 1, showing, sets);
              });
  });
}

void placeBet(Call& call) {
  call.withMarket([&call](const MarketPtr& market) {
    const Id question = questionWithLevels(call, *market);
    if (question == 0) return bet(call, market, {});
    call.read([&call, market, question](Queries& queries) {
      bet(call, market, queries.question(question).terms.levels);
    });
  });
}

void sellIn(Call& call, const Market& market) {
  bool dryRun = false;
  const Sell sale = call.decode([&](const Value& body) {
    dryRun = body.flag("dryRun");
    Sell given = readSale(body, Subject(market));
    given.market = market.id;
    given.expectedVersion = readExpectedVersion(body);
    return given;
  });
  const auto replySale = [&call, dryRun](const Receipt& receipt) {
    showTrade(call, *receipt.price.after, {},
              [&call, dryRun, price = receipt.price, subject = Subject(*receipt.market)] {
                call.reply([&](json::Writer& out) {
                  out.field("version", price.version + (!dryRun && price.changesMarket() ? 1 : 0));
                  writePricedSale(out, price, subject, std::nullopt);
                });
              });
  };
  if (dryRun) return call.preview(sale, replySale);
  call.require(Access::trader);
  call.execute(sale, replySale);
}

void sell(Call& call) {
  call.withMarket([&call](const MarketPtr& market) { sellIn(call, *market); });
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
