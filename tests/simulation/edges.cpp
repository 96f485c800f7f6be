#include "tests/simulation/edges.h"

#include <fmt/core.h>

#include <stdexcept>

namespace lavex::simulation {
namespace {

Money walletOf(Books& books, Id account, Id currency) {
  const Wallet* wallet = books.wallets.find({account, currency});
  return wallet == nullptr ? Money() : wallet->balance;
}

}  // namespace

void Edges::count(Books& books, const Event& event) {
  if (event.is<AccountOpened, CreditsGranted>()) issued_[kCredits] += event.amount;
  if (event.is<MemberJoined>()) {
    if (!joined_.emplace(event.currency, event.account).second) {
      throw std::runtime_error("a member joined twice");
    }
    issued_[event.currency] += books.tournaments.at(event.currency).bankroll.value_or(Money());
  }
  if (event.is<HouseDeposited, HouseRepaid>()) issued_[event.currency] -= event.amount;
  if (event.is<LiquidityRaised>() && event.byAdmin) issued_[kCredits] -= event.amount;
  if (event.is<FunderRepaid>() && event.account == kMint) issued_[kCredits] -= event.amount;
  if (!event.is<MarketOpened, IndicatorAdded, LiquidityRaised, MarketSettled>()) return;
  const Listing& listing = *books.markets.at(event.market).listing;
  if (listing.currency != kCredits && !listing.cap) issued_[listing.currency] -= event.amount;
}

void Edges::notice(Workload& workload, const Event& event) {
  Books& books = workload.books();
  count(books, event);
  std::map<Id, Money> held;
  for (const Id id : workload.unsettledMarkets()) {
    const Market& market = books.markets.at(id);
    Money& total = held[market.listing->currency];
    total += market.pot;
    if (market.listing->cap) continue;
    for (const Order& order : market.orders) total += order.unspent();
  }
  for (const auto& [currency, issued] : issued_) {
    for (const Id account : workload.accounts()) {
      const Money balance = walletOf(books, account, currency);
      held[currency] += balance;
      if (currency != kCredits && balance != Money() && !joined_.contains({currency, account})) {
        throw std::runtime_error(fmt::format("outsider {} holds currency {}", account, currency));
      }
    }
    if (held[currency] == issued && walletOf(books, kMint, currency) == -issued) continue;
    throw std::runtime_error(fmt::format("currency {}: {} was issued, and {} is held", currency,
                                         issued.text(), held[currency].text()));
  }
}

}  // namespace lavex::simulation
