#include "engine/exchange/payouts.h"

#include <algorithm>
#include <utility>

namespace lavex {

namespace {

void payShares(const CommandContext& context, const Market& market, Id account) {
  PaidOut paid{PayoutReason::shares};
  Money due;
  for (const auto& [shares, cost] : context.books.holdings.at({market.id, account}).shares) {
    const Indicator& indicator = market.state->roster()[shares.indicator];
    if (!paysShares(indicator)) continue;
    paid.questions.push_back(market.listing->indicators[shares.indicator].question);
    due += sharePayout(shares, indicator);
  }
  if (paid.questions.empty()) return;
  context.post(market, {.account = account, .amount = due, .fact = std::move(paid)});
}

// No funder loses more than it put in, so the rest of such a loss falls on the creator. If that
// takes more than the creator has left, the funders share the pot in proportion.
void repayFunders(const CommandContext& context, const Market& market,
                  const std::map<Id, Money>& gains) {
  std::vector<std::pair<Id, Money>> dues;
  Money total;
  for (const Id funder : market.funders) {
    const Money deposited = context.books.holdings.at({market.id, funder}).subsidy;
    const Money gain = gains.contains(funder) ? gains.at(funder) : Money();
    total += dues.emplace_back(funder, std::max(deposited + gain, Money())).second;
  }
  const Money pot = market.pot;
  for (auto [funder, due] : dues) {
    if (total > pot) due = Money::roundedDown(due.credits() / total.credits() * pot.credits());
    context.post(market,
                 {.account = funder, .amount = std::min(due, market.pot), .fact = FunderRepaid{}});
  }
}

}  // namespace

void execute(const CommandContext& context, const PayoutBatch& batch) {
  const Market& market = context.market(batch.market);
  if (market.finalVersion != batch.round || market.paidThrough != batch.after) return;
  const bool settles = market.phase == Phase::settling;
  const PaidOut paid{settles ? PayoutReason::settlement : PayoutReason::resolution};
  for (const Payout& payout : batch.payouts) {
    ensure(payout.amount >= Money(), "no payout is negative");
    payShares(context, market, payout.account);
    if (!settles && payout.amount == Money()) continue;
    // A bet since then brought its own stake, but a sale has netted the position itself.
    if (context.books.holdings.at({market.id, payout.account}).lastNetting != payout.lastNetting) {
      ensure(!settles, "nobody sells in a market that is settling");
      continue;
    }
    context.post(market, {.account = payout.account, .amount = payout.amount, .fact = paid});
  }
  if (!batch.isLast) {
    context.post(market, {.fact = PayoutsAdvanced{batch.payouts.back().account}});
  } else if (settles) {
    if (const Money repaid = std::min(market.houseDeposit, market.pot); repaid > Money()) {
      context.post(market, {.account = kMint, .amount = repaid, .fact = HouseRepaid{}});
    }
    repayFunders(context, market, batch.fundersGains);
    context.post(
        market,
        {.account = market.listing->funder(), .amount = market.pot, .fact = MarketSettled{}});
  } else {
    context.post(market, {.fact = PayoutsAdvanced{}});
  }
}

void fixPrices(const CommandContext& context, Id id, std::vector<IndicatorPrice> prices) {
  const Market& market = context.market(id);
  std::erase_if(prices, [&](const IndicatorPrice& fixed) {
    return paysShares(market.state->roster()[fixed.indicator]);
  });
  if (prices.empty()) return;
  context.post(market, {.version = market.version + 1, .fact = PricesFixed{std::move(prices)}});
}

Tally::Tally(const Market& market) : last_(market.state) {
  if (market.refunds) {
    version_ = market.version;
  } else {
    settlement_.emplace(*market.state);
  }
}

void Tally::add(const Event& event) {
  ensure(event.version == version_ + 1, "a tally takes every version in order");
  StatePtr after = stateAfter(state_, event);
  if (const auto* trade = event.as<Traded>()) {
    const double leg = trade->isOnlyShares ? 0 : addLeg(event.account, *trade, after);
    if (!funders_.isEmpty()) funders_.addTrade(gainOnShares(*trade) - leg, liquidity_);
  } else {
    logProbability_.reset();
  }
  if (const auto* opening = event.as<MarketOpened>()) liquidity_ = opening->liquidity;
  if (const auto* raise = event.as<LiquidityRaised>()) {
    funders_.addLiquidity(event.account, raise->liquidity - liquidity_);
    liquidity_ = raise->liquidity;
  }
  if (event.is<IndicatorAdded>() && !funders_.isEmpty()) {
    funders_.addQuestion(settlement_->logProbability(*state_) -
                         settlement_->logProbability(*after));
  }
  state_ = std::move(after);
  version_ = event.version;
}

double Tally::addLeg(Id account, const Traded& trade, const StatePtr& after) {
  const double before = logProbability_ ? *logProbability_ : settlement_->logProbability(*state_);
  logProbability_ = settlement_->logProbability(*after);
  double payoff = legPayoff(trade.liquidity, before, *logProbability_);
  if (trade.charge) {
    payoff -= trade.charge->credits();
  } else if (const std::optional<Leg> rest = conditioningOf({state_, after, trade.liquidity})) {
    payoff += settlement_->payoff(*rest);
  }
  payoffs_[account] += payoff;
  return payoff;
}

double Tally::gainOnShares(const Traded& trade) const {
  // Two orders that are matched trade with each other.
  if (trade.counterOrder != 0) return 0;
  Money gain = trade.shareCost;
  for (const Shares& shares : trade.shares) {
    gain -= sharePayout(shares, last_->roster()[shares.indicator]);
  }
  return gain.credits();
}

double Tally::payoffOf(const Holding& holding) const {
  return holding.lastLeg() == 0 ? 0 : payoffs_.at(holding.account);
}

Money Tally::due(const Holding& holding) const {
  return settlement_ ? payout(holding.legsPaidIn, payoffOf(holding)) : holding.paidIn();
}

Money Tally::uncoveredLoss(const Holding& holding) const {
  return settlement_ ? lavex::uncoveredLoss(holding.legsPaidIn, payoffOf(holding)) : Money();
}

}  // namespace lavex
