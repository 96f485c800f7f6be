#include <algorithm>
#include <bit>
#include <chrono>
#include <map>
#include <mutex>

#include "api/routes/answers.h"
#include "api/wire/names.h"
#include "api/wire/scores.h"
#include "storage/paging.h"
#include "storage/scores.h"

namespace lavex::api {
namespace {

using scoring::Leaderboard;
using scoring::Placing;
using scoring::Ranking;

constexpr std::int64_t kResolvedMinForSkill = 5;
constexpr std::size_t kUncountedWinsShownMax = 50;

// Everyone's standings at one moment, and the leaderboards that have been asked of them.
// Thread-safe.
class Rankings {
 public:
  explicit Rankings(std::vector<scoring::Standing> standings) : standings_(std::move(standings)) {
    for (const scoring::Standing& standing : standings_) {
      uncounted_.insert(uncounted_.end(), standing.uncounted.begin(), standing.uncounted.end());
    }
    std::ranges::stable_sort(uncounted_, std::greater(), &scoring::UncountedWin::profit);
  }

  // The largest of one account, or of all.
  std::vector<scoring::UncountedWin> uncountedWins(std::optional<Id> account) const {
    std::vector<scoring::UncountedWin> wins;
    for (const scoring::UncountedWin& win : uncounted_) {
      if (wins.size() == kUncountedWinsShownMax) break;
      if (!account || win.account == *account) wins.push_back(win);
    }
    return wins;
  }

  // It points into this object.
  std::shared_ptr<const Leaderboard> board(Ranking by, std::size_t resolvedMin) {
    const std::lock_guard lock(mutex_);
    if (boards_.size() > kBoardsKeptMax) boards_.clear();
    std::shared_ptr<const Leaderboard>& kept = boards_[{by, resolvedMin}];
    if (!kept) kept = std::make_shared<const Leaderboard>(rank(standings_, by, resolvedMin));
    return kept;
  }

 private:
  static constexpr std::size_t kBoardsKeptMax = 4;

  const std::vector<scoring::Standing> standings_;
  std::vector<scoring::UncountedWin> uncounted_;
  std::mutex mutex_;
  std::map<std::pair<Ranking, std::size_t>, std::shared_ptr<const Leaderboard>> boards_;
};

// Each currency's rankings. They are worked out again after each resolution. After other trading
// they are kept for ten times as long as they took, and while one request works them out anew.
class RankingsCache {
 public:
  std::shared_ptr<Rankings> current(Queries& queries, Id currency) {
    sql::Connection& connection = queries.connectionFor(currency);
    scores::Edition edition = scores::edition(connection, currency);
    if (currency != kCredits) edition.resolutions += std::ssize(queries.removedMembers(currency));
    const Clock::time_point start = Clock::now();
    {
      const std::lock_guard lock(mutex_);
      if (kept_.size() > kCurrenciesKeptMax) kept_.erase(kept_.upper_bound(kCredits), kept_.end());
      Kept& kept = kept_[currency];
      const bool isFresh = edition.valuations <= kept.edition.valuations ||
                           start < kept.startedAt + kFreshFactor * kept.took;
      if (edition.resolutions <= kept.edition.resolutions && isFresh) return kept.rankings;
      kept.startedAt = start;
    }
    auto rankings = std::make_shared<Rankings>(scores::standings(connection, currency));
    const std::lock_guard lock(mutex_);
    Kept& kept = kept_[currency];
    if (edition.resolutions >= kept.edition.resolutions &&
        edition.valuations >= kept.edition.valuations) {
      kept = {edition, start, Clock::now() - start, rankings};
    }
    return rankings;
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::size_t kCurrenciesKeptMax = 100;
  static constexpr int kFreshFactor = 10;
  struct Kept {
    scores::Edition edition{-1, -1};
    Clock::time_point startedAt;
    Clock::duration took{};
    std::shared_ptr<Rankings> rankings;
  };

  std::mutex mutex_;
  std::map<Id, Kept> kept_;
};

// A cursor holds the next placing's account, and the bits of its value.
Page<Placing> pageOfPlacings(const Leaderboard& board, PageRequest request) {
  const std::int64_t count = rowsFor(request, Keyed::bySortValue);
  const auto isEarlier = [&](const Placing& placing) {
    if (!request.sortKey) return false;
    const auto value = std::bit_cast<double>(request.sortKey->value);
    return placing.value > value ||
           (placing.value == value && placing.standing->account < Id(request.cursor));
  };
  const auto first = std::ranges::partition_point(board.placings, isEarlier);
  Page<Placing> page;
  page.items.assign(first, first + std::min<std::int64_t>(count, board.placings.end() - first));
  if (std::ssize(page.items) < count) return page;
  page.next = page.items.back().standing->account.value();
  page.nextSortKey = SortKey{std::bit_cast<std::int64_t>(page.items.back().value)};
  page.items.pop_back();
  return page;
}

Reply getLeaderboard(Call& call, RankingsCache& cache) {
  const Query& query = call.input.query;
  const Ranking by =
      query.choice<Ranking>("by", names("profit", "skill")).value_or(Ranking::profit);
  const Id currency = currencyAsked(call);
  // A tournament may have few questions in all.
  const std::int64_t forSkill = currency == kCredits ? kResolvedMinForSkill : 1;
  const std::int64_t resolvedMin =
      query.integer("minResolved", 0, 1'000'000).value_or(by == Ranking::skill ? forSkill : 0);
  const PageRequest page = call.input.page();
  const Id named = query.id("accountId");
  co_return co_await call.study([&](Queries& queries) {
    const Id sought = named != 0 ? queries.account(named).id : call.identity.actor;
    const std::shared_ptr<Rankings> rankings = cache.current(queries, currency);
    const std::shared_ptr<const Leaderboard> board = rankings->board(by, resolvedMin);
    return reply([&](json::Writer& out) {
      out.field("by", by == Ranking::profit ? "profit" : "skill");
      out.field("minResolved", resolvedMin);
      writeCounted(out, {&by, 1});
      out.field("rankedCount", board->placings.size());
      out.field("belowMinimumCount", board->belowMinimum);
      RecordWriter records(queries, out);
      const auto write = [&](const Placing& placing) { writePlacing(records, out, placing); };
      if (const auto place = board->places.find(sought); place != board->places.end()) {
        out.key("placing").object([&] { write(board->placings[place->second]); });
      }
      out.key("uncounted")
          .objects(
              rankings->uncountedWins(currency == kCredits ? std::optional(sought) : std::nullopt),
              [&](const scoring::UncountedWin& win) { writeUncountedWin(records, out, win); });
      writePage(out, pageOfPlacings(*board, page), write);
    });
  });
}

}  // namespace

Routes leaderboardRoutes() {
  const auto leaderboard = [cache = std::make_shared<RankingsCache>()](Call& call) {
    return getLeaderboard(call, *cache);
  };
  return {{"GET",
           "/v1/leaderboard",
           Access::anyone,
           leaderboard,
           {"tournamentId", "by", "minResolved", "accountId", "limit", "cursor"}}};
}

}  // namespace lavex::api
