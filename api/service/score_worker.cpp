#include "api/service/score_worker.h"

#include <algorithm>
#include <utility>

#include "engine/scoring/worth.h"
#include "storage/scores.h"

namespace lavex {
namespace {

// These keep each read and each write short, and the cards in memory under about 50 MB.
constexpr std::int64_t kScoredVersionsMax = 2048;
constexpr std::size_t kCellsHeldMax = 2'000'000;
constexpr std::size_t kCellsWrittenMax = 10'000;
constexpr std::size_t kHoldingsValuedMax = 128;
constexpr std::size_t kLegsValuedMax = 512;
// Valuing pauses at the first slice that ends past this, for a multiple of the time that it took.
constexpr std::int64_t kValuingMsMax = 500;
constexpr std::int64_t kValuingPauseFactor = 9;
constexpr std::int64_t kScoreSweepPauseMs = 10 * 60 * 1000;

}  // namespace

struct ScoreWorker::Round {
  // The market as it stood when the round began.
  MarketPtr market;
  scoring::ScoreSheet sheet;
  // Absent where no resolution is new, and the cards stay as they are.
  std::optional<scoring::ScoreTally> tally;
  std::vector<scoring::Scorecard> unsaved;
  std::vector<scores::Valuation> valuations;
  // The first account that is still to be valued. Absent once all are.
  std::optional<Id> nextAccount = 0;
  bool mayPause = false;

