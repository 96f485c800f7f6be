#pragma once

#include <string>
#include <string_view>

#include "engine/exchange/books.h"
#include "engine/exchange/commands.h"

namespace lavex {

// Who executes a command, when, and on which books. A command makes all its checks before its
// first post(), so a refusal changes nothing.
struct CommandContext {
  Books& books;
  const Rules& rules;
  Time now = 0;
  Id actor = kOperator;
  // Set once a check has passed only because the actor is an admin. It marks the events.
  mutable bool actsAsAdmin = false;
  // The next event's Event::textBytes.
  mutable std::int64_t textBytes = 0;

  // These refuse with Fault::notFound, also a deleted account and what the actor may not see.
  const Account& account(Id id) const;
  const Question& question(Id id) const;
  const Market& market(Id id) const;
  const Tournament& tournament(Id id) const;
  const Order& order(Id id) const;
  const Proposal& proposal(Id id) const;
  const Comment& comment(Id id) const;

  bool isAdmin() const;
  // Refuses nobody, the operator (who has no wallet) and a suspended account.
  void requireAccount() const;
  void requireAdmin(std::string_view action) const;
  // Refuses all but `owner` and admins: "only <who> or an admin can <action>".
  void requireOwner(Id owner, std::string_view who, std::string_view action) const;

  Money balance(Id account, Id currency) const;
  // Refuses unless the actor can pay `cost` for `purpose`, such as "the stake".
  void requireFunds(Money cost, Id currency, std::string_view purpose) const;
  void requireUnclaimed(Named kind, Id owner, const std::string& externalId) const;

  // Completes an event from its account, market, version, currency, amount and fact, and applies
  // it. Returns the id of what it creates, if it creates anything.
  Id post(Event event) const;
  // The same for an event of `market`, in its currency and visibility.
  Id post(const Market& market, Event event) const;
};

[[noreturn]] void refuseMissing(std::string_view kind, Id id);
[[noreturn]] void refuseInvitation();
[[noreturn]] void refuseSuspended();

}  // namespace lavex
