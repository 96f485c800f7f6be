#include <algorithm>

#include "api/calc/markets.h"
#include "api/calc/payouts.h"
#include "api/calc/tokens.h"
#include "api/routes/quoting.h"
#include "api/wire/analysis.h"
#include "api/wire/positions.h"
#include "api/wire/views.h"

// The mathematics alone, for a platform with accounts and money of its own. Nothing is stored.
namespace lavex::api {
namespace {

using json::Value;

// The exchange's own pricing takes it, so both give the same answers.
Market standIn(const Subject& subject) {
  return {.state = subject.state,
          .version = 1,
          .liquidity = subject.liquidity,
          .backing = subject.backing};
}

void writeKept(json::Writer& out, Subject subject, const Price& price, std::optional<Money> deposit,
               const KeptPosition* soldFrom = nullptr) {
  subject.state = price.after;
  subject.backing = price.backing;
  if (price.changesMarket()) ++subject.version;
  out.field("deposit", deposit);
  out.field("record", json::Token{recordToken(subject, price, soldFrom)});
  out.field("state", json::Token{stateToken(subject)});
}

void calcQuote(Call& call) {
  Subject subject;
  Showing showing;
  double liquidity = 0;
  const PlaceBet bet = call.decode([&](const Value& body) {
    subject = readOwnMarket(body);
    liquidity = readTradingLiquidity(body, subject);
    showing = readShowing(body);
    showing.detail = showing.detail.value_or(Detail::prices);
    return readBet(body, subject);
  });
  Call::Work quote = [&call, subject, liquidity, bet, showing]() mutable {
    const std::optional<Money> deposit = fund(subject, liquidity);
    const Price price = priceBet(standIn(subject), bet);
    call.reply([&](json::Writer& out) {
      writePricedBet(out, price, showing);
      writeKept(out, subject, price, deposit);
    });
  };
  if (!isFunded(subject, liquidity)) return call.compute(std::move(quote));
  computeQuote(call, *subject.state, bet, showing, std::move(quote));
}

void calcState(Call& call) {
  Subject subject;
  Money deposit;
  const Detail detail = call.decode([&](const Value& body) {
    subject = readOwnMarket(body);
    deposit = fund(subject, readLiquidity(body, subject)).value_or(Money());
    deposit += changeOwnMarket(body, subject);
    return readDetail(body).value_or(Detail::prices);
  });
  call.reply([&](json::Writer& out) {
    writeState(out, *subject.state, detail);
    if (subject.liquidity > 0) out.field("deposit", deposit);
    out.field("state", json::Token{stateToken(subject)});
  });
}

void calcPayout(Call& call) {
  call.reply([paid = call.decode(payOwnPosition)](json::Writer& out) {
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

// The sale as far as it goes beyond paying out what is due.
Sell beyondDue(Sell sale, const KeptPosition& kept) {
  if (sale.minCash > Money()) sale.minCash = std::max(sale.minCash - kept.due, Money());
  const bool isPaid =
      sale.indicator &&
      std::ranges::binary_search(kept.collected, static_cast<std::int64_t>(*sale.indicator));
  return isPaid ? Sell{.fraction = 0, .minCash = sale.minCash} : sale;
}

void calcSale(Call& call) {
  Sell sale;
  const OwnPosition own = call.decode([&](const Value& body) {
    OwnPosition given(body);
    sale = beyondDue(readSale(body, given.subject), given.kept);
    return given;
  });
  Price price = priceSale(standIn(own.subject), {}, own.kept.position, sale);
  price.cost -= own.kept.due;
  price.shareCost -= own.kept.due;
  call.reply([&](json::Writer& out) {
    writePricedSale(out, price, own.subject, Detail::prices);
    if (own.kept.due > Money()) out.field("paidOut", own.kept.due);
    writeKept(out, own.subject, price, own.deposit, &own.kept);
  });
}

void calcPosition(Call& call) {
  const auto own = call.decode([](const Value& body) { return OwnPosition(body); });
  const KeptPosition& kept = own.kept;
  const Market market = standIn(own.subject);
  call.reply([&](json::Writer& out) {
    out.field("paidIn", kept.paidIn);
    out.field("due", kept.due);
    writeProspects(out, kept.position, market, kept.paidIn, kept.due);
    out.key("holdings").objects(kept.position.shares, [&](const ShareHolding& held) {
      out.field("questionId", own.subject.questionId(held.shares.indicator));
      writeShareHolding(out, held, *market.state, makerOf(market));
    });
    out.key("moves").objects(unsoldMoves(kept.position, *market.state),
                             [&](const UnsoldMove& move) {
                               out.field("record", kept.places[move.trade]);
                               writeUnsoldMove(out, move);
                             });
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
