#include "api/service/payout_worker.h"

#include <fmt/core.h>

#include <algorithm>

#include "api/service/held_position.h"
#include "storage/price_history.h"
#include "storage/rows.h"

namespace lavex {
namespace {

// Limits that keep each read and each write short.
constexpr std::int64_t kTalliedVersionsMax = 4096;
constexpr std::size_t kPayoutsPerBatchMax = 100;
constexpr std::int64_t kNettingMsMax = 200;

}  // namespace

void PayoutWorker::pay(Id market) {
  {
    const std::lock_guard lock(mutex_);
    const auto [place, isNew] = paying_.try_emplace(market, false);
    place->second = !isNew;
    if (!isNew) return;
  }
  schedule(std::make_shared<Round>(Round{market}));
}

void PayoutWorker::resumeStalled() {
  std::map<Id, std::pair<Version, Id>> progress;
  context_.database.read([&](Queries& queries) {
    for (const Market& market : rows::marketsWithWork(queries.connection(), rows::kPayoutsDue)) {
      progress[market.id] = {market.finalVersion, *market.paidThrough};
    }
  });
  for (const auto& [market, reached] : progress) {
    const auto before = progress_.find(market);
    if (before != progress_.end() && before->second == reached) pay(market);
  }
  progress_ = std::move(progress);
}

void PayoutWorker::schedule(const RoundPtr& round) {
  if (context_.isStopping) return;
  context_.scheduler->post(Pool::paying, [this, round] {
    try {
      work(round);
    } catch (const std::exception&) {
      context_.warnOfCurrentError();
      finish(round);
    }
  });
}

void PayoutWorker::work(const RoundPtr& round) {
  MarketPtr market;
  context_.database.read([&](Queries& queries) { market = queries.market(round->market); });
  if (!market->paidThrough) return finish(round);
  if (std::vector prices = settlementPrices(context_.database, *market); !prices.empty()) {
    return write(
        round, [id = market->id, prices = std::move(prices)](const CommandContext& commandContext) {
          fixPrices(commandContext, id, prices);
        });
  }
  if (market->phase == Phase::settling && !advanceTally(*round, *market)) return schedule(round);
  write(round, [batch = nextBatch(*round, *market)](const CommandContext& commandContext) {
    execute(commandContext, batch);
  });
}

void PayoutWorker::write(const RoundPtr& round, std::function<void(const CommandContext&)> post) {
  writer_.submit({[post = std::move(post)](Store& /*store*/, const CommandContext& commandContext) {
                    post(commandContext);
                  },
                  [this, round](const std::exception_ptr& error) {
                    try {
                      if (error) std::rethrow_exception(error);
                      schedule(round);
                    } catch (const Refusal&) {
                      // The database failed, and the operator has heard of it.
                      finish(round);
                    } catch (const std::exception&) {
                      context_.warnOfCurrentError();
                      finish(round);
                    }
                  }});
}

bool PayoutWorker::advanceTally(Round& round, const Market& market) const {
  if (!round.tally) round.tally.emplace(market);
  const Version from = round.tally->version();
  const Version to = std::min(market.version, from + kTalliedVersionsMax);
  std::vector<Event> events;
  context_.database.read([&](Queries& queries) {
    events = versionsBetween(queries.connection(), market.id, from, to);
  });
  for (const Event& event : events) round.tally->add(event);
  return to == market.version;
}

PayoutBatch PayoutWorker::nextBatch(const Round& round, const Market& market) const {
  PayoutBatch batch{market.id, market.finalVersion, *market.paidThrough};
  Page<Holding> holdings;
  context_.database.read([&](Queries& queries) {
    holdings = queries.holdingsIn(market.id, {batch.after.value() + 1, kPayoutsPerBatchMax});
  });
  const Time start = context_.scheduler->now();
  for (const Holding& listed : holdings.items) {
    if (round.tally) {
      batch.payouts.push_back({listed.account, listed.lastNetting, round.tally->due(listed)});
      reportUncoveredLoss(listed, round.tally->uncoveredLoss(listed));
      continue;
    }
    batch.payouts.push_back(listed.lastLeg() == 0 ? Payout{listed.account}
                                                  : earlyPayout(market.id, listed.account));
    if (context_.scheduler->now() - start >= kNettingMsMax) break;
  }
  batch.isLast = holdings.next == 0 && batch.payouts.size() == holdings.items.size();
  if (batch.isLast && round.tally) batch.fundersGains = round.tally->fundersGains();
  return batch;
}

void PayoutWorker::reportUncoveredLoss(const Holding& holding, Money loss) const {
  if (loss == Money()) return;
  context_.warn(fmt::format(
      "in market {}, account {} lost {} credits more than it had paid in, which only a wrong bound "
      "allows: it gets nothing, and the rest comes out of the market's deposit",
      holding.market, holding.account, loss.text()));
}

Payout PayoutWorker::earlyPayout(Id market, Id account) const {
  const auto [latest, holding, position] = readPosition(context_.database, market, account);
  return {account, holding.lastNetting, freeCash(position, *latest->state)};
}

void PayoutWorker::finish(const RoundPtr& round) {
  {
    const std::lock_guard lock(mutex_);
    const auto place = paying_.find(round->market);
    if (!std::exchange(place->second, false)) {
      paying_.erase(place);
      return;
    }
  }
  schedule(round);
}

}  // namespace lavex
