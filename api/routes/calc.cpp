#include "api/calc/markets.h"
#include "api/calc/tokens.h"
#include "api/routes/quoting.h"
#include "api/wire/analysis.h"
#include "api/wire/positions.h"
#include "api/wire/views.h"
#include "engine/position/quote.h"

// The mathematics alone, for a platform with accounts and money of its own. Nothing is stored.
namespace lavex::api {
namespace {

using json::Value;

double readLiquidity(const Value& liquidity) {
  requireBetween("liquidity", liquidity.number(), kLiquidityMin, kLiquidityMax);
  return liquidity.number();
}

// The exchange's own pricing takes it, so both give the same answers.
Market standIn(const Subject& subject, const Value& body) {
  return {.state = subject.state,
          .version = 1,
          .liquidity = readLiquidity(body["liquidity"]),
          .backing = Money()};
}

void writeKept(json::Writer& out, Subject subject, const Price& price,
               std::optional<std::int64_t> netted = {}) {
  subject.state = price.after;
  if (price.changesMarket()) ++subject.version;
  out.field("record", json::Token{recordToken(subject, price, netted ? price.reach : 0, netted)});
  out.field("state", json::Token{stateToken(subject)});
}

void calcQuote(Call& call) {
  Subject subject;
  Market market;
  Showing showing;
  const PlaceBet bet = call.decode([&](const Value& body) {
    subject = readOwnMarket(body);
    market = standIn(subject, body);
    showing = readShowing(body);
    showing.detail = showing.detail.value_or(Detail::prices);
    return readBet(body, subject);
  });
  computeQuote(call, *market.state, bet, showing, [&call, subject, market, bet, showing] {
    const Price price = priceBet(market, bet);
    call.reply([&](json::Writer& out) {
      writePricedBet(out, price, showing);
      writeKept(out, subject, price);
    });
  });
}

void calcState(Call& call) {
  Subject subject;
  std::optional<Money> deposit;
  const Detail detail = call.decode([&](const Value& body) {
    subject = readOwnMarket(body);
    const std::optional<double> liquidity = body.optional("liquidity", readLiquidity);
    if (liquidity)
      deposit = body.find("state") ? Money() : liquidityDeposit(*subject.state, *liquidity);
    const Money added = changeOwnMarket(body, subject, liquidity);
    if (deposit) *deposit += added;
    return readDetail(body).value_or(Detail::prices);
  });
  call.reply([&](json::Writer& out) {
    writeState(out, *subject.state, detail);
    out.field("deposit", deposit);
    out.field("state", json::Token{stateToken(subject)});
  });
}

// A whole position starts with a bet, and covers its loss but for rounding.
void requireWholePosition(const Position& position, double gain) {
  if (position.trades.front().sold == 0 && uncoveredLoss(position.paidIn, gain) == Money()) return;
  refuseField("records", "must be all of a position's, oldest first, once any of it has been sold");
}

void calcPayout(Call& call) {
  const auto [paidIn, profit] = call.decode([](const Value& body) {
    const auto records = body.find("records");
    const KeptPosition kept =
        readRecordTokens(records ? records->elements() : std::vector{body["record"]});
    const Position& position = kept.position;
    if (position.trades.empty()) body.refuse("records", "must hold a bet");
    const Outcome outcome = readOutcomes(body["outcomes"], kept.last);
    const double gain = payoff(position.trades, outcome);
    requireWholePosition(position, gain);
    return std::pair(position.paidIn, gain);
  });
  call.reply([due = payout(paidIn, profit), paid = paidIn](json::Writer& out) {
    out.field("payout", due);
    out.field("paidIn", paid);
  });
}

struct OwnPosition {
  explicit OwnPosition(const Value& body)
      : subject(readStateToken(body["state"])),
        market(standIn(subject, body)),
        kept(readRecordTokens(body["records"].elements(), &subject)) {}

  Subject subject;
  Market market;
  KeptPosition kept;
};

void calcSale(Call& call) {
  const auto asked = call.decode([](const Value& body) {
    const OwnPosition own(body);
    return std::pair(own, readSale(body, own.subject));
  });
  const OwnPosition& own = asked.first;
  const Price price = priceSale(own.market, {}, own.kept.position, asked.second);
  call.reply([&](json::Writer& out) {
    writePricedSale(out, price, own.subject, Detail::prices);
    writeKept(out, own.subject, price, own.kept.checksum);
  });
}

void calcPosition(Call& call) {
  const auto own = call.decode([](const Value& body) { return OwnPosition(body); });
  call.reply([&](json::Writer& out) {
    out.field("paidIn", own.kept.position.paidIn);
    writeProspects(out, own.kept.position, own.market, own.kept.position.paidIn);
  });
}

void calcAnalysis(Call& call, const Analysis& analysis) {
  Subject subject;
  call.reply(call.decode([&](const Value& body) {
    subject = readOwnMarket(body);
    return analysis.read(body, subject);
  }));
}

Route calcRoute(std::string_view name, std::function<void(Call&)> work) {
  return {"POST", "/v1/calc/" + std::string(name), Access::anyone,
          [work = std::move(work)](Call& call) { call.compute([&] { work(call); }); }};
}

}  // namespace

Routes calcRoutes() {
  Routes routes{{"POST", "/v1/calc/quote", Access::anyone, calcQuote},
                calcRoute("state", calcState),
                calcRoute("payout", calcPayout),
                calcRoute("sell", calcSale),
                calcRoute("position", calcPosition)};
  for (const Analysis& analysis : kAnalyses) {
    routes.push_back(
        calcRoute(analysis.name, [&analysis](Call& call) { calcAnalysis(call, analysis); }));
  }
  return routes;
}

}  // namespace lavex::api
