#include "storage/scores.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <ranges>

#include "api/routes/answers.h"
#include "api/wire/names.h"
#include "api/wire/scores.h"

namespace lavex::api {
namespace {

using scoring::Ranking;

constexpr std::int64_t kResolvedMinForSkill = 5;
constexpr std::size_t kScoredPointsMax = 100;
// Netting takes time, so in a profile only the newest running markets are netted. The others count
// the profit that they have already paid out.
constexpr int kNettedMarketsMax = 50;

// Everyone's standings in a currency, worked out again only after another resolution.
class StandingsCache {
 public:
  using Standings = std::shared_ptr<const std::vector<scoring::Standing>>;

  Standings current(Queries& queries, Id currency) {
    sql::Connection& connection = queries.connectionFor(currency);
    const std::vector<Id> removed = queries.removedMembers(currency);
    const std::int64_t edition = scores::edition(connection, currency) + std::ssize(removed);
    const std::lock_guard lock(mutex_);
    if (kept_.size() > kCurrenciesKeptMax) kept_.erase(kept_.upper_bound(kCredits), kept_.end());
    Kept& kept = kept_[currency];
    if (edition > kept.edition) {
      std::vector<scoring::Standing> all = scores::standings(connection, currency);
      std::erase_if(
          all, [&](const auto& one) { return std::ranges::binary_search(removed, one.account); });
      kept = {edition, std::make_shared<const std::vector<scoring::Standing>>(std::move(all))};
    }
    return kept.standings;
  }

 private:
  static constexpr std::size_t kCurrenciesKeptMax = 100;
  struct Kept {
    std::int64_t edition = -1;
    Standings standings;
  };

  std::mutex mutex_;
  std::map<Id, Kept> kept_;
};

void getLeaderboard(Call& call, const std::shared_ptr<StandingsCache>& cache) {
  const Ranking by =
      call.query().choice<Ranking>("by", names("profit", "skill")).value_or(Ranking::profit);
  const Id currency = currencyAsked(call);
  // A tournament may have few questions in all.
  const bool needsSeveral = by == Ranking::skill && currency == kCredits;
  const std::int64_t resolvedMin = call.query()
                                       .integer("minResolved", 1, 1'000'000)
                                       .value_or(needsSeveral ? kResolvedMinForSkill : 1);
  call.study(
      [&call, cache, currency, by, resolvedMin, limit = call.page().limit](Queries& queries) {
        const StandingsCache::Standings standings = cache->current(queries, currency);
        call.reply([&](json::Writer& out) {
          writeLeaderboard(queries, out, *standings, by, resolvedMin, limit);
        });
      });
}

struct TrackRecord {
  std::int64_t bets = 0;
  std::int64_t markets = 0;
  Money settled;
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
        record.settled -= holding.paidIn + holding.subsidy;
      } else if (holding.trades > 0 && market->listing->creator != account) {
        // What a creator has locked in comes out of their own deposit, so it is no profit.
        Money least;
        if (market->phase < Phase::settling && ++netted <= kNettedMarketsMax) {
          least = Money::roundedDown(
              prospects(queries.position(*market, holding), *market->state).worst);
        }
        record.lockedIn += std::max(Money(), std::max(Money(), least) - holding.paidIn);
      }
    }
    page.cursor = holdings.next;
  } while (page.cursor != 0);
  return record;
}

void getProfile(Call& call) {
  call.study([&call](Queries& queries) {
    const Account account = queries.account(call.id());
    const TrackRecord record = trackRecordOf(queries, account.id);
    const scoring::Standing standing =
        scores::standing(queries.connectionFor(kCredits), kCredits, account.id);
    call.reply([&](json::Writer& out) {
      RecordWriter(queries, out).person("account", account.id);
      out.field("createdAt", account.createdAt);
      out.field("betCount", record.bets);
      out.field("marketCount", record.markets);
      out.key("profit").object([&] {
        out.field("total", record.settled + record.lockedIn);
        out.field("settled", record.settled);
        out.field("lockedIn", record.lockedIn);
        out.field("ranked", standing.profit);
      });
      if (standing.skill) {
        out.key("skill").object([&] {
          writeSkill(out, *standing.skill);
          writeReliability(out, standing.skill->summary);
        });
      }
      writeCounted(out, std::array{Ranking::profit, Ranking::skill});
    });
  });
}

// A closed question stays closed, so the versions with all open come first.
Moment lastWithAllOpen(Queries& queries, const Market& market) {
  const auto allOpen = [&](Version version) {
    return std::ranges::all_of(queries.stateAt(market.id, version)->roster(), &Indicator::isOpen);
  };
  const auto versions = std::views::iota(Version{2}, market.version + 1);
  const Version last = 1 + (std::ranges::partition_point(versions, allOpen) - versions.begin());
  return queries.history(market.id, {last, 1}).items.at(0);
}

void getMarketScores(Call& call) {
  call.study([&call](Queries& queries) {
    const MarketPtr market = queries.market(call.id());
    if (market->phase < Phase::settling) {
      throw Refusal(Fault::conflict, "notSettled",
                    "a market is scored once every question is final");
    }
    const std::vector<Moment> moments = queries.sampledHistory(*market, kScoredPointsMax);
    const Moment closing = lastWithAllOpen(queries, *market);
    call.reply([&](json::Writer& out) {
      const auto write = [&](const Moment& moment) {
        writeStateScore(out, moment.event,
                        scoring::scoreState(*moment.after, market->state->roster()));
      };
      out.key("opening").object([&] { write(moments.front()); });
      out.key("closing").object([&] { write(closing); });
      out.key("points").objects(moments, write);
    });
  });
}

}  // namespace

Routes scoreRoutes() {
  const auto leaderboard = [cache = std::make_shared<StandingsCache>()](Call& call) {
    getLeaderboard(call, cache);
  };
  return {
      {"GET", "/v1/accounts/{id}/profile", Access::anyone, getProfile},
      {"GET",
       "/v1/leaderboard",
       Access::anyone,
       leaderboard,
       {"tournamentId", "by", "minResolved", "limit"}},
      {"GET", "/v1/markets/{id}/scores", Access::anyone, getMarketScores},
  };
}

}  // namespace lavex::api
