#include <algorithm>
#include <map>
#include <mutex>

#include "api/routes/answers.h"
#include "api/wire/names.h"
#include "api/wire/scores.h"
#include "storage/scores.h"

namespace lavex::api {
namespace {

using scoring::Ranking;

constexpr std::int64_t kResolvedMinForSkill = 5;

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

}  // namespace

Routes leaderboardRoutes() {
  const auto leaderboard = [cache = std::make_shared<StandingsCache>()](Call& call) {
    getLeaderboard(call, cache);
  };
  return {{"GET",
           "/v1/leaderboard",
           Access::anyone,
           leaderboard,
           {"tournamentId", "by", "minResolved", "limit"}}};
}

}  // namespace lavex::api
