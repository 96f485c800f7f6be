#include "api/routes/answers.h"
#include "api/wire/moves.h"

namespace lavex::api {
namespace {

void writeHolding(RecordWriter& records, json::Writer& out, const Holding& holding) {
  records.marketName(holding.market);
  records.tournamentOf(records.marketOf(holding.market).listing->currency);
  records.person("account", holding.account);
  out.field("betCount", holding.trades);
  out.field("paidIn", holding.paidIn);
  out.field("staked", holding.staked);
  if (holding.subsidy != Money()) out.field("subsidy", holding.subsidy);
  const bool settled = records.marketOf(holding.market).phase == Phase::settled;
  out.field("settled", settled);
  if (settled) out.field("profit", -(holding.paidIn + holding.subsidy));
}

void writeOwnHolding(RecordWriter& records, Queries& queries, json::Writer& out,
                     const Holding& holding) {
  writeHolding(records, out, holding);
  const Market& market = records.marketOf(holding.market);
  if (holding.trades == 0 || market.phase >= Phase::settling) return;
  out.key("prospects").object([&] {
    writeProspects(out, queries.position(market, holding), market.state, market.liquidity);
  });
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
      {"GET",
       "/v1/markets/{id}/positions",
       Access::anyone,
       listMarketPositions,
       {"limit", "cursor"}},
      {"GET", "/v1/me/positions", Access::reader, listMyPositions, {"limit", "cursor"}},
  };
}

}  // namespace lavex::api
