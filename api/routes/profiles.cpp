#include <algorithm>

#include "api/routes/answers.h"
#include "api/wire/scores.h"
#include "storage/scores.h"

namespace lavex::api {
namespace {

// Netting takes time, so in a profile only the newest running markets are netted. The others count
// the profit that they have already paid out.
constexpr int kNettedMarketsMax = 50;

struct TrackRecord {
  std::int64_t bets = 0;
  std::int64_t markets = 0;
  Money settled;
  Money running;
  Money lockedIn;
};

TrackRecord trackRecordOf(Queries& queries, Id account) {
  TrackRecord record;
  int netted = 0;
  PageRequest page{0, kPageSizeMax};
  do {
    const Page<Holding> holdings = queries.holdingsOf(account, page);
    for (const Holding& holding : holdings.items) {
      const MarketPtr market = queries.market(holding.market);
      if (market->listing->currency != kCredits) continue;
      record.bets += holding.trades;
      record.markets += holding.trades > 0 ? 1 : 0;
      if (market->phase == Phase::settled) {
        record.settled -= holding.paidIn() + holding.subsidy;
      } else if (holding.trades > 0 && holding.subsidy == Money()) {
        // What a funder wins comes out of their own deposit, so it is no profit.
        record.running += scores::profit(queries.connectionFor(kCredits), market->id, account);
        Money least;
        if (market->phase < Phase::settling && ++netted <= kNettedMarketsMax) {
          least = Money::roundedDown(
              prospects(queries.position(*market, holding), *market->state).worst);
        }
        record.lockedIn += std::max(Money(), std::max(Money(), least) - holding.paidIn());
      }
    }
    page.cursor = holdings.next;
  } while (page.cursor != 0);
  return record;
}

Reply getProfile(Call& call) {
  return call.study([&call](Queries& queries) {
    const Account account = queries.account(call.input.id());
    const TrackRecord record = trackRecordOf(queries, account.id);
    const scoring::Standing standing =
        scores::standing(queries.connectionFor(kCredits), kCredits, account.id);
    return reply([&](json::Writer& out) {
      RecordWriter(queries, out).person("account", account.id);
      out.field("createdAt", account.createdAt);
      out.field("betCount", record.bets);
      out.field("marketCount", record.markets);
      out.key("profit").object([&] {
        out.field("total", record.settled + record.running);
        out.field("settled", record.settled);
        out.field("running", record.running);
        out.field("lockedIn", record.lockedIn);
        out.field("ranked", standing.profit);
      });
      if (standing.skill) {
        out.key("skill").object([&] {
          writeSkill(out, *standing.skill);
          if (const auto& accuracy = standing.skill->accuracy)
            writeReliability(out, accuracy->summary);
        });
      }
      writeCounted(out, std::array{scoring::Ranking::profit, scoring::Ranking::skill});
    });
  });
}

}  // namespace

Routes profileRoutes() {
  return {{"GET", "/v1/accounts/{id}/profile", Access::anyone, getProfile}};
}

}  // namespace lavex::api