  bool isTallied() const { return !tally || tally->version() == market->version; }
};

void ScoreWorker::notice(const std::vector<Event>& events) {
  std::vector<Id> paid;
  {
    const std::lock_guard lock(mutex_);
    for (const Event& event : events) {
      const auto* payouts = event.as<PayoutsAdvanced>();
      if (event.is<MarketSettled>() || (payouts != nullptr && !payouts->paidThrough)) {
        paid.push_back(event.market);
      } else if (event.version != 0 || event.is<PaidOut>()) {
        changed_.insert(event.market);
      }
    }
  }
  enqueue(paid);
}

void ScoreWorker::sweep(Time now) {
  bool resumes = false;
  bool isDue = false;
  {
    const std::lock_guard lock(mutex_);
    resumes = !isRunning_ && now >= valuingDueAt_;
    if (resumes) {
      if (!paused_ && pass_.empty()) pass_.swap(changed_);
      valuingSince_ = now;
      isRunning_ = true;
    }
    isDue = now >= sweepDueAt_;
  }
  if (resumes) startNext();
  if (!isDue) return;
  std::vector<Id> behind;
  context_.database.read(
      [&](Queries& queries) { behind = scores::marketsBehind(queries.connection()); });
  {
    const std::lock_guard lock(mutex_);
    sweepDueAt_ = now + kScoreSweepPauseMs;
  }
  enqueue(behind);
}

void ScoreWorker::enqueue(const std::vector<Id>& markets) {
  if (markets.empty()) return;
  {
    const std::lock_guard lock(mutex_);
    waiting_.insert(markets.begin(), markets.end());
    if (std::exchange(isRunning_, true)) return;
  }
  startNext();
}

void ScoreWorker::startNext(RoundPtr paused) {
  std::function<void()> step;
  {
    const std::lock_guard lock(mutex_);
    if (paused) paused_ = std::move(paused);
    const Time now = context_.scheduler->now();
    const bool mayValue = valuingSince_ && now - *valuingSince_ < kValuingMsMax;
    const auto takeFirst = [](std::set<Id>& ids) { return ids.extract(ids.begin()).value(); };
    if (!waiting_.empty()) {
      step = [this, market = takeFirst(waiting_)] { begin(market, /*mayPause=*/false); };
    } else if (mayValue && paused_) {
      step = [this, round = std::exchange(paused_, nullptr)] { value(round); };
    } else if (mayValue && !pass_.empty()) {
      step = [this, market = takeFirst(pass_)] { begin(market, /*mayPause=*/true); };
    } else {
      if (valuingSince_) valuingDueAt_ = now + kValuingPauseFactor * (now - *valuingSince_);
      valuingSince_.reset();
      isRunning_ = false;
      return;
    }
  }
  post(std::move(step));
}

void ScoreWorker::post(std::function<void()> step) {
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

void ScoreWorker::giveUp() {
  {
    const std::lock_guard lock(mutex_);
    sweepDueAt_ = 0;
  }
  startNext();
}

void ScoreWorker::begin(Id id, bool mayPause) {
  RoundPtr round;
  context_.database.read([&](Queries& queries) {
    const MarketPtr market = queries.market(id);
    const scores::Lag lag = scores::lagOf(queries.connection(), *market);
    // A market that is still paying out is queued again when that ends.
    if (lag == scores::Lag::none || market->paidThrough) return;
    const Version from = scores::sheet(queries.connection(), id).through;
    round = std::make_shared<Round>(
        Round{market, scoring::scoreSheetOf(*market, queries.questionsOf(*market))});
    if (lag == scores::Lag::resolution) {
      round->tally.emplace(from, from == 0 ? nullptr : queries.stateAt(id, from));
    } else {
      round->sheet.through = from;
      round->mayPause = mayPause;
    }
  });
  round ? advance(round) : startNext();
}

void ScoreWorker::advance(const RoundPtr& round) {
  if (!round->tally || round->isTallied()) return value(round);
  scoring::ScoreTally& tally = *round->tally;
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

// Each slice is valued on the market's latest version, because only the latest holdings are stored.
void ScoreWorker::value(const RoundPtr& round) {
  struct Held {
    Holding holding;
    Position position;
    std::optional<scoring::Scorecard> card;
  };
  const Id id = round->market->id;
  MarketPtr market;
  std::vector<Held> slice;
  Id next = 0;
  context_.database.read([&](Queries& queries) {
    slice.clear();
    market = queries.market(id);
    if (market->phase == Phase::settling) return;
    const Page<Holding> page =
        queries.holdingsIn(id, {round->nextAccount.value_or(0).value(), kHoldingsValuedMax});
    next = Id(page.next);
    for (std::size_t legs = 0; const Holding& holding : page.items) {
      if (legs >= kLegsValuedMax) {
        next = holding.account;
        break;
      }
      Held& held = slice.emplace_back(Held{holding});
      if (!holding.settled) held.position = queries.positionToSell(*market, holding, 1);
      if (round->tally) held.card = scores::card(queries.connection(), id, holding.account);
      legs += held.position.trades.size();
    }
  });
  if (market->phase == Phase::settling) return startNext();
  for (auto& [holding, position, card] : slice) {
    const Money profit = scoring::profitNow(*market, holding, position);
    round->valuations.push_back(
        {id, holding.account, market->lastEvent, profit, holding.paidIn(),
         holding.settled ? std::nullopt : scoring::appraise(*market, holding, position, profit)});
    if (!card || card->lastTrade == 0) continue;
    card->gain = scoring::logScoreGain(*market, holding, position, card->matched, profit);
    card->through = std::max(card->through, round->market->version);
    round->unsaved.push_back(std::move(*card));
  }
  round->nextAccount = next == 0 ? std::nullopt : std::optional(next);
  store(round);
}

void ScoreWorker::store(const RoundPtr& round) {
  std::vector<scoring::Scorecard> batch;
  for (std::size_t cells = 0; !round->unsaved.empty() && cells < kCellsWrittenMax;
       round->unsaved.pop_back()) {
    cells += batch.emplace_back(std::move(round->unsaved.back())).forecasts.size();
  }
  const bool isLast = round->unsaved.empty() && !round->nextAccount;
  const auto write = [round, isLast, batch = std::move(batch),
                      valuations = std::exchange(round->valuations, {})](
                         Store& target, const CommandContext& /*commandContext*/) {
    for (const scoring::Scorecard& card : batch) scores::save(target.connection(), card);
    for (const scores::Valuation& one : valuations) scores::save(target.connection(), one);
    if (isLast) scores::save(target.connection(), round->sheet, *round->market);
  };
  writer_.submit({write, [this, round, isLast](const std::exception_ptr& error) {
                    if (error) return giveUp();
                    if (isLast) return startNext();
                    if (round->mayPause) return startNext(round);
                    post([this, round] { round->unsaved.empty() ? advance(round) : store(round); });
                  }});
}

}  // namespace lavex
