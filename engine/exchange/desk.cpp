#include "engine/exchange/desk.h"

#include <fmt/core.h>

#include <utility>

namespace lavex {
namespace {

template <typename Record>
const Record& existing(Table<Id, Record>& table, std::string_view kind, Id id) {
  const Record* record = table.find(id);
  if (record == nullptr) refuseMissing(kind, id);
  return *record;
}

}  // namespace

void refuseMissing(std::string_view kind, Id id) {
  throw Refusal(Fault::notFound, "notFound", fmt::format("there is no {} {}", kind, id));
}

const Account& Desk::account(Id id) const { return existing(books.accounts, "account", id); }

const Question& Desk::question(Id id) const { return existing(books.questions, "question", id); }

const Market& Desk::market(Id id) const { return existing(books.markets, "market", id); }

bool Desk::isAdmin() const {
  if (actor == kOperator) return true;
  const Account* self = books.accounts.find(actor);
  return self != nullptr && self->admin && !self->suspended;
}

void Desk::requireAccount() const {
  const Account* self = books.accounts.find(actor);
  if (self == nullptr) {
    throw Refusal(Fault::unauthenticated, "unauthenticated", "this needs an account");
  }
  if (self->suspended) {
    throw Refusal(Fault::forbidden, "accountSuspended", "this account is suspended");
  }
}

void Desk::requireAdmin(std::string_view action) const {
  if (isAdmin()) return;
  requireAccount();
  throw Refusal(Fault::forbidden, "forbidden", fmt::format("only an admin can {}", action));
}

void Desk::requireOwner(Id owner, std::string_view who, std::string_view action) const {
  if (isAdmin()) return;
  requireAccount();
  if (actor == owner) return;
  throw Refusal(Fault::forbidden, "forbidden",
                fmt::format("only {} or an admin can {}", who, action));
}

Money Desk::balance(Id account, Id currency) const {
  const Wallet* wallet = books.wallets.find({account, currency});
  return wallet == nullptr ? Money() : wallet->balance;
}

void Desk::requireFunds(Money cost, Id currency, std::string_view purpose) const {
  const Money held = balance(actor, currency);
  if (cost <= held) return;
  throw Refusal(
      Fault::conflict, "insufficientFunds",
      fmt::format("{} is {} credits, and your balance is {}", purpose, cost.text(), held.text()));
}

void Desk::requireUnclaimed(Named kind, Id owner, const std::string& externalId) const {
  if (externalId.empty()) return;
  const Claim* claim = books.claims.find(externalIdClaim(kind, owner, externalId));
  if (claim == nullptr) return;
  throw Refusal(Fault::conflict, "externalIdTaken",
                fmt::format("externalId is already that of {}", claim->holder), "externalId");
}

Seq Desk::post(Event event) const {
  event.seq = books.lastSeq + 1;
  event.at = now;
  event.actor = actor;
  if (event.isEntry()) {
    const Wallet* wallet = books.wallets.find({event.account, event.currency});
    event.balance = (wallet == nullptr ? Money() : wallet->balance) + event.amount;
    event.previousEntry = wallet == nullptr ? 0 : wallet->lastEntry;
  }
  books.apply(std::move(event));
  return books.lastSeq;
}

Seq Desk::post(const Market& market, Event event) const {
  event.market = market.id;
  event.currency = market.listing->currency;
  return post(std::move(event));
}

}  // namespace lavex
