#pragma once

#include <array>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/exchange/events.h"
#include "engine/exchange/table.h"

namespace lavex {

// A name that only one thing may have.
struct Claim {
  std::string key;
  // 0 once it is given up.
  Id holder = 0;
};

// The keys of an account's name: as spelled, but for the case of ASCII letters, and folded(). A new
// name needs both free. Stored names may fold alike, and the first key then tells them apart.
// Each platform's users have a name space of their own.
std::array<std::string, 2> nameClaims(std::string_view name, Id platform = 0);
std::string externalIdClaim(Named kind, Id owner, std::string_view externalId);
std::string identityClaim(std::string_view identity);

// The state of an exchange. Only apply() changes it.
struct Books {
  Table<Id, Account> accounts;
  Table<Id, Credential> credentials;
  // By account and currency.
  Table<std::pair<Id, Id>, Wallet> wallets;
  Table<Id, Question> questions;
  Table<Id, Market> markets;
  // By market and account.
  Table<std::pair<Id, Id>, Holding> holdings;
  Table<Id, Proposal> proposals;
  Table<Id, Order> orders;
  Table<std::string, Claim> claims;
  Table<Id, Tournament> tournaments;
  // By tournament and account.
  Table<std::pair<Id, Id>, Member> members;
  Table<Id, Comment> comments;

  Seq lastSeq = 0;
  // The events applied since the owner last took them.
  std::vector<Event> journal;

  template <typename Visit>
  void eachTable(const Visit& visit) {
    visit(accounts);
    visit(credentials);
    visit(wallets);
    visit(questions);
    visit(markets);
    visit(holdings);
    visit(proposals);
    visit(orders);
    visit(claims);
    visit(tournaments);
    visit(members);
    visit(comments);
  }

  // The id of what the next event creates.
  Id nextId() const { return idCreatedBy(lastSeq + 1); }
  // 0 if nothing has the claim.
  Id holderOf(const std::string& key);

  // Throws std::logic_error, and leaves the books unusable, if the event does not follow from
  // them or would take a balance or a pot below zero.
  void apply(Event event);
};

// The state that an event with a version leads to. `before` is null for a market's opening.
StatePtr stateAfter(const StatePtr& before, const Event& event);

// What a trade does to its holding.
void recordTrade(Holding& holding, const Event& event);

}  // namespace lavex
