#include <algorithm>
#include <bit>

#include "api/app/call.h"
#include "api/calc/markets.h"
#include "api/calc/payouts.h"
#include "api/calc/tokens.h"
#include "api/wire/analysis.h"
#include "api/wire/moves.h"
#include "api/wire/positions.h"
#include "api/wire/views.h"

// The mathematics alone, for a platform with accounts and money of its own. Nothing is stored.
namespace lavex::api {
namespace {

using json::Value;

// A client's state as a Market, so that the exchange's own pricing can be used on it.
Market asMarket(const Subject& subject) {
  return {.state = subject.state,
          .version = 1,
          .liquidity = subject.liquidity,
          .backing = subject.backing};
}

// The tokens that the client is to keep after a trade.
void writeKept(json::Writer& out, Subject subject, const Price& price, std::optional<Money> deposit,
               const KeptPosition* soldFrom = nullptr) {
  subject.state = price.after;
  subject.backing = price.backing;
  if (price.changesMarket()) ++subject.version;
  out.field("deposit", deposit);
  out.field("record", json::Token{recordToken(subject, price, soldFrom)});
  out.field("state", json::Token{stateToken(subject)});
}

http::Response calcQuote(Input& input) {
  Subject subject;
  Showing showing;
  double liquidity = 0;
  const PlaceBet bet = input.decode([&](const Value& body) {
    subject = readOwnMarket(body);
    liquidity = readTradingLiquidity(body, subject);
    showing = readShowing(body);
    showing.detail = showing.detail.value_or(Detail::prices);
    return readBet(body, subject);
  });
  const std::optional<Money> deposit = fund(subject, liquidity);
  const Price price = priceBet(asMarket(subject), bet);
  return reply([&](json::Writer& out) {
    writePricedBet(out, price, showing);
    writeKept(out, subject, price, deposit);
  });
}

http::Response calcState(Input& input) {
  Subject subject;
  Money deposit;
  const Detail detail = input.decode([&](const Value& body) {
    subject = readOwnMarket(body);
    deposit = fund(subject, readLiquidity(body, subject)).value_or(Money());
    deposit += changeOwnMarket(body, subject);
    return readDetail(body).value_or(Detail::prices);
  });
  return reply([&](json::Writer& out) {
    writeState(out, *subject.state, detail);
    if (subject.liquidity > 0) out.field("deposit", deposit);
    out.field("state", json::Token{stateToken(subject)});
  });
}

http::Response calcPayout(Input& input) {
  return reply([paid = input.decode(payOwnPosition)](json::Writer& out) {
    out.field("payout", paid.payout);
    out.field("paidIn", paid.paidIn);
  });
}

struct OwnPosition {
  explicit OwnPosition(const Value& body)
      : subject(readStateToken(body["state"])),
        deposit(fund(subject, readTradingLiquidity(body, subject))),
        kept(readRecordTokens(body["records"].elements(), &subject)) {
    kept.collect(subject.state->roster());
  }

  Subject subject;
  std::optional<Money> deposit;
  KeptPosition kept;
};

// What remains of a sale once the shares of final questions have been paid out.
Sell beyondDue(Sell sale, const KeptPosition& kept) {
  if (sale.minCash > Money()) sale.minCash = std::max(sale.minCash - kept.due, Money());
  const bool isPaid =
      sale.indicator &&
      std::ranges::binary_search(kept.collected, static_cast<std::int64_t>(*sale.indicator));
  return isPaid ? Sell{.fraction = 0, .minCash = sale.minCash} : sale;
}

http::Response calcSale(Input& input) {
  Sell sale;
  const OwnPosition own = input.decode([&](const Value& body) {
    OwnPosition given(body);
    sale = beyondDue(readSale(body, given.subject), given.kept);
    return given;
  });
  Price price = priceSale(asMarket(own.subject), {}, own.kept.position, sale);
  price.cost -= own.kept.due;
  price.shareCost -= own.kept.due;
  return reply([&](json::Writer& out) {
    writePricedSale(out, price, own.subject, Detail::prices);
    if (own.kept.due > Money()) out.field("paidOut", own.kept.due);
    writeKept(out, own.subject, price, own.deposit, &own.kept);
  });
}

http::Response calcPosition(Input& input) {
  const auto own = input.decode([](const Value& body) { return OwnPosition(body); });
  const KeptPosition& kept = own.kept;
  const Market market = asMarket(own.subject);
  return reply([&](json::Writer& out) {
    out.field("paidIn", kept.paidIn);
    out.field("due", kept.due);
    writeProspects(out, kept.position, market, kept.paidIn, kept.due);
    out.key("holdings").objects(kept.position.shares, [&](const ShareHolding& held) {
      out.field("questionId", own.subject.questionId(held.shares.indicator));
      writeShareHolding(out, held, *market.state,
                        valueOf(held.shares, *market.state, makerOf(market)));
    });
    out.key("moves").objects(unsoldMoves(kept.position, *market.state),
                             [&](const UnsoldMove& move) {
                               out.field("record", kept.places[move.trade]);
                               writeUnsoldMove(out, move);
                             });
  });
}

http::Response calcAnalysis(Input& input, const Analysis& analysis) {
  Subject subject;
  return reply(input.decode([&](const Value& body) {
    subject = readOwnMarket(body);
    return analysis.read(body, subject);
  }));
}

Route calcRoute(std::string_view name, std::function<http::Response(Input&)> work) {
  return {"POST", "/v1/calc/" + std::string(name), Access::anyone,
          [work = std::move(work)](Call& call) {
            const std::size_t kind = jobKind(&work, call.identity.payer,
                                             std::bit_width(call.input.request.body().size()));
            return call.computeBriefly(kind, [&] { return work(call.input); });
          }};
}

}  // namespace

Routes calcRoutes() {
  Routes routes{calcRoute("quote", calcQuote), calcRoute("state", calcState),
                calcRoute("payout", calcPayout), calcRoute("sell", calcSale),
                calcRoute("position", calcPosition)};
  for (const Analysis& analysis : kAnalyses) {
    routes.push_back(calcRoute(
        analysis.name, [&analysis](Input& input) { return calcAnalysis(input, analysis); }));
  }
  return routes;
}

}  // namespace lavex::api
