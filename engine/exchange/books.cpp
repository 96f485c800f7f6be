#include "engine/exchange/books.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "engine/exchange/community_books.h"
#include "engine/model/families.h"

namespace lavex {
namespace {

Phase phaseOf(const Roster& roster) {
  if (std::ranges::any_of(roster, &Indicator::isOpen)) return Phase::open;
  return std::ranges::all_of(roster, &Indicator::isFinal) ? Phase::settling : Phase::closed;
}

// Applies one event's fact. Its ledger entry and version are Books::apply's.
class Bookkeeper {
 public:
  Bookkeeper(Books& books, const Event& event) : books_(books), event_(event) {}

  void operator()(const AccountOpened& fact) {
    Account& account = books_.accounts.add(event_.seq, fact.account);
    account.id = event_.seq;
    account.createdAt = event_.at;
    claim(nameClaim(account.name), account.id);
    claimExternalId(Named::account, account.platform, account.externalId);
  }

  void operator()(const AccountEdited& fact) {
    Account& account = books_.accounts.edit(event_.account);
    if (fact.name) {
      claim(nameClaim(account.name), 0);
      account.name = *fact.name;
      claim(nameClaim(account.name), account.id);
    }
    account.admin = fact.admin.value_or(account.admin);
    account.suspended = fact.suspended.value_or(account.suspended);
    if (fact.passwordChanged) {
      account.passwordHash = fact.passwordHash;
      account.guest = false;
    }
  }

  void operator()(const CredentialIssued& fact) {
    books_.credentials.add(event_.seq, {event_.seq, event_.account, fact.terms, event_.at});
    books_.accounts.edit(event_.account).credentials.push_back(event_.seq);
  }

  void operator()(const CredentialRevoked& fact) {
    books_.credentials.edit(fact.credential).revoked = true;
    std::erase(books_.accounts.edit(event_.account).credentials, fact.credential);
  }

  void operator()(const CreditsGranted& /*fact*/) {}

  void operator()(const QuestionCreated& fact) {
    Question& question =
        books_.questions.add(event_.seq, {event_.seq, event_.account, fact.terms, event_.at});
    question.tournament = event_.currency;
    question.circle = event_.circle;
    claimExternalId(Named::question, event_.account, fact.terms.externalId);
  }

  void operator()(const QuestionEdited& fact) {
    books_.questions.edit(fact.question).terms = fact.terms;
  }

  void operator()(const QuestionChanged& fact) {
    Question& question = books_.questions.edit(fact.question);
    if (question.status == Status::open) question.closedAt = event_.at;
    // The end of a grace period leaves the resolution, and who gave it, as they were.
    if (fact.status != Status::final || fact.resolution != question.resolution) {
      question.resolver = fact.resolution ? event_.actor : 0;
      question.resolvedAt = fact.resolution ? event_.at : 0;
    }
    question.status = fact.status;
    question.resolution = fact.resolution;
    question.finalAt = fact.finalAt;
  }

  void operator()(const MarketOpened& fact) {
    market().listing = std::make_shared<const Listing>(fact.listing);
    market().liquidity = fact.liquidity;
    for (const ListedIndicator& indicator : fact.listing.indicators) attach(indicator);
    claimExternalId(Named::market, fact.listing.creator, fact.listing.externalId);
    if (event_.currency != kCredits) {
      books_.tournaments.edit(event_.currency).markets.push_back(event_.market);
    }
    deposit();
  }

  void operator()(const MarketEdited& fact) {
    Listing& listing = newListing();
    if (fact.text) listing.text = *fact.text;
    for (const ListedIndicator& weighted : fact.weights) {
      listing.indicators.at(listing.indexOf(weighted.question).value()) = weighted;
    }
  }

  void operator()(const IndicatorAdded& fact) {
    newListing().indicators.push_back(fact.indicator);
    market().phase = Phase::open;
    attach(fact.indicator);
    deposit();
  }

  void operator()(const IndicatorChanged& fact) {
    Market& changed = market();
    changed.phase = phaseOf(changed.state->roster());
    changed.ordersDue = !changed.orders.empty();
    if (fact.status != Status::final) return;
    changed.finalVersion = changed.version;
    changed.paidThrough = 0;
  }

  void operator()(const LiquidityRaised& fact) {
    market().liquidity = fact.liquidity;
    deposit();
  }

  void operator()(const Traded& fact) {
    Market& traded = market();
    Holding& held = holding();
    ensure(fact.previous == held.lastTrade && fact.paidInBefore == held.paidIn,
           "a trade follows its holding");
    traded.traders += held.trades == 0 ? 1 : 0;
    ++traded.trades;
    traded.ordersDue = false;
    if (!fact.isSale()) traded.volume += fact.worstLoss;
    recordTrade(held, event_);
    if (fact.order == 0) return;

    Order& order = books_.orders.edit(fact.order);
    order.spent += fact.worstLoss;
    ensure(order.status == OrderStatus::open && order.unspent() >= Money(),
           "a fill is within its order's budget");
    *std::ranges::find(traded.orders, order.id, &Order::id) = order;
    if (!traded.listing->cap) traded.pot += fact.worstLoss;
  }

  void operator()(const PaidOut& fact) {
    Holding& held = holding();
    ensure(!held.settled, "a holding is settled once");
    held.paidIn -= event_.gain();
    held.lastNetting = event_.seq;
    held.soldOutVersion = 0;
    held.settled = fact.reason == PayoutReason::settlement;
  }

  void operator()(const PayoutsAdvanced& fact) { market().paidThrough = fact.paidThrough; }

  void operator()(const MarketSettled& /*fact*/) {
    market().phase = Phase::settled;
    market().paidThrough.reset();
    market().returned = event_.amount;
    holding().subsidy -= event_.amount;
    holding().settled = true;
  }

