#include "tests/simulation/solvency.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string_view>
#include <utility>

namespace lavex::simulation {
namespace {

void addTo(ByOutcome& sums, const ByOutcome& terms) {
  for (std::size_t x = 0; x < terms.size(); ++x) sums[x] += terms[x];
}

// Counts `what` once for each way in which the question differs from a plain one.
void tallyShape(Tallies& tallies, const Indicator& indicator, std::string_view what) {
  const auto count = [&](std::string_view shape) { ++tallies[fmt::format("{}: {}", shape, what)]; };
  if (indicator.answers.isChoice()) count("choice");
  if (indicator.answers.closedMin || indicator.answers.closedMax) count("closed end");
  if (!indicator.cuts.isEven()) count("cut points");
  if (indicator.form == Form::twoPieceNormal) count("lopsided in a scenario");
  if (indicator.form == Form::categorical) count("distribution in a scenario");
}

// Any joint distribution is safe, as long as each question has its price as its margin.
void checkMargins(const Settlement& settlement, const Roster& roster) {
  for (std::size_t i = 0; i < roster.size(); ++i) {
    if (!roster[i].price) continue;
    std::vector<double> left(roster[i].price->begin(), roster[i].price->end());
    for (std::size_t at = 0; at < settlement.outcomes().size(); ++at) {
      left.at(settlement.outcomes()[at][i]) -= 1000 * settlement.weights()[at];
    }
    if (std::ranges::all_of(left, [](double rest) { return std::abs(rest) < 1e-9; })) continue;
    throw std::runtime_error("legs and shares are settled at different prices");
  }
}

}  // namespace

void Solvency::notice(const Market& market, const Event& event) {
  if (event.is<MarketCancelled>()) cancel(market);
  if (event.version > 1 && !isRefunding_) prices_.pass(market_, changedAt_, event.at);
  if (event.version != 0) changedAt_ = event.at;

  if (const auto* traded = event.as<Traded>()) trade(market, event, *traded);
  if (const auto* paid = event.as<PaidOut>()) pay(event, paid->reason);
  if (event.is<MarketOpened, IndicatorAdded, IndicatorChanged, PricesFixed>() && !isRefunding_) {
    restate(market, event);
  }
  if (event.is<MarketOpened, IndicatorAdded, LiquidityRaised, HouseDeposited>()) {
    addRoom(market, event);
  }
  if (isAmidMatch_) return;
  if (!event.is<HouseRepaid, FunderRepaid, MarketSettled>()) return checkOutcomes(market);
  if (event.is<FunderRepaid>()) funders_.checkRepayment(market, event, market_.outcomes());
  if (!claims_.empty() ||
      (event.is<MarketSettled>() && (market.pot != Money() || !funders_.areRepaid()))) {
    throw std::runtime_error("a market settled with someone unpaid or money left");
  }
}

void Solvency::restate(const Market& market, const Event& event) {
  const double logZBefore = event.is<MarketOpened>() ? 0 : market_.logZ(Evidence::finals);
  const auto* change = event.as<IndicatorChanged>();
  if (change != nullptr && wasSurcharged_) {
    const Category before = market_.roster()[change->indicator].value;
    if (before != kLeftOut && before != change->value) ++tallies_["correction after a surcharge"];
  }
  if (event.is<IndicatorAdded>()) tallyShape(tallies_, market.state->roster().back(), "added");
  if (change != nullptr && change->status == Status::final) {
    tallyShape(tallies_, market_.roster()[change->indicator],
               change->isAtPrice ? "settled at a price" : "answered");
  }
  const ByOutcome logQ = market_.logQ();
  const std::optional<std::vector<std::size_t>> places = market_.restate(market.state);
  if (places) funders_.restate(*places, logQ, market_.logQ());
  if (!places && room_) throw std::runtime_error("only release 0.1 leaves a question out");
  for (auto& [account, claims] : claims_) {
    const ByOutcome earlier = std::exchange(claims.legs, ByOutcome(market_.outcomes().size()));
    if (places) {
      for (std::size_t x = 0; x < places->size(); ++x) claims.legs[x] = earlier[(*places)[x]];
      continue;
    }
    for (const Leg& leg : claims.conditionalLegs) {
      addTo(claims.legs, conditionalPayoffs(leg, market_.outcomes()));
    }
  }
  if (room_) *room_ += liquidity_ * (logZBefore - market_.logZ(Evidence::finals));
  if (const auto* fixing = event.as<PricesFixed>()) {
    for (const IndicatorPrice& fixed : fixing->prices) {
      if (prices_.check(fixed)) ++tallies_["mean price"];
    }
  }
}

void Solvency::addRoom(const Market& market, const Event& event) {
  const double added = market.liquidity - std::exchange(liquidity_, market.liquidity);
  const std::size_t questions = market.state->size();
  ++deposits_;
  if (event.is<LiquidityRaised>() && event.account != market.listing->funder()) {
    funders_.deposit(event, added, market_.outcomes().size());
  }
  if (!market.backing) return;
  const bool isFirst = !room_ || (event.is<IndicatorAdded>() && questions == 2);
  room_ = room_.value_or(0) + (questions > 1 ? 2 * (isFirst ? liquidity_ : added) : 0);
  if (!event.is<HouseDeposited>()) return;
  for (const Indicator& indicator : market.state->roster()) {
    if (indicator.status == Status::closed) ++tallies_["upgrade with a closed question"];
    if (indicator.status == Status::provisional) ++tallies_["upgrade with a provisional answer"];
    if (indicator.isDetermined() && indicator.value == kLeftOut) {
      ++tallies_["upgrade with a question left out"];
    }
  }
}

template <typename Change>
void Solvency::charge(const Traded& trade, Money charged, const Change& change) {
  const double logZ = market_.logZ(Evidence::all);
  const double logZFinal = market_.logZ(Evidence::finals);
  const ByOutcome logQ = market_.logQ();
  change();
  funders_.trade(logQ, market_.logQ(), charged.credits() / liquidity_);
  const double plain = liquidity_ * (market_.logZ(Evidence::all) - logZ);
  const double givenFinals = liquidity_ * (market_.logZ(Evidence::finals) - logZFinal);
  const double due = std::max(plain, givenFinals - room_.value());
  // The room that each deposit adds is rounded down to a millionth.
  const double roomMin = *room_ - 1e-6 * deposits_;
  const double most = std::max(plain, givenFinals - roomMin) + kRoundingMax;
  const bool isRight = charged.credits() >= due - kFloatingNoise && charged.credits() <= most;
  if (!isRight) {
    throw std::runtime_error(fmt::format("it was charged {}, and not {}", charged.text(), due));
  }
  *room_ += charged.credits() - givenFinals;
  const double tolerance = most - due;
  if (due - plain < tolerance) return;
  if (trade.order != 0) throw std::runtime_error("an order paid a surcharge");
  wasSurcharged_ = true;
  ++tallies_["surcharge"];
}

void Solvency::trade(const Market& market, const Event& event, const Traded& trade) {
  Claims& claims = claims_[event.account];
  claims.legs.resize(market_.outcomes().size());
  claims.book(event, trade);
  if (!trade.charge) {
    const Leg& leg =
        claims.conditionalLegs.emplace_back(Leg{market_.state(), market.state, liquidity_});
    addTo(claims.legs, conditionalPayoffs(leg, market_.outcomes()));
    return market_.move(market.state);
  }
  if (!claims.conditionalLegs.empty() && trade.isSale() && !trade.isOnlyShares) {
    ++tallies_["sale after the upgrade"];
  }
  if (trade.counterOrder != 0) {
    isAmidMatch_ = !isAmidMatch_;
    return;
  }
  if (!trade.shares.empty()) {
    charge(trade, trade.shareCost, [&] { market_.tradeShares(trade.shares, liquidity_); });
  }
  for (const Shares& shares : trade.shares) {
    tallyShape(tallies_, market_.roster()[shares.indicator], trade.isSale() ? "sold" : "bought");
  }
  if (trade.isOnlyShares) return;
  for (const Indicator& indicator : market_.roster()) {
    if (!indicator.isOpen()) continue;
    tallyShape(tallies_, indicator, trade.isSale() ? "open in a sale of moves" : "open in a move");
  }
  const ByOutcome before = market_.logP();
  charge(trade, *trade.charge, [&] { market_.move(market.state); });
  for (std::size_t x = 0; x < before.size(); ++x) {
    claims.legs[x] += liquidity_ * (market_.logP()[x] - before[x]) - trade.charge->credits();
  }
}

void Solvency::pay(const Event& event, PayoutReason reason) {
  Claims& claims = claims_.at(event.account);
  if (reason == PayoutReason::shares) return claims.collectShares(market_.roster(), event.gain());
  claims.paidIn -= event.gain();
  claims.legsPaidIn -= event.gain();
  if (reason != PayoutReason::settlement) return;
  if (!isRefunding_) claims.collectShares(market_.roster(), Money());
  const double unpaid =
      isRefunding_ ? claims.paidIn.credits() : claims.legsPaidIn.credits() + settledPayoff(claims);
  const bool isPaid = unpaid >= -kFloatingNoise && unpaid <= (isRefunding_ ? 0 : kRoundingMax);
  if (!isPaid) {
    throw std::runtime_error(fmt::format("account {} is still owed {}", event.account, unpaid));
  }
  if (std::ranges::count_if(market_.roster(),
                            [](const Indicator& i) { return i.price.has_value(); }) > 1) {
    ++tallies_["payout at several prices"];
  }
  settled_.insert(claims_.extract(event.account));
}

void Solvency::cancel(const Market& market) {
  isRefunding_ = std::ranges::none_of(market_.roster(), &Indicator::isFinal) &&
                 std::ranges::all_of(
                     claims_, [](const auto& entry) { return entry.second.paidIn >= Money(); });
  if (isRefunding_ != market.refunds) throw std::runtime_error("it was cancelled the wrong way");
}

double Solvency::settledPayoff(const Claims& claims) const {
  const Settlement settlement(*market_.state());
  checkMargins(settlement, market_.roster());
  const std::vector<Outcome>& outcomes = market_.outcomes();
  double mean = 0;
  for (std::size_t at = 0; at < settlement.outcomes().size(); ++at) {
    const auto place = std::ranges::find(outcomes, settlement.outcomes()[at]) - outcomes.begin();
    mean += settlement.weights()[at] * claims.legs.at(place);
  }
  return mean;
}

void Solvency::checkOutcomes(const Market& market) {
  const std::vector<Outcome>& outcomes = market_.outcomes();
  const std::optional<Money>& cap = market.listing->cap;
  Money refunds;
  ByOutcome owed(outcomes.size());
  for (const auto& [account, claims] : claims_) {
    if (cap && claims.paidIn > *cap) {
      throw std::runtime_error(
          fmt::format("account {} can lose {}, past the cap", account, claims.paidIn.text()));
    }
    refunds += claims.paidIn;
    for (std::size_t x = 0; x < outcomes.size(); ++x) {
      requireCovered(account, claims.legsPaidIn.credits(), claims.legs[x]);
      owed[x] += claims.owedIn(x, outcomes[x]);
    }
  }
  if (cap || (isRefunding_ && refunds <= market.pot)) return;
  if (isRefunding_) throw std::runtime_error("the pot does not cover the refunds");
  // Like Claims::pricedShares, those who were paid a mean stay in the count.
  for (const auto& [account, claims] : settled_) {
    for (std::size_t x = 0; x < outcomes.size(); ++x) owed[x] += claims.owedIn(x, outcomes[x]);
  }
  // Traders can still use up the room, and take Q(x) all the way to Z_F.
  const double logZFinal = market_.logZ(Evidence::finals);
  for (std::size_t x = 0; x < outcomes.size(); ++x) {
    const double toWin = room_ ? *room_ + liquidity_ * (logZFinal - market_.logQ()[x]) : 0;
    if (owed[x] + std::max(toWin, 0.0) <= market.pot.credits() + kFloatingNoise) continue;
    throw std::runtime_error(fmt::format("the pot holds {} and can owe {}, and {} more can be won",
                                         market.pot.text(), owed[x], toWin));
  }
}

}  // namespace lavex::simulation
