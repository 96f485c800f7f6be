#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "engine/core/unicode.h"
#include "engine/exchange/limits.h"
#include "engine/exchange/orders.h"
#include "engine/exchange/rules.h"
#include "engine/exchange/wording.h"

namespace lavex {
namespace {

// Whether the name could pass for the exchange's own, or for that of a deleted account.
bool isReserved(const std::string& name) {
  const auto plain = [](std::string_view text) { return lettersAndDigits(searchable(text)); };
  const std::string letters = plain(name);
  return letters.starts_with("lavex") || letters == plain(kDeletedName);
}

// `account` is 0 for one that is being opened.
void checkName(const CommandContext& context, const std::string& name, Id account, Id platform) {
  checkTitle("name", name, kNameLengthMax);
  requireLegible("name", name);
  if (context.actor != kOperator && isReserved(name)) {
    throw Refusal(Fault::conflict, "nameTaken", fmt::format("name \"{}\" is reserved", name),
                  "name");
  }
  for (const std::string& key : nameClaims(name, platform)) {
    const Id holder = context.books.holderOf(key);
    if (holder == 0 || holder == account) continue;
    throw Refusal(Fault::conflict, "nameTaken", fmt::format("name \"{}\" is taken", name), "name");
  }
}

void checkIdentity(const CommandContext& context, const std::string& identity,
                   const Account& account) {
  if (identity == account.identity) return;
  if (identity.empty()) {
    if (!account.passwordHash.empty()) return;
    throw Refusal(Fault::forbidden, "forbidden",
                  "an account without a password needs its provider to sign in");
  }
  if (!account.identity.empty()) {
    throw Refusal(Fault::conflict, "identityTaken",
                  "this account is already connected to another user of the provider");
  }
  if (context.books.holderOf(identityClaim(identity)) != 0) {
    throw Refusal(Fault::conflict, "identityTaken",
                  "this user of the provider already has an account here");
  }
}

void checkCredential(const CommandContext& context, const CredentialTerms& terms) {
  checkLine("label", terms.label, kLabelLengthMax);
  checkDeadline("expiresAt", terms.expiresAt, context.now);
  if (terms.kind == CredentialKind::passwordReset) context.requireAdmin("issue a password reset");
  if (terms.kind == CredentialKind::invitation) context.requireAdmin("issue an invitation");
}

bool isUsable(const CommandContext& context, Id id, CredentialKind kind) {
  const Credential* credential = context.books.credentials.find(id);
  return credential != nullptr && credential->terms.kind == kind &&
         credential->isValid(context.now);
}

const Account& accountEvenIfDeleted(const CommandContext& context, Id id) {
  const Account* account = context.books.accounts.find(id);
  if (account == nullptr) refuseMissing("account", id);
  return *account;
}

bool isActorsUser(const CommandContext& context, const Account& account) {
  return account.platform != 0 && account.platform == context.actor;
}

void requireSelfOrPlatform(const CommandContext& context, const Account& account,
                           std::string_view action) {
  context.requireOwner(isActorsUser(context, account) ? account.platform : account.id,
                       "the account itself", action);
}

void requireMaySuspend(const CommandContext& context, const Account& account) {
  if (!isActorsUser(context, account)) return context.requireAdmin("suspend an account");
  if (account.suspended && !account.suspendedByPlatform)
    context.requireAdmin("change a suspension that an admin made");
}

void requireRoomFor(const CommandContext& context, Id account, Money amount) {
  if ((context.balance(account, kCredits) + amount).credits() <= Money::kCreditsMax) return;
  refuseField("amount", fmt::format("must not take the balance past {:.0f}", Money::kCreditsMax));
}

bool hasServiceKey(const CommandContext& context, const Account& account) {
  return std::ranges::any_of(account.credentials, [&](Id id) {
    return context.books.credentials.at(id).terms.scope == Scope::service;
  });
}

// A platform's user cannot be an admin, because the service key can act as them.
void requireNoPlatform(const CommandContext& context, const Account& account) {
  if (account.platform == 0 && !hasServiceKey(context, account)) return;
  throw Refusal(Fault::forbidden, "forbidden",
                "a platform's user, or an account with a service key, cannot be an admin");
}

void revoke(const CommandContext& context, const Credential& credential) {
  context.post({.account = credential.account, .fact = CredentialRevoked{credential.id}});
}

// Revokes the oldest session or expired credential of a kind, if the account has the most allowed.
// Each kind counts apart, so that no number of keys or invitations keeps anyone from signing in.
void makeRoomForCredential(const CommandContext& context, const Account& account,
                           CredentialKind kind) {
  if (account.credentials.size() < kCredentialsMax) return;
  std::vector<Id> held = account.credentials;
  std::erase_if(held, [&](Id id) { return context.books.credentials.at(id).terms.kind != kind; });
  if (held.size() < kCredentialsMax) return;
  for (const Id id : held) {
    const Credential& credential = context.books.credentials.at(id);
    if (kind == CredentialKind::session || !credential.isValid(context.now)) {
      revoke(context, credential);
      return;
    }
  }
  throw Refusal(Fault::conflict, "limitReached",
                fmt::format("an account can have {} {}", kCredentialsMax,
                            kind == CredentialKind::apiKey
                                ? "keys: revoke one first"
                                : "unused links of this kind: wait until one is used or expires"));
}

void signOut(const CommandContext& context, const Account& account, Id keptCredential,
             bool revokesKeys) {
  for (const Id id : std::vector(account.credentials)) {
    const Credential& credential = context.books.credentials.at(id);
    const CredentialKind kind = credential.terms.kind;
    if (id != keptCredential &&
        (kind == CredentialKind::apiKey ? revokesKeys : kind != CredentialKind::invitation)) {
      revoke(context, credential);
    }
  }
}

}  // namespace

Id execute(const CommandContext& context, const OpenAccount& command) {
  if (command.admin) context.requireAdmin("make an admin");
  if (command.managed) context.requireAccount();
  const Id platform = command.managed ? context.actor : 0;
  checkIdentity(context, command.identity, {});
  checkName(context, command.name, 0, platform);
  checkLine("externalId", command.externalId, kExternalIdLengthMax);
  context.requireUnclaimed(Named::account, platform, command.externalId);
  for (const CredentialTerms& terms : command.credentials) checkCredential(context, terms);
  if (command.invitation != 0 &&
      !isUsable(context, command.invitation, CredentialKind::invitation)) {
    refuseInvitation();
  }

  const Id id = context.books.nextId();
  context.post({.account = id,
                .amount = command.isGranted ? context.rules.signUpGrant : Money(),
                .fact = AccountOpened{{.name = command.name,
                                       .admin = command.admin,
                                       .guest = command.guest,
                                       .platform = platform,
                                       .externalId = command.externalId,
                                       .passwordHash = command.passwordHash,
                                       .identity = command.identity}},
                .platform = platform});
  for (const CredentialTerms& terms : command.credentials) {
    context.post({.account = id, .fact = CredentialIssued{terms}});
  }
  if (command.invitation != 0) revoke(context, context.books.credentials.at(command.invitation));
  return id;
}

Id execute(const CommandContext& context, const EditAccount& command) {
  const Account& account = context.account(command.account);
  requireSelfOrPlatform(context, account, "change it");
  if (command.admin) context.requireAdmin("make or unmake an admin");
  if (command.suspended) requireMaySuspend(context, account);
  if (account.id == context.actor && (command.suspended == true || command.admin == false)) {
    throw Refusal(Fault::forbidden, "forbidden", "an admin cannot lock themselves out");
  }
  if (command.admin == true) requireNoPlatform(context, account);
  if (command.identity) checkIdentity(context, *command.identity, account);
  if (command.name) checkName(context, *command.name, account.id, account.platform);

  context.post({.account = account.id,
                .fact = AccountEdited{command.name, command.admin, command.suspended,
                                      command.passwordHash.has_value(),
                                      command.passwordHash.value_or(""), command.identity}});
  if (command.signOut) signOut(context, account, command.keepCredential, command.revokeKeys);
  return account.id;
}

Id execute(const CommandContext& context, const DeleteAccount& command) {
  const Account& account = accountEvenIfDeleted(context, command.account);
  requireSelfOrPlatform(context, account, "delete it");
  if (account.admin) {
    throw Refusal(Fault::forbidden, "forbidden",
                  "an admin's account cannot be deleted until another admin has demoted it");
  }
  if (hasServiceKey(context, account)) {
    throw Refusal(Fault::forbidden, "forbidden",
                  "a platform's account cannot be deleted until its service keys are revoked");
  }

  for (const Id market : command.markets)
    endOrdersOf(context, context.books.markets.at(market), account.id);
  if (account.deleted) return account.id;
  for (const Id id : std::vector(account.credentials))
    revoke(context, context.books.credentials.at(id));
  context.post({.account = account.id, .fact = AccountEdited{.deleted = true}});
  return account.id;
}

Id execute(const CommandContext& context, const ResetPassword& command) {
  if (!isUsable(context, command.credential, CredentialKind::passwordReset)) {
    throw Refusal(Fault::forbidden, "resetExpired",
                  "this password-reset link is used up or has expired", "token");
  }
  const Account& account =
      context.account(context.books.credentials.at(command.credential).account);
  // It could not sign in, so the link is kept for when it is reinstated.
  if (account.suspended) refuseSuspended();
  // Whoever else knew the old password may have connected an identity or made keys with it.
  context.post(
      {.account = account.id,
       .fact = AccountEdited{
           .passwordChanged = true, .passwordHash = command.passwordHash, .identity = ""}});
  signOut(context, account, 0, true);
  return account.id;
}

Id execute(const CommandContext& context, const IssueCredential& command) {
  const Account& account = context.account(command.account);
  requireSelfOrPlatform(context, account, "make its keys");
  checkCredential(context, command.terms);
  if (command.terms.kind == CredentialKind::passwordReset && account.platform != 0) {
    throw Refusal(Fault::forbidden, "forbidden",
                  "a platform's user has no password, and signs in through the platform");
  }
  makeRoomForCredential(context, account, command.terms.kind);
  return context.post({.account = account.id, .fact = CredentialIssued{command.terms}});
}

Id execute(const CommandContext& context, const RevokeCredential& command) {
  const Credential* credential = context.books.credentials.find(command.credential);
  if (credential == nullptr || credential->revoked) refuseMissing("key", command.credential);
  // Even a suspended account can sign out.
  if (credential->account != context.actor) {
    requireSelfOrPlatform(context, context.account(credential->account), "revoke its keys");
  }
  revoke(context, *credential);
  return credential->id;
}

Id execute(const CommandContext& context, const GrantCredits& command) {
  context.requireAdmin("grant credits");
  const Account& account = context.account(command.account);
  if (command.amount <= Money()) refuseField("amount", "must be above 0");
  requireRoomFor(context, account.id, command.amount);
  context.post({.account = account.id, .amount = command.amount, .fact = CreditsGranted{}});
  return account.id;
}

Id execute(const CommandContext& context, const TransferCredits& command) {
  context.requireAccount();
  const bool isToUser = command.amount > Money();
  // A platform can take back what is left in a deleted account, or is paid into it later.
  const Account& user =
      isToUser ? context.account(command.account) : accountEvenIfDeleted(context, command.account);
  if (!isActorsUser(context, user)) {
    throw Refusal(Fault::forbidden, "forbidden",
                  "a platform moves credits only to and from the accounts that it opened");
  }
  if (command.amount == Money()) refuseField("amount", "must not be 0");
  const Id payer = isToUser ? context.actor : user.id;
  const Id payee = isToUser ? user.id : context.actor;
  const Money amount = isToUser ? command.amount : -command.amount;
  if (const Money held = context.balance(payer, kCredits); held < amount) {
    throw Refusal(Fault::conflict, "insufficientFunds",
                  fmt::format("the transfer is {} credits, and the {} balance is {}", amount.text(),
                              isToUser ? "platform's" : "user's", held.text()));
  }
  requireRoomFor(context, payee, amount);
  context.post({.account = payer, .amount = -amount, .fact = CreditsTransferred{payee}});
  context.post({.account = payee, .amount = amount, .fact = CreditsTransferred{payer}});
  return user.id;
}

Id execute(const CommandContext& context, const SetWebhook& command) {
  context.requireAdmin("set a webhook");
  const Account& account = accountEvenIfDeleted(context, command.account);
  checkLine("url", command.url, kUrlLengthMax);
  context.post({.account = account.id,
                .fact = WebhookSet{!command.url.empty(), command.url, command.secret}});
  return account.id;
}

}  // namespace lavex
