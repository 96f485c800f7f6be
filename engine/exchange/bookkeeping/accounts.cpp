#include <vector>

#include "engine/exchange/bookkeeping/facts.h"

namespace lavex {
namespace {

void claimName(Books& books, const Account& account) {
  const auto [spelled, folded] = nameClaims(account.name, account.platform);
  books.claims.add(spelled, {spelled, account.id});
  if (books.holderOf(folded) == 0) books.claims.add(folded, {folded, account.id});
}

void releaseName(Books& books, const Account& account) {
  for (const std::string& key : nameClaims(account.name, account.platform)) {
    if (books.holderOf(key) == account.id) books.claims.add(key, {key, 0});
  }
}

void setIdentity(Books& books, Account& account, const std::string& identity) {
  const auto giveTo = [&](Id holder) {
    const std::string key = identityClaim(account.identity);
    if (!account.identity.empty()) books.claims.add(key, {key, holder});
  };
  giveTo(0);
  account.identity = identity;
  giveTo(account.id);
  if (!identity.empty()) account.guest = false;
}

void markDeleted(Books& books, Account& account) {
  releaseName(books, account);
  setIdentity(books, account, "");
  if (!account.externalId.empty()) {
    const std::string key = externalIdClaim(Named::account, account.platform, account.externalId);
    books.claims.add(key, {key, 0});
  }
  account.name = kDeletedName;
  account.externalId.clear();
  account.passwordHash.clear();
  account.deleted = true;
}

}  // namespace

void applyFact(Books& books, const Event& event, const AccountOpened& fact) {
  Account& account = books.accounts.add(event.createdId(), fact.account);
  account.id = event.createdId();
  account.createdAt = event.at;
  claimName(books, account);
  setIdentity(books, account, fact.account.identity);
  claimExternalId(books, event, Named::account, account.platform, account.externalId);
}

void applyFact(Books& books, const Event& event, const AccountEdited& fact) {
  Account& account = books.accounts.edit(event.account);
  if (fact.name) {
    releaseName(books, account);
    account.name = *fact.name;
    claimName(books, account);
  }
  account.admin = fact.admin.value_or(account.admin);
  if (fact.suspended) {
    account.suspended = *fact.suspended;
    account.suspendedByPlatform =
        account.suspended && event.platform != 0 && event.actor == event.platform;
  }
  if (fact.passwordChanged) {
    account.passwordHash = fact.passwordHash;
    account.guest = false;
  }
  if (fact.identity) setIdentity(books, account, *fact.identity);
  if (fact.deleted) markDeleted(books, account);
}

void applyFact(Books& books, const Event& event, const CredentialIssued& fact) {
  books.credentials.add(event.createdId(),
                        {event.createdId(), event.account, fact.terms, event.at});
  books.accounts.edit(event.account).credentials.push_back(event.createdId());
}

void applyFact(Books& books, const Event& event, const CredentialRevoked& fact) {
  books.credentials.edit(fact.credential).revoked = true;
  std::erase(books.accounts.edit(event.account).credentials, fact.credential);
}

void applyFact(Books& /*books*/, const Event& /*event*/, const CreditsGranted& /*fact*/) {}

void applyFact(Books& /*books*/, const Event& /*event*/, const CreditsTransferred& /*fact*/) {}

void applyFact(Books& /*books*/, const Event& /*event*/, const WebhookSet& /*fact*/) {}

}  // namespace lavex
