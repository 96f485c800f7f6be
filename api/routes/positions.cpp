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

Reply getPosition(Call& call) {
  return call.study([&call](Queries& queries) {
    const Holding holding = queries.holding(call.input.id(), call.identity.actor)
                                .value_or(Holding{call.input.id(), call.identity.actor});
    return reply([&](json::Writer& out) {
      RecordWriter records(queries, out);
      writeOwnHolding(records, queries, out, holding);
    });
  });
}

// The market with its question ids listed, as a stateless client would send them.
Subject namedSubject(const Market& market) {
  Subject subject(market);
  for (std::size_t i = 0; i < market.state->size(); ++i)
    subject.ids.push_back(subject.questionId(i));
  return subject;
}

Reply getPositionRecords(Call& call) {
  return call.study([&call](Queries& queries) {
    const MarketPtr market = queries.market(call.input.id());
    const Holding holding = queries.holding(call.input.id(), call.identity.actor)
                                .value_or(Holding{call.input.id(), call.identity.actor});
    const Position position = queries.position(*market, holding);
    const Subject subject = namedSubject(*market);
    const std::vector<std::string> records = recordTokens(subject, position, holding.paidIn());
    return reply([&](json::Writer& out) {
      out.field("version", market->version);
      out.field("liquidity", market->liquidity);
      const Listing& listing = *market->listing;
      out.field("balance", listing.cap ? std::max(*listing.cap - holding.paidIn(), Money())
                                       : queries.balance(call.identity.actor, listing.currency));
      out.field("state", json::Token{stateToken(subject)});
      out.key("records").array(records);
      out.field("complete", records.size() > position.trades.size());
    });
  });
}

Reply listMyPositions(Call& call) {
  return call.study([&call](Queries& queries) {
    return reply([&](json::Writer& out) {
      RecordWriter records(queries, out);
      writePage(out, queries.holdingsOf(call.identity.actor, call.input.page()),
                [&](const Holding& holding) { writeOwnHolding(records, queries, out, holding); });
    });
  });
}

Reply listMarketPositions(Call& call) {
  return answer(call, [&call](Queries& queries, json::Writer& out) {
    RecordWriter records(queries, out);
    writePage(out, queries.holdingsIn(records.marketOf(call.input.id()).id, call.input.page()),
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
