#include <algorithm>

#include "api/calc/tokens.h"
#include "api/routes/answers.h"
#include "api/wire/ids.h"
#include "api/wire/positions.h"

namespace lavex::api {
namespace {

void writeHolding(RecordWriter& records, json::Writer& out, const Holding& holding) {
  records.marketName(holding.market);
  records.tournamentOf(records.marketOf(holding.market).listing->currency);
  records.person("account", holding.account);
  out.field("betCount", holding.trades);
  out.field("paidIn", holding.paidIn());
  out.field("staked", holding.staked);
  if (holding.subsidy != Money()) out.field("subsidy", holding.subsidy);
  const bool settled = records.marketOf(holding.market).phase == Phase::settled;
  out.field("settled", settled);
  if (settled) out.field("profit", -(holding.paidIn() + holding.subsidy));
}

void writeShareHoldings(Queries& queries, json::Writer& out, const ShareHoldings& holdings,
                        const Market& market) {
  const MarketMaker maker = holdings.empty() ? market.liquidity : makerOf(market);
  out.key("holdings").objects(holdings, [&](const ShareHolding& held) {
    const Id question = market.listing->indicators.at(held.shares.indicator).question;
    out.field("questionId", idText(question));
    out.field("questionTitle", queries.question(question).terms.title);
    writeShareHolding(out, held, *market.state, maker);
  });
}

void writeOwnHolding(RecordWriter& records, Queries& queries, json::Writer& out,
                     const Holding& holding) {
  writeHolding(records, out, holding);
  const Market& market = records.marketOf(holding.market);
  const bool isLive = holding.trades > 0 && isUnsettled(market);
  const Position position = isLive ? queries.position(market, holding) : Position();
  writeShareHoldings(queries, out, position.shares, market);
  const std::vector<UnsoldMove> moves = unsoldMoves(position, *market.state);
  const std::size_t legs = position.trades.size();
  const std::vector<Event> newest =
      moves.empty() ? std::vector<Event>() : queries.newestLegs(holding, legs - moves[0].trade);
  out.key("moves").objects(moves, [&](const UnsoldMove& move) {
    records.moveName(newest.at(legs - 1 - move.trade));
    writeUnsoldMove(out, move);
  });
  if (!isLive) return;
  out.key("prospects").object([&] { writeProspects(out, position, market, holding.paidIn()); });
}

void getPosition(Call& call) {
  call.study([&call](Queries& queries) {
    const Holding holding =
        queries.holding(call.id(), call.actor()).value_or(Holding{call.id(), call.actor()});
    call.reply([&](json::Writer& out) {
      RecordWriter records(queries, out);
      writeOwnHolding(records, queries, out, holding);
    });
  });
}

// The market as it was at `state`, with its question ids spelled out as a client's are.
Subject namedSubject(const Market& market, const StatePtr& state) {
  Subject subject(market);
  subject.state = state;
  for (std::size_t i = 0; i < state->size(); ++i) subject.ids.push_back(subject.questionId(i));
  return subject;
}

// Oldest first. One more record than the trades carries all that was paid in.
std::vector<std::string> recordsOf(const Position& position, const Market& market) {
  constexpr std::size_t kRecordBytesMax = std::size_t{16} << 20;
  const auto recordOf = [&](const Leg& leg, Price price, double sold, Version place) {
    price.before = leg.before;
    price.after = leg.after;
    price.liquidity = leg.liquidity;
    Subject subject = namedSubject(market, leg.before);
    subject.version = place;
    return recordToken(subject, price, sold);
  };
  std::vector<std::string> records{recordOf({market.state, market.state, market.liquidity},
                                            {.cost = position.paidIn, .reach = 0}, 0,
                                            market.version)};
  std::size_t bytes = 0;
  for (const Trade& trade : std::views::reverse(position.trades)) {
    if (bytes > kRecordBytesMax || records.size() == kTradesNettedMax) break;
    // Only their order matters, and each trade made a version, so these stay above 0.
    const Version place = market.version + 1 - std::ssize(records);
    records.push_back(
        recordOf(trade.leg, {.step = trade.step, .worstLoss = trade.worstLoss}, trade.sold, place));
    bytes += records.back().size();
  }
  std::ranges::reverse(records);
  return records;
}

void getPositionRecords(Call& call) {
  call.study([&call](Queries& queries) {
    const MarketPtr market = queries.market(call.id());
    const Holding holding =
        queries.holding(call.id(), call.actor()).value_or(Holding{call.id(), call.actor()});
    const std::vector<std::string> records = recordsOf(queries.position(*market, holding), *market);
    call.reply([&](json::Writer& out) {
      out.field("version", market->version);
      out.field("liquidity", market->liquidity);
      const Listing& listing = *market->listing;
      out.field("balance", listing.cap ? std::max(*listing.cap - holding.paidIn(), Money())
                                       : queries.balance(call.actor(), listing.currency));
      out.field("state", json::Token{stateToken(namedSubject(*market, market->state))});
      out.key("records").array(records);
      out.field("complete", std::ssize(records) > holding.trades);
    });
  });
}

void listMyPositions(Call& call) {
  call.study([&call](Queries& queries) {
    call.reply([&](json::Writer& out) {
      RecordWriter records(queries, out);
      writePage(out, queries.holdingsOf(call.actor(), call.page()),
                [&](const Holding& holding) { writeOwnHolding(records, queries, out, holding); });
    });
  });
}

void listMarketPositions(Call& call) {
  call.answer([&call](Queries& queries, json::Writer& out) {
    RecordWriter records(queries, out);
    writePage(out, queries.holdingsIn(records.marketOf(call.id()).id, call.page()),
              [&](const Holding& holding) { writeHolding(records, out, holding); });
  });
}

}  // namespace

Routes positionRoutes() {
  return {
      {"GET", "/v1/markets/{id}/position", Access::reader, getPosition},
      {"GET", "/v1/markets/{id}/position/records", Access::reader, getPositionRecords},
      {"GET",
       "/v1/markets/{id}/positions",
       Access::anyone,
       listMarketPositions,
       {"limit", "cursor"}},
      {"GET", "/v1/me/positions", Access::reader, listMyPositions, {"limit", "cursor"}},
  };
}

}  // namespace lavex::api
