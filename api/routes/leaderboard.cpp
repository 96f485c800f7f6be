#include <algorithm>
#include <chrono>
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

// Everyone's standings in a currency. They are worked out again after each resolution. After other
// trading they are kept for ten times as long as they took to work out.
class StandingsCache {
 public:
  using Standings = std::shared_ptr<const std::vector<scoring::Standing>>;

  Standings current(Queries& queries, Id currency) {
    sql::Connection& connection = queries.connectionFor(currency);
    const std::vector<Id> removed = queries.removedMembers(currency);
    scores::Edition edition = scores::edition(connection, currency);
    edition.resolutions += std::ssize(removed);
    const std::lock_guard lock(mutex_);
    if (kept_.size() > kCurrenciesKeptMax) kept_.erase(kept_.upper_bound(kCredits), kept_.end());
    Kept& kept = kept_[currency];
    const Clock::time_point start = Clock::now();
    if (edition.resolutions > kept.edition.resolutions ||
        (edition.valuations > kept.edition.valuations && start >= kept.freshUntil)) {
      std::vector<scoring::Standing> all = scores::standings(connection, currency);
      std::erase_if(
          all, [&](const auto& one) { return std::ranges::binary_search(removed, one.account); });
      kept = {edition, start + kFreshFactor * (Clock::now() - start),
              std::make_shared<const std::vector<scoring::Standing>>(std::move(all))};
    }
    return kept.standings;
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::size_t kCurrenciesKeptMax = 100;
  static constexpr int kFreshFactor = 10;
  struct Kept {
    scores::Edition edition{-1, -1};
    Clock::time_point freshUntil;
    Standings standings;
  };

  std::mutex mutex_;
  std::map<Id, Kept> kept_;
};

Reply getLeaderboard(Call& call, StandingsCache& cache) {
  const Ranking by =
      call.input.query.choice<Ranking>("by", names("profit", "skill")).value_or(Ranking::profit);
  const Id currency = currencyAsked(call);
  // A tournament may have few questions in all.
  const std::int64_t forSkill = currency == kCredits ? kResolvedMinForSkill : 1;
  const std::int64_t resolvedMin = call.input.query.integer("minResolved", 0, 1'000'000)
                                       .value_or(by == Ranking::skill ? forSkill : 0);
  const std::size_t limit = call.input.page().limit;
  co_return co_await call.study([&](Queries& queries) {
    const StandingsCache::Standings standings = cache.current(queries, currency);
    return reply([&](json::Writer& out) {
      writeLeaderboard(queries, out, *standings, by, resolvedMin, limit);
    });
  });
}

}  // namespace

Routes leaderboardRoutes() {
  const auto leaderboard = [cache = std::make_shared<StandingsCache>()](Call& call) {
    return getLeaderboard(call, *cache);
  };
  return {{"GET",
           "/v1/leaderboard",
           Access::anyone,
           leaderboard,
           {"tournamentId", "by", "minResolved", "limit"}}};
}

}  // namespace lavex::api
