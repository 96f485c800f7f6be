#include "engine/exchange/books.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/core/unicode.h"
#include "engine/exchange/bookkeeping/facts.h"
#include "engine/families/families.h"

namespace lavex {
namespace {

// Both sides of the event's ledger entry.
void postEntry(Books& books, const Event& event) {
  Wallet& wallet =
      books.wallets.edit({event.account, event.currency}, {event.account, event.currency});
  wallet.balance += event.amount;
  ensure(wallet.balance >= Money() || event.account == kMint, "no balance goes negative");
  ensure(wallet.balance == event.balance && wallet.lastEntry == event.previousEntry,
         "an entry follows its wallet");
  wallet.lastEntry = event.seq;

  // An order's reserve is its unspent budget, which the fact itself changes.
  if (event.is<OrderPlaced, OrderEnded>()) return;
  if (event.market == 0) {
    books.wallets.edit({kMint, event.currency}, {kMint, event.currency}).balance -= event.amount;
    return;
  }
  Market& market = books.markets.edit(event.market);
  market.pot -= event.amount;
  // A fill's stake comes from its order's reserve.
  const auto* trade = event.as<Traded>();
  if (trade != nullptr && trade->order != 0 && !market.listing->cap) market.pot += trade->worstLoss;
  ensure(market.pot >= Money(), "a pot covers its payouts");
}

void advanceMarket(Market& market, Event& event) {
  market.lastEvent = event.seq;
  if (!event.is<Traded, PaidOut, PayoutsAdvanced>()) market.edition = event.seq;
  if (event.version == 0) return;
  ensure(event.version == market.version + 1, "a market's versions are consecutive");
  if (!event.after) event.after = stateAfter(market.state, event);
  if (event.is<Traded>()) event.listing = market.listing;
  market.state = event.after;
  market.version = event.version;
  market.changedAt = event.at;
}

// Closing all of a large market's questions at once makes a state for each, and together they
// would take hundreds of megabytes. So the journal keeps the last, and those due for a snapshot.
void dropPassingState(std::vector<Event>& journal, const Event& next) {
  constexpr std::size_t kSmallMarketMax = 64;
  // It must divide the store's kVersionsPerSnapshot.
  constexpr std::int64_t kVersionsPerKeptState = 32;
  if (!next.is<IndicatorChanged>() || next.after->size() <= kSmallMarketMax) return;
  const auto last = std::find_if(journal.rbegin(), journal.rend(), [&](const Event& event) {
    return event.market == next.market && event.version != 0;
  });
  if (last != journal.rend() && last->is<IndicatorChanged>() &&
      last->version.value() % kVersionsPerKeptState != 0) {
    last->after.reset();
  }
}

}  // namespace

std::array<std::string, 2> nameClaims(std::string_view name, Id platform) {
  std::string spelled = fmt::format("name:{}", name);
  for (char& letter : spelled) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  // No name holds a line end. It comes last, so that a search by prefix finds every name space.
  const std::string space = platform == 0 ? "" : fmt::format("\n{}", platform);
  return {spelled + space, "name:" + folded(name) + space};
}

std::string externalIdClaim(Named kind, Id owner, std::string_view externalId) {
  return fmt::format("external:{}:{}:{}", static_cast<int>(kind), owner, externalId);
}

std::string identityClaim(std::string_view identity) {
  return fmt::format("identity:{}", identity);
}

Id Books::holderOf(const std::string& key) {
  const Claim* claim = claims.find(key);
  return claim != nullptr ? claim->holder : 0;
}

void Books::apply(Event event) {
  ensure(event.seq == lastSeq + 1, "events are consecutive");
  if (event.is<MarketOpened>()) markets.add(event.market, {event.market});
  if (event.market != 0) advanceMarket(markets.edit(event.market), event);
  if (event.isEntry()) postEntry(*this, event);
  if (event.textBytes != 0) accounts.edit(event.actor).textBytes += event.textBytes;
  std::visit([&](const auto& fact) { applyFact(*this, event, fact); }, event.fact);
  lastSeq = event.seq;
  dropPassingState(journal, event);
  journal.push_back(std::move(event));
}

StatePtr stateAfter(const StatePtr& before, const Event& event) {
  if (const auto* trade = event.as<Traded>()) return before->apply(trade->step);
  if (const auto* opening = event.as<MarketOpened>()) return unpackState(opening->state);
  if (const auto* addition = event.as<IndicatorAdded>()) return unpackState(addition->state);
  if (const auto* change = event.as<IndicatorChanged>()) {
    return before->apply(StatusChange{
        change->indicator, change->status, change->value,
        change->isAtPrice ? std::optional(change->price) : std::nullopt, change->axis});
  }
  StatePtr state = before;
  if (const auto* fixing = event.as<PricesFixed>()) {
    for (const auto& [indicator, price] : fixing->prices) {
      state = state->apply(StatusChange{indicator, Status::final, kLeftOut, price});
    }
  }
  return state;
}

}  // namespace lavex
