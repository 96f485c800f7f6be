#include "api/service/scorekeeper.h"

#include <algorithm>
#include <utility>

#include "storage/scores.h"

namespace lavex {
namespace {

// These keep each read and each write short, and the cards in memory under about 50 MB.
constexpr Version kScoredVersionsMax = 2048;
constexpr std::size_t kCellsHeldMax = 2'000'000;
constexpr std::size_t kCellsWrittenMax = 10'000;
constexpr std::int64_t kScoreSweepPauseMs = 10 * 60 * 1000;

}  // namespace

struct Scorekeeper::Round {
  // The market as it stood when the round began.
  MarketPtr market;
  scoring::ScoreSheet sheet;
  scoring::ScoreTally tally;
  std::vector<scoring::Scorecard> unsaved;

  bool isTallied() const { return tally.version() == market->version; }
};

void Scorekeeper::notice(const std::vector<Event>& events) {
  std::vector<Id> paid;
  for (const Event& event : events) {
    const auto* payouts = event.as<PayoutsAdvanced>();
    if (event.is<MarketSettled>() || (payouts != nullptr && !payouts->paidThrough)) {
      paid.push_back(event.market);
    }
  }
  enqueue(paid);
}

void Scorekeeper::sweep(Time now) {
  {
    const std::lock_guard lock(mutex_);
    if (now < sweepDueAt_) return;
  }
  std::vector<Id> behind;
  context_.database.read(
      [&](Queries& queries) { behind = scores::marketsBehind(queries.connection()); });
  {
    const std::lock_guard lock(mutex_);
    sweepDueAt_ = now + kScoreSweepPauseMs;
  }
  enqueue(behind);
}

void Scorekeeper::enqueue(const std::vector<Id>& markets) {
  if (markets.empty()) return;
  {
    const std::lock_guard lock(mutex_);
    waiting_.insert(markets.begin(), markets.end());
    if (std::exchange(isRunning_, true)) return;
  }
  startNext();
}

void Scorekeeper::startNext() {
  Id market = 0;
  {
    const std::lock_guard lock(mutex_);
    isRunning_ = !waiting_.empty();
    if (!isRunning_) return;
    market = waiting_.extract(waiting_.begin()).value();
  }
  post([this, market] { begin(market); });
}

void Scorekeeper::post(std::function<void()> step) {
  if (context_.isStopping) return;
  context_.scheduler->post(Pool::paying, [this, step = std::move(step)] {
    try {
      step();
    } catch (const std::exception&) {
      context_.warnOfCurrentError();
      giveUp();
    }
  });
}

void Scorekeeper::giveUp() {
  {
    const std::lock_guard lock(mutex_);
    sweepDueAt_ = 0;
  }
  startNext();
}

void Scorekeeper::begin(Id id) {
  RoundPtr round;
  context_.database.read([&](Queries& queries) {
    const MarketPtr market = queries.market(id);
    if (!scores::isBehind(queries.connection(), *market)) return;
    const Version from = scores::sheet(queries.connection(), id).through;
    round =
        std::make_shared<Round>(Round{market,
                                      scoring::scoreSheetOf(*market, queries.questionsOf(*market)),
                                      {from, from == 0 ? nullptr : queries.stateAt(id, from)}});
  });
  round ? advance(round) : startNext();
}

void Scorekeeper::advance(const RoundPtr& round) {
  scoring::ScoreTally& tally = round->tally;
  const Id market = round->market->id;
  const Version to = std::min(round->market->version, tally.version() + kScoredVersionsMax);
  std::vector<Event> events;
  context_.database.read([&](Queries& queries) {
    events = versionsBetween(queries.connection(), market, tally.version(), to);
  });
  // With no read open: see Database::read.
  const scoring::ScoreTally::LoadCard load = [&](Id account) {
    scoring::Scorecard card;
    context_.database.read(
        [&](Queries& queries) { card = scores::card(queries.connection(), market, account); });
    return card;
  };
  for (const Event& event : events) tally.add(event, load);
  if (!round->isTallied() && tally.cells() < kCellsHeldMax)
    return post([this, round] { advance(round); });
  round->unsaved = tally.takeCards();
  store(round);
}

void Scorekeeper::store(const RoundPtr& round) {
  std::vector<scoring::Scorecard> batch;
  for (std::size_t cells = 0; !round->unsaved.empty() && cells < kCellsWrittenMax;
       round->unsaved.pop_back()) {
    cells += batch.emplace_back(std::move(round->unsaved.back())).forecasts.size();
  }
  const bool isLast = round->unsaved.empty() && round->isTallied();
  const auto write = [round, isLast, batch = std::move(batch)](Store& target,
                                                               const Desk& /*desk*/) {
    for (const scoring::Scorecard& card : batch) scores::save(target.connection(), card);
    if (isLast) scores::save(target.connection(), round->sheet, *round->market);
  };
  writer_.submit({write, [this, round, isLast](const std::exception_ptr& error) {
                    if (error) return giveUp();
                    if (isLast) return startNext();
                    post([this, round] { round->unsaved.empty() ? advance(round) : store(round); });
                  }});
}

}  // namespace lavex
