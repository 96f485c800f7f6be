#include "engine/exchange/payouts.h"

#include <utility>

namespace lavex {

void carryOut(const Desk& desk, const PayoutBatch& batch) {
  const Market& market = desk.market(batch.market);
  if (market.finalVersion != batch.round || market.paidThrough != batch.after) return;
  const bool settles = market.phase == Phase::settling;
  const PaidOut paid{settles ? PayoutReason::settlement : PayoutReason::resolution};
  for (const Payout& payout : batch.payouts) {
    ensure(payout.amount >= Money(), "no payout is negative");
    if (!settles && payout.amount == Money()) continue;
    // A bet since then brought its own stake, but a sale has netted the position itself.
    if (desk.books.holdings.at({market.id, payout.account}).lastNetting != payout.lastNetting) {
      ensure(!settles, "nobody sells in a market that is settling");
      continue;
    }
    desk.post(market, {.account = payout.account, .amount = payout.amount, .fact = paid});
  }
  if (!batch.isLast) {
    desk.post(market, {.fact = PayoutsAdvanced{batch.payouts.back().account}});
  } else if (settles) {
    desk.post(market,
              {.account = market.listing->funder(), .amount = market.pot, .fact = MarketSettled{}});
  } else {
    desk.post(market, {.fact = PayoutsAdvanced{}});
  }
}

bool carryOut(const Desk& desk, const LateNetting& netting) {
  const Market& market = desk.market(netting.market);
  const auto& [account, lastNetting, amount] = netting.payout;
  if (market.finalVersion != netting.round ||
      desk.books.holdings.at({market.id, account}).lastNetting != lastNetting) {
    return false;
  }
  desk.post(market, {.account = account, .amount = amount, .fact = PaidOut{PayoutReason::netting}});
  return true;
}

Tally::Tally(const State& last) {
  for (const Indicator& indicator : last.roster()) outcome_.push_back(indicator.value);
}

void Tally::add(const Event& event) {
  ensure(event.version == version_ + 1, "a tally takes every version in order");
  StatePtr after = stateAfter(state_, event);
  if (const auto* trade = event.as<Traded>()) {
    const double before = logScore_ ? *logScore_ : state_->logScore(outcome_);
    logScore_ = after->logScore(outcome_);
    payoffs_[event.account] += legPayoff(trade->liquidity, before, *logScore_);
  } else {
    logScore_.reset();
  }
  state_ = std::move(after);
  version_ = event.version;
}

Money Tally::due(const Holding& holding) const {
  return payout(holding.paidIn, payoffs_.at(holding.account));
}

Money Tally::uncoveredLoss(const Holding& holding) const {
  return lavex::uncoveredLoss(holding.paidIn, payoffs_.at(holding.account));
}

}  // namespace lavex
