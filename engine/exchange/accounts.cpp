#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "engine/core/unicode.h"
#include "engine/exchange/limits.h"
#include "engine/exchange/rules.h"
#include "engine/exchange/wording.h"

namespace lavex {
namespace {

void checkName(const Desk& desk, const std::string& name, Id account) {
  checkTitle("name", name, kNameLengthMax);
  requireLegible("name", name);
  for (const std::string& key : nameClaims(name)) {
    const Id holder = desk.books.holderOf(key);
    if (holder == 0 || holder == account) continue;
    throw Refusal(Fault::conflict, "nameTaken", fmt::format("name \"{}\" is taken", name), "name");
  }
}

void checkCredential(const Desk& desk, const CredentialTerms& terms) {
  checkLine("label", terms.label, kLabelLengthMax);
  checkDeadline("expiresAt", terms.expiresAt, desk.now);
  if (terms.kind == CredentialKind::passwordReset) desk.requireAdmin("issue a password reset");
  if (terms.kind == CredentialKind::invitation) desk.requireAdmin("issue an invitation");
}

bool isUsable(const Desk& desk, Id id, CredentialKind kind) {
  const Credential* credential = desk.books.credentials.find(id);
  return credential != nullptr && credential->terms.kind == kind && credential->isValid(desk.now);
}

void requireKeeper(const Desk& desk, const Account& account, std::string_view action) {
  const bool actsAsPlatform = account.platform != 0 && account.platform == desk.actor;
  desk.requireOwner(actsAsPlatform ? account.platform : account.id, "the account itself", action);
}

// Or a platform's key would have an admin's power over everyone.
void requireNoPlatform(const Desk& desk, const Account& account) {
  const auto isServiceKey = [&](Id id) {
    return desk.books.credentials.at(id).terms.scope == Scope::service;
  };
  if (account.platform == 0 && std::ranges::none_of(account.credentials, isServiceKey)) return;
  throw Refusal(Fault::forbidden, "forbidden",
                "a platform's user, or an account with a service key, cannot be an admin");
}

void revoke(const Desk& desk, const Credential& credential) {
  desk.post({.account = credential.account, .fact = CredentialRevoked{credential.id}});
}

// Revokes the oldest session or expired credential of a kind, if the account has the most allowed.
// Each kind counts apart, so that no number of keys or invitations keeps anyone from signing in.
void makeRoomForCredential(const Desk& desk, const Account& account, CredentialKind kind) {
  if (account.credentials.size() < kCredentialsMax) return;
  std::vector<Id> held = account.credentials;
  std::erase_if(held, [&](Id id) { return desk.books.credentials.at(id).terms.kind != kind; });
  if (held.size() < kCredentialsMax) return;
  for (const Id id : held) {
    const Credential& credential = desk.books.credentials.at(id);
    if (kind == CredentialKind::session || !credential.isValid(desk.now)) {
      revoke(desk, credential);
      return;
    }
  }
  throw Refusal(Fault::conflict, "limitReached",
                fmt::format("an account can have {} {}", kCredentialsMax,
                            kind == CredentialKind::apiKey
                                ? "keys: revoke one first"
                                : "unused links of this kind: wait until one is used or expires"));
}

void signOut(const Desk& desk, const Account& account, Id keptCredential, bool revokesKeys) {
  for (const Id id : std::vector(account.credentials)) {
    const Credential& credential = desk.books.credentials.at(id);
    const CredentialKind kind = credential.terms.kind;
    if (id != keptCredential &&
        (kind == CredentialKind::apiKey ? revokesKeys : kind != CredentialKind::invitation)) {
      revoke(desk, credential);
    }
  }
}

}  // namespace

Id carryOut(const Desk& desk, const OpenAccount& command) {
  if (command.admin) desk.requireAdmin("make an admin");
  if (command.managed) desk.requireAccount();
  const Id platform = command.managed ? desk.actor : 0;
  checkName(desk, command.name, 0);
  checkLine("externalId", command.externalId, kExternalIdLengthMax);
  desk.requireUnclaimed(Named::account, platform, command.externalId);
  for (const CredentialTerms& terms : command.credentials) checkCredential(desk, terms);
  if (command.invitation != 0 && !isUsable(desk, command.invitation, CredentialKind::invitation)) {
    refuseInvitation();
  }

  const Id id = desk.books.lastSeq + 1;
  desk.post({.account = id,
             .amount = desk.rules.signUpGrant,
             .fact = AccountOpened{{.name = command.name,
                                    .admin = command.admin,
                                    .guest = command.guest,
                                    .platform = platform,
                                    .externalId = command.externalId,
                                    .passwordHash = command.passwordHash}}});
  for (const CredentialTerms& terms : command.credentials) {
    desk.post({.account = id, .fact = CredentialIssued{terms}});
  }
  if (command.invitation != 0) revoke(desk, desk.books.credentials.at(command.invitation));
  return id;
}

Id carryOut(const Desk& desk, const EditAccount& command) {
  const Account& account = desk.account(command.account);
  requireKeeper(desk, account, "change it");
  if (command.admin) desk.requireAdmin("make or unmake an admin");
  if (command.suspended) desk.requireAdmin("suspend an account");
  if (account.id == desk.actor && (command.suspended == true || command.admin == false)) {
    throw Refusal(Fault::forbidden, "forbidden", "an admin cannot lock themselves out");
  }
  if (command.admin == true) requireNoPlatform(desk, account);
  if (command.name) checkName(desk, *command.name, account.id);

  desk.post(
      {.account = account.id,
       .fact = AccountEdited{command.name, command.admin, command.suspended,
                             command.passwordHash.has_value(), command.passwordHash.value_or("")}});
  if (command.signOut) signOut(desk, account, command.keepCredential, command.revokeKeys);
  return account.id;
}

Id carryOut(const Desk& desk, const ResetPassword& command) {
  if (!isUsable(desk, command.credential, CredentialKind::passwordReset)) {
    throw Refusal(Fault::forbidden, "resetExpired",
                  "this password-reset link is used up or has expired", "token");
  }
  const Account& account = desk.account(desk.books.credentials.at(command.credential).account);
  desk.post({.account = account.id,
             .fact = AccountEdited{.passwordChanged = true, .passwordHash = command.passwordHash}});
  // Whoever else knew the old password may have made keys with it.
  signOut(desk, account, 0, true);
  return account.id;
}

Id carryOut(const Desk& desk, const IssueCredential& command) {
  const Account& account = desk.account(command.account);
  requireKeeper(desk, account, "make its keys");
  checkCredential(desk, command.terms);
  makeRoomForCredential(desk, account, command.terms.kind);
  return desk.post({.account = account.id, .fact = CredentialIssued{command.terms}});
}

Id carryOut(const Desk& desk, const RevokeCredential& command) {
  const Credential* credential = desk.books.credentials.find(command.credential);
  if (credential == nullptr || credential->revoked) refuseMissing("key", command.credential);
  // Even a suspended account can sign out.
  if (credential->account != desk.actor) {
    requireKeeper(desk, desk.account(credential->account), "revoke its keys");
  }
  revoke(desk, *credential);
  return credential->id;
}

Id carryOut(const Desk& desk, const GrantCredits& command) {
  desk.requireAdmin("grant credits");
  const Account& account = desk.account(command.account);
  if (command.amount <= Money()) refuseField("amount", "must be above 0");
  if ((desk.balance(account.id, kCredits) + command.amount).credits() > Money::kCreditsMax) {
    refuseField("amount", fmt::format("must not take the balance past {:.0f}", Money::kCreditsMax));
  }
  desk.post({.account = account.id, .amount = command.amount, .fact = CreditsGranted{}});
  return account.id;
}

}  // namespace lavex
