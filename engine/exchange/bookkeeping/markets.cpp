#include <algorithm>
#include <memory>

#include "engine/exchange/bookkeeping/facts.h"

namespace lavex {
namespace {

Phase phaseOf(const Roster& roster) {
  if (std::ranges::any_of(roster, &Indicator::isOpen)) return Phase::open;
  return std::ranges::all_of(roster, &Indicator::isFinal) ? Phase::settling : Phase::closed;
}

// Earlier snapshots of the market keep the old listing.
Listing& relist(Market& market) {
  auto listing = std::make_shared<Listing>(*market.listing);
  market.listing = listing;
  return *listing;
}

void attach(Books& books, const Event& event, const ListedIndicator& indicator) {
  books.questions.edit(indicator.question).markets.push_back(event.market);
}

void bookDeposit(Books& books, const Event& event) {
  marketOf(books, event).deposited -= event.amount;
  holdingOf(books, event).subsidy -= event.amount;
}

void bookReturn(Books& books, const Event& event) {
  marketOf(books, event).returned += event.amount;
  holdingOf(books, event).subsidy -= event.amount;
  holdingOf(books, event).settled = true;
}

void bookHouseDeposit(Books& books, const Event& event) {
  marketOf(books, event).houseDeposit -= event.amount;
  holdingOf(books, event).subsidy -= event.amount;
}

void addBacking(Books& books, const Event& event, Money added) {
  if (std::optional<Money>& backing = marketOf(books, event).backing) *backing += added;
}

}  // namespace

void applyFact(Books& books, const Event& event, const MarketOpened& fact) {
  marketOf(books, event).listing = std::make_shared<const Listing>(fact.listing);
  marketOf(books, event).liquidity = fact.liquidity;
  marketOf(books, event).backing = fact.backing;
  for (const ListedIndicator& indicator : fact.listing.indicators) attach(books, event, indicator);
  claimExternalId(books, event, Named::market, fact.listing.creator, fact.listing.externalId);
  if (event.currency != kCredits) {
    books.tournaments.edit(event.currency).markets.push_back(event.market);
  }
  bookDeposit(books, event);
}

void applyFact(Books& books, const Event& event, const MarketEdited& fact) {
  Listing& listing = relist(marketOf(books, event));
  if (fact.text) listing.text = *fact.text;
  for (const ListedIndicator& weighted : fact.weights) {
    listing.indicators.at(listing.indexOf(weighted.question).value()) = weighted;
  }
}

void applyFact(Books& books, const Event& event, const IndicatorAdded& fact) {
  relist(marketOf(books, event)).indicators.push_back(fact.indicator);
  marketOf(books, event).phase = Phase::open;
  attach(books, event, fact.indicator);
  addBacking(books, event, fact.backing);
  bookDeposit(books, event);
}

void applyFact(Books& books, const Event& event, const IndicatorChanged& fact) {
  Market& changed = marketOf(books, event);
  changed.phase = phaseOf(changed.state->roster());
  changed.ordersDue = !changed.orders.empty();
  if (fact.status != Status::final) return;
  changed.finalVersion = changed.version;
  changed.paidThrough = 0;
}

void applyFact(Books& books, const Event& event, const LiquidityRaised& fact) {
  Market& market = marketOf(books, event);
  market.liquidity = fact.liquidity;
  addBacking(books, event, fact.backing);
  bookDeposit(books, event);
  if (event.account == market.listing->funder()) return;
  if (std::ranges::count(market.funders, event.account) == 0)
    market.funders.push_back(event.account);
  if (event.account == kMint) market.fundingRequested = false;
}

void applyFact(Books& books, const Event& event, const FundingRequested& /*fact*/) {
  marketOf(books, event).fundingRequested = true;
}

void applyFact(Books& books, const Event& event, const FunderRepaid& /*fact*/) {
  bookReturn(books, event);
}

void applyFact(Books& /*books*/, const Event& /*event*/, const PricesFixed& /*fact*/) {}

void applyFact(Books& books, const Event& event, const HouseDeposited& fact) {
  ensure(!marketOf(books, event).backing, "a market is upgraded once");
  marketOf(books, event).backing = fact.backing;
  bookHouseDeposit(books, event);
}

void applyFact(Books& books, const Event& event, const HouseRepaid& /*fact*/) {
  bookHouseDeposit(books, event);
}

void applyFact(Books& books, const Event& event, const MarketSettled& /*fact*/) {
  marketOf(books, event).phase = Phase::settled;
  marketOf(books, event).paidThrough.reset();
  bookReturn(books, event);
}

void applyFact(Books& books, const Event& event, const MarketCancelled& fact) {
  marketOf(books, event).refunds = fact.refunds;
  marketOf(books, event).cancelled = true;
}

void applyFact(Books& books, const Event& event, const MarketUnlisted& fact) {
  relist(marketOf(books, event)).unlisted = fact.unlisted;
}

void applyFact(Books& books, const Event& event, const ForecastMoved& fact) {
  marketOf(books, event).announcedVersion = fact.version;
  marketOf(books, event).announcedAt = event.at;
}

void applyFact(Books& books, const Event& event, const IndicatorProposed& fact) {
  books.proposals.add(event.createdId(), {event.createdId(), event.market, event.account,
                                          fact.indicator, fact.note, event.at});
  Market& market = marketOf(books, event);
  ++market.pendingProposals;
  market.proposers.insert(std::ranges::upper_bound(market.proposers, event.account), event.account);
}

void applyFact(Books& books, const Event& event, const ProposalDecided& fact) {
  books.proposals.edit(fact.proposal).status = fact.status;
  Market& market = marketOf(books, event);
  const auto proposer = std::ranges::find(market.proposers, event.account);
  ensure(proposer != market.proposers.end(), "a proposal is decided once");
  market.proposers.erase(proposer);
  --market.pendingProposals;
}

}  // namespace lavex
