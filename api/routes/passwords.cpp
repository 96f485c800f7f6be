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
  const std::string key = call.idempotency({}).key;
  if (key.empty()) return {};
  return call.idempotency(seedFromPassword(password, digestOf({key, secret})));
}

void setPassword(Call& call, const Account& account, const std::string& current,
                 const std::string& password) {
  Throttle& attempts = call.context.throttles.signInsByName;
  attempts.take(idText(account.id));
  // A repeat finds the new password in place.
  const bool isRepeat = !call.idempotency({}).key.empty();
  if (!account.guest && !passwordMatches(account.passwordHash, current) &&
      !(isRepeat && passwordMatches(account.passwordHash, password))) {
    throw Refusal(Fault::unauthenticated, "wrongPassword", "currentPassword is wrong",
                  "currentPassword");
  }
  attempts.charge(idText(account.id), -1);
  const EditAccount edit{.account = account.id,
                         .passwordHash = hashPassword(password),
                         .signOut = true,
                         .keepCredential = call.caller()->credential.id};
  call.execute({.actor = account.id,
                .command = edit,
                .idempotency = idempotencyOf(call, password, call.secret()),
                .passwordHash = account.passwordHash},
               [&call](const Receipt&) { call.replyDone(); });
}

void changePassword(Call& call) {
  const auto given = call.decode([](const Value& body) {
    return std::pair(body.optional("currentPassword", &Value::text).value_or(""),
                     body["password"].text());
  });
  call.read([&call, given](Queries& queries) {
    call.withPasswords([&call, given, account = queries.account(call.actor())] {
      setPassword(call, account, given.first, given.second);
    });
  });
}

void signOutEverywhere(Call& call) {
  const bool keys = call.decode([](const Value& body) { return body.flag("keys"); });
  executeAndConfirm(call,
                    EditAccount{.account = call.actor(), .signOut = true, .revokeKeys = keys});
}

void issueReset(Call& call) {
  issueExpiring(call, call.id(), CredentialKind::passwordReset, kResetMs, "token");
}

void resetPassword(Call& call) {
  const auto given = call.decode(
      [](const Value& body) { return std::pair(body["token"].text(), body["password"].text()); });
  call.context.throttles.signIns.take(call.request().client().network);
  call.read([&call, given](Queries& queries) {
    // The rules refuse a link that is not valid, unless this repeats the request that used it up.
    const auto link = queries.caller(digestOf({given.first}), call.context.service.now());
    call.withPasswords([&call, given, id = link ? link->credential.id : 0] {
      const auto& [token, password] = given;
      call.execute(
          {0, ResetPassword{id, hashPassword(password)}, idempotencyOf(call, password, token)},
          [&call](const Receipt& receipt) {
            call.context.throttles.signIns.charge(call.request().client().network, -1);
            answerAccount(call, receipt.subject);
          });
    });
  });
}

}  // namespace

Routes passwordRoutes() {
  return {
      {"POST", "/v1/me/password", Access::trader, changePassword},
      {"POST", "/v1/me/sign-out", Access::trader, signOutEverywhere},
      {"POST", "/v1/accounts/{id}/password-resets", Access::admin, issueReset},
      {"POST", "/v1/password-resets", Access::outsider, resetPassword},
  };
}

}  // namespace lavex::api
