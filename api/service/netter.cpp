#include "api/service/netter.h"

#include "api/service/held_position.h"
#include "engine/exchange/payouts.h"

namespace lavex {
namespace {

constexpr std::size_t kUnnettedHoldersMax = 50'000;
// A netting takes up to a few tenths of a second, which a busy server can spare only so often.
constexpr std::int64_t kBusyNettingPauseMs = 1000;

}  // namespace

void Netter::add(Id market, Id account) {
  const std::lock_guard lock(mutex_);
  if (waiting_.size() < kUnnettedHoldersMax && isWaiting_.emplace(market, account).second) {
    waiting_.emplace_back(market, account);
  }
}

void Netter::resume() {
  std::unique_lock lock(mutex_);
  if (isRunning_ || waiting_.empty() || context_.isStopping) return;
  if (context_.waiting > 0 && context_.scheduler->now() - finishedAt_ < kBusyNettingPauseMs) return;
  isRunning_ = true;
  const Holder holder = waiting_.front();
  waiting_.pop_front();
  isWaiting_.erase(holder);
  lock.unlock();
  context_.scheduler->post(Pool::studying, [this, holder] {
    try {
      net(holder);
    } catch (const std::exception&) {
      context_.warnOfCurrentError();
      finish();
    }
  });
}

void Netter::net(Holder holder) {
  const auto [market, holding, position] =
      readPosition(context_.database, holder.first, holder.second);
  const Money cash = isUnsettled(*market)
                         ? quoteSale(position, market->state, market->liquidity, 0).cash
                         : Money();
  if (cash <= Money()) return finish();
  const LateNetting netting{
      market->id, market->finalVersion, {holding.account, holding.lastNetting, cash}};
  const auto pay = [this, netting](Store& /*store*/, const Desk& desk) {
    // What overtook it may have freed less, so it is worked out again.
    if (!carryOut(desk, netting)) add(netting.market, netting.payout.account);
  };
  writer_.submit({pay, [this](const std::exception_ptr& /*error*/) { finish(); }});
}

void Netter::finish() {
  {
    const std::lock_guard lock(mutex_);
    isRunning_ = false;
    finishedAt_ = context_.scheduler->now();
  }
  resume();
}

}  // namespace lavex
