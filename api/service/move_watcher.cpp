#include "api/service/move_watcher.h"

#include <algorithm>
#include <utility>

#include "engine/exchange/highlights.h"
#include "storage/community_rows.h"

namespace lavex {
namespace {

// The pause after checking markets, as a multiple of the time that it took.
constexpr std::int64_t kWatchingPauseFactor = 9;

}  // namespace

void MoveWatcher::notice(const std::vector<Event>& events) {
  const std::lock_guard lock(mutex_);
  for (const Event& event : events) {
    if (event.is<Traded, IndicatorChanged>()) waiting_.try_emplace(event.market);
  }
}

void MoveWatcher::sweep(Time now) {
  const std::vector<Id> changed = takeDue(now);
  if (changed.empty()) return;
  std::vector<Id> followed;
  context_.database.read([&](Queries& queries) {
    followed = changed;
    std::erase_if(followed, [&](Id id) { return !rows::hasFollowers(queries.connection(), id); });
  });
  checkEach(std::move(followed), context_.scheduler->now());
}

std::vector<Id> MoveWatcher::takeDue(Time now) {
  const std::lock_guard lock(mutex_);
  std::vector<Id> due;
  if (now < pausedUntil_) return due;
  for (const auto& [market, from] : waiting_) {
    if (from <= now) due.push_back(market);
  }
  for (const Id market : due) waiting_.erase(market);
  return due;
}

// One task for each market, so that payouts take their turns in between.
void MoveWatcher::checkEach(std::vector<Id> markets, Time startedAt) {
  {
    const Time now = context_.scheduler->now();
    const std::lock_guard lock(mutex_);
    pausedUntil_ = markets.empty() ? now + kWatchingPauseFactor * (now - startedAt) : Time::max();
  }
  if (markets.empty() || context_.isStopping) return;
  context_.scheduler->post(Pool::paying, [this, rest = std::move(markets), startedAt]() mutable {
    try {
      check(rest.back());
    } catch (const std::exception&) {
      context_.warnOfCurrentError();
    }
    rest.pop_back();
    checkEach(std::move(rest), startedAt);
  });
}

void MoveWatcher::check(Id id) {
  const Time now = context_.scheduler->now();
  MarketPtr market;
  StatePtr before;
  context_.database.read([&](Queries& queries) {
    market = queries.market(id);
    if (now < quietUntil(*market)) return;
    before = queries.stateAt(
        id, std::max(market->announcedVersion, queries.dayOldVersion(*market, now)));
  });
  if (!before) {
    const std::lock_guard lock(mutex_);
    waiting_[id] = quietUntil(*market);
    return;
  }
  const std::optional<ForecastMoved> moved = largeMove(*market, *before);
  if (!moved) return;
  // A failure is logged by the writer.
  writer_.submit({[id, moved](Store& /*store*/, const CommandContext& commandContext) {
                    announceMove(commandContext, id, *moved);
                  },
                  [](const std::exception_ptr& /*error*/) {}});
}

}  // namespace lavex
