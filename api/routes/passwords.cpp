#include "api/routes/passwords.h"

#include <algorithm>

#include "api/http/errors.h"
#include "api/routes/answers.h"
#include "api/routes/secret_writes.h"
#include "api/wire/ids.h"

// Changing and resetting a password, and signing out everywhere.
namespace lavex::api {
namespace {

using json::Value;

constexpr std::int64_t kResetMs = 24LL * 60 * 60 * 1000;

// No quick hash of a password may be stored, so a slow one identifies the request.
Idempotency idempotencyOf(const Call& call, const std::string& password, std::string_view secret) {
  const std::string key = call.input.idempotency({}).key;
  if (key.empty()) return {};
  return call.input.idempotency(seedFromPassword(password, digestOf({key, secret})));
}

// Refuses unless one of `candidates` is the account's password. It hashes, so it is slow.
void requirePassword(const Call& call, const Account& account,
                     const std::vector<std::string>& candidates) {
  Throttle& attempts = call.context.throttles.signInsByName;
  attempts.take(idText(account.id));
  const auto matches = [&](const std::string& candidate) {
    return passwordMatches(account.passwordHash, candidate);
  };
  if (std::ranges::none_of(candidates, matches)) {
    throw Refusal(Fault::unauthenticated, "wrongPassword", "currentPassword is wrong",
                  "currentPassword");
  }
  attempts.charge(idText(account.id), -1);
}

struct PasswordChange {
  std::string current;
  std::string password;
  std::optional<std::string> name;
};

// Checks the current password, and returns the write that replaces it. It hashes, so it is slow.
Request passwordWrite(const Call& call, const Account& account, const PasswordChange& change) {
  std::vector<std::string> candidates{change.current};
  // A repeat finds the new password in place.
  if (!call.input.idempotency({}).key.empty()) candidates.push_back(change.password);
  if (!account.guest) requirePassword(call, account, candidates);
  const EditAccount edit{.account = account.id,
                         .name = change.name,
                         .passwordHash = hashPassword(change.password),
                         .signOut = true,
                         .keepCredential = call.identity.caller->credential.id};
  return {.actor = account.id,
          .command = edit,
          .idempotency = idempotencyOf(
              call, change.password, std::string(call.identity.secret) + change.name.value_or("")),
          .passwordHash = account.passwordHash};
}

Reply changePassword(Call& call) {
  const PasswordChange change = co_await call.decode([](const Value& body) {
    return PasswordChange{readCurrentPassword(body), body["password"].text(),
                          body.optional("name", &Value::text)};
  });
  const Account account =
      co_await call.read([&](Queries& queries) { return queries.account(call.identity.actor); });
  const Request write =
      co_await call.compute([&] { return passwordWrite(call, account, change); }, Pool::passwords);
  co_await call.execute(write);
  co_return replyDone();
}

Reply signOutEverywhere(Call& call) {
  const bool keys = co_await call.decode([](const Value& body) { return body.flag("keys"); });
  const EditAccount edit{.account = call.identity.actor, .signOut = true, .revokeKeys = keys};
  co_return co_await executeAndConfirm(call, edit);
}

Reply issueReset(Call& call) {
  return issueExpiring(call, call.input.id(), CredentialKind::passwordReset, kResetMs, "token");
}

Reply resetPassword(Call& call) {
  std::string token;
  const std::string password = co_await call.decode([&](const Value& body) {
    token = body["token"].text();
    return body["password"].text();
  });
  Throttle& attempts = call.context.throttles.signIns;
  attempts.take(call.input.request.client().network);
  // The rules refuse a link that is not valid, unless this repeats the request that used it up.
  const Id link = co_await call.read([&](Queries& queries) {
    const auto found = queries.caller(digestOf({token}), call.context.service.now());
    return found ? found->credential.id : Id();
  });
  const auto hash = [&] {
    return Request{0, ResetPassword{link, hashPassword(password)},
                   idempotencyOf(call, password, token)};
  };
  const Request write = co_await call.compute(hash, Pool::passwords);
  const Receipt receipt = co_await call.execute(write);
  attempts.charge(call.input.request.client().network, -1);
  co_return co_await answerAccount(call, receipt.subject);
}

}  // namespace

std::string readCurrentPassword(const json::Value& body) {
  return body.optional("currentPassword", &Value::text).value_or("");
}

Task<Account> confirmedAccount(Call& call, const std::string& current) {
  Account account =
      co_await call.read([&](Queries& queries) { return queries.account(call.identity.actor); });
  const Caller& caller = *call.identity.caller;
  if (!account.passwordHash.empty()) {
    const auto check = [&] {
      requirePassword(call, account, {current});
      return Nothing();
    };
    co_await call.compute(check, Pool::passwords);
  } else if (caller.credential.terms.kind != CredentialKind::session &&
             caller.account.id != account.platform) {
    refuseForbidden("an account without a password cannot do this with an API key of its own");
  }
  co_return account;
}

Routes passwordRoutes() {
  return {
      {"POST", "/v1/me/password", Access::trader, changePassword},
      {"POST", "/v1/me/sign-out", Access::trader, signOutEverywhere},
      {"POST", "/v1/accounts/{id}/password-resets", Access::admin, issueReset},
      {"POST", "/v1/password-resets", Access::outsider, resetPassword},
  };
}

}  // namespace lavex::api
