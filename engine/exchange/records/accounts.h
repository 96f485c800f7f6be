#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/core/money.h"
#include "engine/exchange/records/ids.h"

// The records of accounts, their secrets and their money.
namespace lavex {

// What every deleted account is called.
inline constexpr const char* kDeletedName = "Deleted account";

struct Account {
  Id id = 0;
  std::string name;
  Time createdAt = 0;
  bool admin = false;
  bool guest = false;
  bool suspended = false;
  // The account whose service key opened this one and may act for it.
  Id platform = 0;
  std::string externalId;
  // Those not revoked, oldest first.
  std::vector<Id> credentials;
  // Never in the log. Empty if the account cannot sign in with a password.
  std::string passwordHash;
  // Those that it is a member of.
  std::vector<Id> tournaments;
  // It has read its notifications up to this event.
  Seq notificationsRead = 0;
  // If so its platform may reinstate it, which it may not after an admin's suspension.
  bool suspendedByPlatform = false;
  // What counts against its quota of stored text.
  std::int64_t textBytes = 0;
  // A hash of who it is at an OpenID Connect provider. Empty if it cannot sign in through one.
  std::string identity;
  // It keeps its id, its money and its positions, but has no name of its own and no way to sign in.
  bool deleted = false;
  std::vector<Id> followedMarkets;
  std::vector<std::string> followedTopics;
};

enum class CredentialKind : std::uint8_t { apiKey, session, passwordReset, invitation };
enum class Scope : std::uint8_t { read, trade, service };

struct CredentialTerms {
  CredentialKind kind = CredentialKind::apiKey;
  Scope scope = Scope::trade;
  std::string label;
  // The secret's first few characters, by which its owner can tell it from others.
  std::string hint;
  Time expiresAt = 0;
  // The secret's hash. Never in the log.
  std::string digest;
};

struct Credential {
  Id id = 0;
  Id account = 0;
  CredentialTerms terms;
  Time createdAt = 0;
  bool revoked = false;

  bool isValid(Time now) const {
    return !revoked && (terms.expiresAt == 0 || now < terms.expiresAt);
  }
};

struct Wallet {
  Id account = 0;
  Id currency = kCredits;
  Money balance;
  // The newest event that changed the balance. Each names the one before it.
  Seq lastEntry = 0;
};

}  // namespace lavex
