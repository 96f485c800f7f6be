#include "api/routes/sessions.h"

#include <fmt/core.h>

#include "api/app/admission.h"
#include "api/http/errors.h"
#include "api/routes/answers.h"
#include "api/wire/ids.h"

// Signing in and out.
namespace lavex::api {
namespace {

constexpr std::int64_t kSessionSeconds = 30LL * 24 * 60 * 60;

Reply signIn(Call& call) {
  call.input.requirePage();
  std::string password;
  const std::string name = co_await call.decode([&](const json::Value& body) {
    std::string given = body["name"].text();
    password = body["password"].text();
    return given;
  });
  // Each try is counted as a failure, and refunded if it succeeds.
  Throttles& throttles = call.context.throttles;
  throttles.signIns.take(call.input.request.client().network);
  const Account account = co_await call.read(
      [&](Queries& queries) { return queries.accountNamed(name).value_or(Account()); });
  if (account.id != 0) throttles.signInsByName.take(idText(account.id));
  const bool matches = co_await call.compute(
      [&] { return passwordMatches(account.passwordHash, password); }, Pool::passwords);
  if (!matches)
    throw Refusal(Fault::unauthenticated, "wrongPassword", "the name or the password is wrong");
  throttles.signIns.charge(call.input.request.client().network, -1);
  throttles.signInsByName.charge(idText(account.id), -1);

  const Secret session = makeSession(call, randomSeed());
  const Request write{.actor = account.id,
                      .command = IssueCredential{account.id, session.terms},
                      .passwordHash = account.passwordHash};
  co_return co_await startSession(call, write, session.text);
}

Reply getSession(Call& call) {
  return answer(call, [account = call.identity.actor](Queries& queries, json::Writer& out) {
    if (account == 0) return;
    out.key("account").object(
        [&] { RecordWriter(queries, out).account(queries.account(account)); });
  });
}

Reply signOut(Call& call) {
  const Credential& credential = call.identity.caller->credential;
  if (credential.terms.kind != CredentialKind::session) {
    refuseForbidden("a key is revoked at /v1/me/keys, not signed out");
  }
  http::Response response = co_await executeAndConfirm(call, RevokeCredential{credential.id});
  setSessionCookie(call, response, {});
  co_return response;
}

}  // namespace

Secret makeSession(const Call& call, std::string_view seed) {
  Secret session = makeSecret(CredentialKind::session, seed);
  session.terms.expiresAt = call.context.service.now() + 1000 * kSessionSeconds;
  return session;
}

void setCookie(const Call& call, http::Response& response, std::string_view name,
               std::string_view value, std::int64_t lifeSeconds) {
  response.headers.emplace_back(
      "Set-Cookie", fmt::format("{}={}; Path=/; Max-Age={}; HttpOnly; SameSite=Lax{}", name, value,
                                value.empty() ? 0 : lifeSeconds,
                                call.input.request.client().overTls ? "; Secure" : ""));
}

void setSessionCookie(const Call& call, http::Response& response, std::string_view token) {
  setCookie(call, response, kSessionCookie, token, kSessionSeconds);
}

Reply startSession(Call& call, const Request& write, const std::string& token) {
  const Receipt receipt = co_await call.execute(write);
  const Id account = write.actor != 0 ? write.actor : receipt.subject;
  http::Response response = co_await answerAccount(call, account);
  setSessionCookie(call, response, token);
  co_return response;
}

Routes sessionRoutes() {
  return {
      {"GET", "/v1/session", Access::outsider, getSession},
      {"POST", "/v1/session", Access::outsider, signIn},
      {"DELETE", "/v1/session", Access::trader, signOut},
  };
}

}  // namespace lavex::api