  void operator()(const MarketCancelled& /*fact*/) { market().cancelled = true; }

  void operator()(const IndicatorProposed& fact) {
    books_.proposals.add(event_.seq, {event_.seq, event_.market, event_.account, fact.indicator,
                                      fact.note, event_.at});
    ++market().pendingProposals;
  }

  void operator()(const ProposalDecided& fact) {
    books_.proposals.edit(fact.proposal).status = fact.status;
    --market().pendingProposals;
  }

  void operator()(const OrderPlaced& fact) {
    ensure(event_.gain() == -fact.terms.budget, "an order reserves its budget");
    const Order order{event_.seq, event_.market, event_.account, fact.terms, event_.at};
    market().orders.push_back(books_.orders.add(order.id, order));
    market().ordersDue = true;
  }

  void operator()(const OrderEnded& fact) {
    Order& order = books_.orders.edit(fact.order);
    ensure(order.status == OrderStatus::open && event_.gain() == order.unspent(),
           "an order ends once, and frees what is left of its budget");
    order.status = fact.status;
    std::erase_if(market().orders, [&](const Order& open) { return open.id == order.id; });
  }

  template <typename CommunityFact>
  void operator()(const CommunityFact& fact) {
    keep(books_, event_, fact);
  }

 private:
  Market& market() { return books_.markets.edit(event_.market); }

  Holding& holding() {
    return books_.holdings.edit({event_.market, event_.account}, {event_.market, event_.account});
  }

  // Earlier snapshots of the market keep the old one.
  Listing& newListing() {
    auto listing = std::make_shared<Listing>(*market().listing);
    market().listing = listing;
    return *listing;
  }

  void attach(const ListedIndicator& indicator) {
    books_.questions.edit(indicator.question).markets.push_back(event_.market);
  }

  void deposit() {
    market().deposited -= event_.amount;
    holding().subsidy -= event_.amount;
  }

  void claim(const std::string& key, Id holder) { books_.claims.add(key, {key, holder}); }

  void claimExternalId(Named kind, Id owner, const std::string& externalId) {
    if (!externalId.empty()) claim(externalIdClaim(kind, owner, externalId), event_.seq);
  }

  Books& books_;
  const Event& event_;
};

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
  ensure(market.pot >= Money(), "a pot covers its payouts");
}

void advanceMarket(Market& market, Event& event) {
  market.lastEvent = event.seq;
  if (!event.is<Traded, PaidOut, PayoutsAdvanced>()) market.edition = event.seq;
  if (event.version == 0) return;
  ensure(event.version == market.version + 1, "a market's versions are consecutive");
  if (!event.after) event.after = stateAfter(market.state, event);
  market.state = event.after;
  market.version = event.version;
  market.changedAt = event.at;
}

// Closing all of a large market's questions at once makes a state for each, and together they
// would take hundreds of megabytes. So the journal keeps the last, and those due for a snapshot.
void dropPassingState(std::vector<Event>& journal, const Event& next) {
  constexpr std::size_t kSmallMarketMax = 64;
  // It must divide the store's kVersionsPerSnapshot.
  constexpr Version kVersionsPerKeptState = 32;
  if (!next.is<IndicatorChanged>() || next.after->size() <= kSmallMarketMax) return;
  const auto last = std::find_if(journal.rbegin(), journal.rend(), [&](const Event& event) {
    return event.market == next.market && event.version != 0;
  });
  if (last != journal.rend() && last->is<IndicatorChanged>() &&
      last->version % kVersionsPerKeptState != 0) {
    last->after.reset();
  }
}

}  // namespace

std::string nameClaim(std::string_view name) {
  std::string key = fmt::format("name:{}", name);
  for (char& letter : key) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return key;
}

std::string externalIdClaim(Named kind, Id owner, std::string_view externalId) {
  return fmt::format("external:{}:{}:{}", static_cast<int>(kind), owner, externalId);
}

void Books::apply(Event event) {
  ensure(event.seq == lastSeq + 1, "events are consecutive");
  if (event.is<MarketOpened>()) markets.add(event.market, {event.market});
  if (event.market != 0) advanceMarket(markets.edit(event.market), event);
  if (event.isEntry()) postEntry(*this, event);
  std::visit(Bookkeeper(*this, event), event.fact);
  lastSeq = event.seq;
  dropPassingState(journal, event);
  journal.push_back(std::move(event));
}

StatePtr stateAfter(const StatePtr& before, const Event& event) {
  if (const auto* trade = event.as<Traded>()) return before->apply(trade->step);
  if (const auto* opening = event.as<MarketOpened>()) return unpackState(opening->state);
  if (const auto* addition = event.as<IndicatorAdded>()) return unpackState(addition->state);
  if (const auto* change = event.as<IndicatorChanged>()) {
    return before->withStatus(change->indicator, change->status, change->value);
  }
  return before;
}

void recordTrade(Holding& holding, const Event& event) {
  const auto& trade = std::get<Traded>(event.fact);
  ++holding.trades;
  holding.lastTrade = event.seq;
  if (trade.isSale()) {
    holding.paidIn -= event.gain();
    holding.lastNetting = event.seq;
    // A part sale may have netted older trades than the last full one, and paid out on them.
    holding.soldOutVersion = trade.reach == 1 ? event.version : 0;
  } else {
    const Money cost = trade.order != 0 ? trade.worstLoss : -event.gain();
    holding.paidIn += cost;
    holding.staked += trade.worstLoss;
    // A bet for points nets the position.
    if (cost != trade.worstLoss) holding.lastNetting = event.seq;
  }
}

}  // namespace lavex
