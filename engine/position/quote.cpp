#include "engine/position/quote.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "engine/collateral/leg_loss.h"
#include "engine/core/refusal.h"
#include "engine/position/purchase.h"

namespace lavex {
namespace {

struct Trial {
  Quote quote;
  // As in Charge.
  double excess = 0;
  // Along the whole that the search is over. For `buy` that is not the quote's reach.
  double part = 1;
};

// Quotes any part of one move.
class Quoter {
 public:
  Quoter(const StatePtr& state, const MarketMaker& maker, const Move& move)
      : state_(state), maker_(maker), move_(move) {
    if (buysShares(move)) purchase_.emplace(*state, maker, move);
  }

  Trial within(std::optional<Money> budget) const {
    if (budget && *budget <= Money()) refuseField("budget", "must be above 0");
    const auto* buy = std::get_if<BuyMove>(&move_);
    const bool spendsAmount = buy != nullptr && (!budget || buy->amount <= *budget);
    const std::optional<Money> cap = spendsAmount ? buy->amount : budget;
    Trial trial = at(purchase_ && cap ? purchase_->partFor(*cap) : 1);
    const bool isOver = cap && trial.quote.stake > *cap;
    std::optional<Trial> best = isOver ? withinStake(trial, *cap) : std::move(trial);
    const bool buysNothing =
        best && best->part < 1 && purchase_ && best->quote.shares->most() == Money();
    if (!best || buysNothing) {
      refuseField(spendsAmount ? "amount" : "budget", "is too small to move this market");
    }
    if (buy != nullptr) {
      best->quote.reach = cap->credits() / buy->amount.credits();
      if (best->part == 1) best->quote.shortfall = Shortfall::limit;
    }
    return std::move(*best);
  }

  // The furthest trial found, short of `over`, whose measure is at most 0. By false position with
  // the Illinois rule. Bounds are not quite smooth, so this keeps the best and never trusts a root.
  std::optional<Trial> furthest(const Trial& over, double atStart, double tolerance,
                                const std::function<double(const Trial&)>& measure) const {
    constexpr int kRoundsMax = 24;
    std::optional<Trial> best;
    double low = 0, high = over.part;
    double atLow = atStart + tolerance / 2, atHigh = measure(over) + tolerance / 2;
    int lastSide = 0;
    for (int round = 0; round < kRoundsMax && (!best || high - low > 1e-9 * high); ++round) {
      Trial trial = at(low + (high - low) * atLow / (atLow - atHigh));
      const double value = measure(trial);
      const int side = value <= 0 ? -1 : 1;
      (side < 0 ? low : high) = trial.part;
      (side < 0 ? atLow : atHigh) = value + tolerance / 2;
      if (side == lastSide) (side < 0 ? atHigh : atLow) /= 2;
      lastSide = side;
      if (side > 0) continue;
      best = std::move(trial);
      if (value >= -tolerance) break;
    }
    return best;
  }

 private:
  Trial at(double part) const {
    Quote quote{.reach = part};
    if (purchase_) {
      quote.shares = purchase_->shares(part);
      quote.step = stepTrading({&*quote.shares, 1}, maker_.liquidity);
      quote.after = state_->apply(quote.step);
      if (part == 1 && !purchase_->lands()) quote.shortfall = Shortfall::limit;
    } else {
      Plan plan = state_->plan(move_, part);
      quote.step = std::move(plan.step);
      quote.after = std::move(plan.after);
      quote.shortfall = plan.lands ? Shortfall::none : Shortfall::limit;
      quote.stake = worstLossOf({state_, quote.after, maker_.liquidity}, state_->roster());
    }
    const Charge charge = chargeFor(maker_, *state_, *quote.after);
    // A purchase only raises Q, so a charge below 0 could only be rounding.
    quote.charge = purchase_ ? std::max(charge.amount, Money()) : charge.amount;
    quote.surcharge = Money::roundedDown(std::max(charge.excess, 0.0));
    quote.stake = std::max(quote.stake + quote.charge, Money());
    return {std::move(quote), charge.excess, part};
  }

  std::optional<Trial> withinStake(const Trial& over, Money cap) const {
    constexpr std::size_t kLargeMarketMin = 200;
    if (!purchase_ && state_->size() >= kLargeMarketMin &&
        needsSearch({state_, over.quote.after, maker_.liquidity}, state_->roster())) {
      if (std::optional<Trial> best = roughlyWithinStake(over, cap)) return best;
    }
    const Money closeEnough = Money::fromMicros(cap.micros() / 10'000'000);
    return furthest(over, -cap.credits(), closeEnough.credits(),
                    [cap](const Trial& trial) { return (trial.quote.stake - cap).credits(); });
  }

  // For where each trial is slow: the best of at most three, which stop within 5% of `cap`. Each
  // solves a·part + b·part² = aim, with a and b fitted to the last two trials.
  std::optional<Trial> roughlyWithinStake(const Trial& over, Money cap) const {
    constexpr int kTrialsMax = 3;
    constexpr double kUnspentMax = 0.05;
    const double aim = (1 - kUnspentMax / 2) * cap.credits();
    std::optional<Trial> best;
    double lastPart = over.part;
    double a = over.quote.stake.credits() / over.part, b = 0;
    for (int count = 0; count < kTrialsMax; ++count) {
      const double part = 2 * aim / (a + std::sqrt(a * a + 4 * b * aim));
      const bool isInside = part > 0 && part < over.part;
      if (!isInside) break;
      Trial trial = at(part);
      const Money stake = trial.quote.stake;
      if (stake <= cap && (!best || stake > best->quote.stake)) best = std::move(trial);
      if (stake <= cap && stake.credits() >= (1 - kUnspentMax) * cap.credits()) break;
      const double perPart = stake.credits() / part;
      b = (perPart - (a + b * lastPart)) / (part - lastPart);
      a = perPart - b * part;
      lastPart = part;
    }
    return best;
  }

  const StatePtr& state_;
  const MarketMaker& maker_;
  const Move& move_;
  std::optional<Purchase> purchase_;
};

}  // namespace

Quote quoteBet(const StatePtr& state, const MarketMaker& maker, const Move& move,
               std::optional<Money> budget) {
  return Quoter(state, maker, move).within(budget).quote;
}

std::optional<Quote> quoteWithoutSurcharge(const StatePtr& state, const MarketMaker& maker,
                                           const Move& move, Money budget) {
  const Quoter quoter(state, maker, move);
  Trial trial = quoter.within(budget);
  if (trial.excess <= 0) return std::move(trial.quote);
  // With less room than this, a fill is not worth its line in the ledger.
  const double tolerance = 1e-4 * maker.liquidity;
  const double room = maker.room(*state);
  if (room <= 2 * tolerance) return std::nullopt;
  std::optional<Trial> best =
      quoter.furthest(trial, -room, tolerance, [](const Trial& any) { return any.excess; });
  if (!best || best->quote.stake > budget) return std::nullopt;
  best->quote.shortfall = Shortfall::limit;
  return std::move(best->quote);
}

}  // namespace lavex
