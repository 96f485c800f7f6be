#include <algorithm>

#include "api/calc/tokens.h"
#include "api/routes/answers.h"
#include "api/wire/positions.h"
#include "storage/scores.h"

namespace lavex::api {
namespace {

// A portfolio shows what the score worker stored. So that a bet shows there at once, a page
// appraises a few small positions that have changed since.
constexpr int kAppraisalsPerPageMax = 3;
constexpr std::size_t kLegsAppraisedMax = 4;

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

// `worthOf(shares)` gives their value.
template <class Worth>
void writeShareHoldings(RecordWriter& records, json::Writer& out, const ShareHoldings& holdings,
                        const Market& market, const Worth& worthOf) {
  out.key("holdings").objects(holdings, [&](const ShareHolding& held) {
    const Id question = market.listing->indicators.at(held.shares.indicator).question;
    records.questionName(question);
    records.questionAnswers(question);
    writeShareHolding(out, held, *market.state, worthOf(held.shares));
  });
}

void writeOwnHolding(RecordWriter& records, Queries& queries, json::Writer& out,
                     const Holding& holding) {
  writeHolding(records, out, holding);
  const Market& market = records.marketOf(holding.market);
  const bool isLive = holding.trades > 0 && isUnsettled(market);
  const Position position = isLive ? queries.position(market, holding) : Position();
  const MarketMaker maker = position.shares.empty() ? market.liquidity : makerOf(market);
  writeShareHoldings(records, out, position.shares, market,
                     [&](const Shares& shares) { return valueOf(shares, *market.state, maker); });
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

std::optional<scoring::Appraisal> appraiseIfSmall(Queries& queries, const Market& market,
                                                  const Holding& holding) {
  if (queries.newestLegs(holding, kLegsAppraisedMax + 1).size() > kLegsAppraisedMax) {
    return std::nullopt;
  }
  const Position position = queries.position(market, holding);
  return scoring::appraise(market, holding, position,
                           scoring::profitNow(market, holding, position));
}

Reply listMyPositions(Call& call) {
  return call.study([&call](Queries& queries) {
    const Id account = call.identity.actor;
    const Page<Holding> page = queries.holdingsOf(account, call.input.page());
    std::map<Id, scores::Valuation> stored;
    if (!page.items.empty()) {
      stored = scores::valuations(queries.connectionFor(kCredits), account,
                                  page.items.back().market, page.items.front().market);
    }
    int appraisalsLeft = kAppraisalsPerPageMax;
    const auto appraisalOf = [&](const Market& market, const Holding& holding) {
      const scores::Valuation& last = stored[market.id];
      if (last.describes(holding)) return last.appraisal;
      return appraisalsLeft-- > 0 ? appraiseIfSmall(queries, market, holding) : std::nullopt;
    };
    return reply([&](json::Writer& out) {
      RecordWriter records(queries, out);
      writePage(out, page, [&](const Holding& holding) {
        writeHolding(records, out, holding);
        const Market& market = records.marketOf(holding.market);
        const bool isLive = holding.trades > 0 && isUnsettled(market);
        writeShareHoldings(
            records, out, isLive ? holding.shares : ShareHoldings(), market,
            [&](const Shares& shares) { return scoring::shareValue(shares, market); });
        const auto appraisal = isLive ? appraisalOf(market, holding) : std::nullopt;
        if (!appraisal) return;
        out.field("moveCount", appraisal->moves);
        out.key("prospects").object([&] { writeAppraisal(out, *appraisal, holding.paidIn()); });
      });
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
