#include "engine/exchange/command_context.h"

#include <fmt/core.h>

#include <utility>

#include "engine/exchange/viewer.h"

namespace lavex {
namespace {

Id visibilityOf(Books& /*books*/, const Account& /*account*/) { return kEveryone; }
Id visibilityOf(Books& /*books*/, const Question& question) { return question.visibility; }
Id visibilityOf(Books& /*books*/, const Market& market) { return market.listing->visibility; }
Id visibilityOf(Books& /*books*/, const Tournament& tournament) { return tournament.visibility(); }
template <typename OfMarket>
Id visibilityOf(Books& books, const OfMarket& record) {
  return books.markets.at(record.market).listing->visibility;
}

bool actorSees(const CommandContext& context, Id visibility) {
  if (visibility == kEveryone || context.actor == kOperator) return true;
  const Account* self = context.books.accounts.find(context.actor);
  return self != nullptr && Viewer(*self).sees(visibility);
}

template <typename Record>
const Record& existing(const CommandContext& context, Table<Id, Record>& table,
                       std::string_view kind, Id id) {
  const Record* record = table.find(id);
  if (record == nullptr || !actorSees(context, visibilityOf(context.books, *record)))
    refuseMissing(kind, id);
  return *record;
}

}  // namespace

void refuseMissing(std::string_view kind, Id id) {
  throw Refusal(Fault::notFound, "notFound", fmt::format("there is no {} {}", kind, id));
}

void refuseInvitation() {
  throw Refusal(Fault::forbidden, "invitationRequired",
                "the invitation is unknown, used up or has been replaced", "invitation");
}

void refuseSuspended() {
  throw Refusal(Fault::forbidden, "accountSuspended", "this account is suspended");
}

const Account& CommandContext::account(Id id) const {
  const Account& found = existing(*this, books.accounts, "account", id);
  if (found.deleted) refuseMissing("account", id);
  return found;
}

const Question& CommandContext::question(Id id) const {
  return existing(*this, books.questions, "question", id);
}

const Market& CommandContext::market(Id id) const {
  return existing(*this, books.markets, "market", id);
}

const Tournament& CommandContext::tournament(Id id) const {
  return existing(*this, books.tournaments, "tournament", id);
}

const Order& CommandContext::order(Id id) const {
  return existing(*this, books.orders, "order", id);
}

const Proposal& CommandContext::proposal(Id id) const {
  return existing(*this, books.proposals, "proposal", id);
}

const Comment& CommandContext::comment(Id id) const {
  return existing(*this, books.comments, "comment", id);
}

bool CommandContext::isAdmin() const {
  if (actor == kOperator) return true;
  const Account* self = books.accounts.find(actor);
  return self != nullptr && self->admin && !self->suspended;
}

void CommandContext::requireAccount() const {
  const Account* self = books.accounts.find(actor);
  if (self == nullptr || self->deleted) {
    throw Refusal(Fault::unauthenticated, "unauthenticated", "this needs an account");
  }
  if (self->suspended) refuseSuspended();
}

void CommandContext::requireAdmin(std::string_view action) const {
  actsAsAdmin = isAdmin();
  if (actsAsAdmin) return;
  requireAccount();
  throw Refusal(Fault::forbidden, "forbidden", fmt::format("only an admin can {}", action));
}

void CommandContext::requireOwner(Id owner, std::string_view who, std::string_view action) const {
  if (actor == kOperator) return;
  requireAccount();
  if (actor == owner) return;
  actsAsAdmin = isAdmin();
  if (actsAsAdmin) return;
  throw Refusal(Fault::forbidden, "forbidden",
                fmt::format("only {} or an admin can {}", who, action));
}

Money CommandContext::balance(Id account, Id currency) const {
  const Wallet* wallet = books.wallets.find({account, currency});
  return wallet == nullptr ? Money() : wallet->balance;
}

void CommandContext::requireFunds(Money cost, Id currency, std::string_view purpose) const {
  const Money held = balance(actor, currency);
  if (cost <= held) return;
  throw Refusal(
      Fault::conflict, "insufficientFunds",
      fmt::format("{} is {} credits, and your balance is {}", purpose, cost.text(), held.text()));
}

void CommandContext::requireUnclaimed(Named kind, Id owner, const std::string& externalId) const {
  if (externalId.empty()) return;
  const Id holder = books.holderOf(externalIdClaim(kind, owner, externalId));
  if (holder == 0) return;
  throw Refusal(Fault::conflict, "externalIdTaken",
                fmt::format("externalId is already that of {}", holder), "externalId");
}

Id CommandContext::post(Event event) const {
  event.seq = books.lastSeq + 1;
  event.at = now;
  event.actor = actor;
  event.byAdmin = actsAsAdmin;
  if (const Account* concerned = books.accounts.find(event.account)) {
    event.platform = concerned->platform;
  }
  event.textBytes = std::exchange(textBytes, 0);
  if (event.isEntry()) {
    const Wallet* wallet = books.wallets.find({event.account, event.currency});
    event.balance = (wallet == nullptr ? Money() : wallet->balance) + event.amount;
    event.previousEntry = wallet == nullptr ? 0 : wallet->lastEntry;
  }
  books.apply(std::move(event));
  return idCreatedBy(books.lastSeq);
}

Id CommandContext::post(const Market& market, Event event) const {
  event.market = market.id;
  event.currency = market.listing->currency;
  event.visibility = market.listing->visibility;
  if (market.listing->cap) std::swap(event.amount, event.notional);
  return post(std::move(event));
}

}  // namespace lavex
