#include "api/routes/sessions.h"

#include <fmt/core.h>

#include "api/http/errors.h"
#include "api/routes/answers.h"
#include "api/wire/ids.h"

// Signing in and out.
namespace lavex::api {
namespace {

constexpr std::int64_t kSessionSeconds = 30LL * 24 * 60 * 60;

void checkPassword(Call& call, const Account& account, const std::string& password) {
  Throttles& throttles = call.context.throttles;
  if (account.id != 0) throttles.signInsByName.take(idText(account.id));
  if (!passwordMatches(account.passwordHash, password)) {
    throw Refusal(Fault::unauthenticated, "wrongPassword", "the name or the password is wrong");
  }
  throttles.signIns.charge(call.request().client().network, -1);
  throttles.signInsByName.charge(idText(account.id), -1);
  const Secret session = makeSession(call, randomSeed());
  startSession(call,
               {.actor = account.id,
                .command = IssueCredential{account.id, session.terms},
                .passwordHash = account.passwordHash},
               session.text);
}

void signIn(Call& call) {
  call.requirePage();
  const auto given = call.decode([](const json::Value& body) {
    return std::pair(body["name"].text(), body["password"].text());
  });
  call.context.throttles.signIns.take(call.request().client().network);
  call.read([&call, given](Queries& queries) {
    call.withPasswords(
        [&call, given, account = queries.accountNamed(given.first).value_or(Account())] {
          checkPassword(call, account, given.second);
        });
  });
}

void getSession(Call& call) {
  call.answer([account = call.actor()](Queries& queries, json::Writer& out) {
    if (account == 0) return;
    out.key("account").object(
        [&] { RecordWriter(queries, out).account(queries.account(account)); });
  });
}

void signOut(Call& call) {
  const Credential& credential = call.caller()->credential;
  if (credential.terms.kind != CredentialKind::session) {
    refuseForbidden("a key is revoked at /v1/me/keys, not signed out");
  }
  setSessionCookie(call, {});
  executeAndConfirm(call, RevokeCredential{credential.id});
}

}  // namespace

Secret makeSession(const Call& call, std::string_view seed) {
  Secret session = makeSecret(CredentialKind::session, seed);
  session.terms.expiresAt = call.context.service.now() + 1000 * kSessionSeconds;
  return session;
}

void setSessionCookie(Call& call, std::string_view token) {
  call.addHeader("Set-Cookie",
                 fmt::format("{}={}; Path=/; Max-Age={}; HttpOnly; SameSite=Lax{}", kSessionCookie,
                             token, token.empty() ? 0 : kSessionSeconds,
                             call.request().client().overTls ? "; Secure" : ""));
}

void startSession(Call& call, Request write, const std::string& token) {
  const Id actor = write.actor;
  call.execute(std::move(write), [&call, actor, token](const Receipt& receipt) {
    setSessionCookie(call, token);
    answerAccount(call, actor != 0 ? actor : receipt.subject);
  });
}

Routes sessionRoutes() {
  return {
      {"GET", "/v1/session", Access::outsider, getSession},
      {"POST", "/v1/session", Access::outsider, signIn},
      {"DELETE", "/v1/session", Access::trader, signOut},
  };
}

}  // namespace lavex::api
