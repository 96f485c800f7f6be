#include <fmt/core.h>

#include "api/http/errors.h"
#include "api/oidc/provider.h"
#include "api/routes/answers.h"
#include "api/routes/passwords.h"
#include "api/routes/sessions.h"
#include "api/routes/sign_ups.h"

// Signing in through an OpenID Connect provider. The page keeps the ID token while it asks a
// newcomer for a name. The token is of no use without the cookie of the browser that began.
namespace lavex::api {
namespace {

constexpr std::string_view kAttemptCookie = "lavex_oidc";
constexpr std::int64_t kAttemptSeconds = 30LL * 60;

struct OidcUser {
  oidc::User user;
  std::optional<Account> account;
};

// What a page sends with an ID token.
struct OidcForm {
  std::string idToken;
  std::optional<std::string> name;
  std::string invitation;
  std::string currentPassword;
};

oidc::Attempt attemptWith(const Call& call, std::string_view seed) {
  call.input.requirePage();
  if (!call.context.oidcProvider) refuseForbidden("this server has no OpenID Connect provider");
  if (seed.empty()) oidc::refuseSignIn("this browser has no sign-in under way");
  // The provider refuses any address but those registered with it, so Host needs no check.
  const http::Request& request = call.input.request;
  return {std::string(seed),
          fmt::format("{}://{}/oidc", request.client().overTls ? "https" : "http",
                      request.header("Host")),
          call.context.service.now()};
}

oidc::Attempt attemptUnderWay(const Call& call) {
  return attemptWith(call, call.input.request.cookie(kAttemptCookie));
}

// `work(provider)`. Each try is counted as a failure, and refunded if it succeeds.
template <class Work>
auto askProvider(Call& call, const Work& work) {
  const auto counted = [&call, &work] {
    Throttle& attempts = call.context.throttles.oidcFailures;
    attempts.take(call.input.request.client().network);
    auto result = work(*call.context.oidcProvider);
    attempts.charge(call.input.request.client().network, -1);
    return result;
  };
  return call.compute(counted, Pool::identifying);
}

Task<OidcUser> userOfToken(Call& call, const std::string& idToken) {
  const oidc::Attempt attempt = attemptUnderWay(call);
  const auto verify = [&](oidc::Provider& provider) { return provider.verify(attempt, idToken); };
  OidcUser found;
  found.user = co_await askProvider(call, verify);
  found.account = co_await call.read(
      [&](Queries& queries) { return queries.accountWithIdentity(found.user.identity); });
  co_return found;
}

Reply beginOidc(Call& call) {
  co_await call.decode([](const json::Value&) { return Nothing(); });
  const oidc::Attempt attempt = attemptWith(call, randomSeed());
  const auto locate = [&](oidc::Provider& provider) { return provider.authorizationUrl(attempt); };
  const std::string url = co_await askProvider(call, locate);
  http::Response response = reply([&](json::Writer& out) { out.field("url", url); });
  setCookie(call, response, kAttemptCookie, attempt.seed, kAttemptSeconds);
  co_return response;
}

Reply redeemOidcCode(Call& call) {
  std::string state;
  const std::string code = co_await call.decode([&](const json::Value& body) {
    state = body["state"].text();
    return body["code"].text();
  });
  const oidc::Attempt attempt = attemptUnderWay(call);
  const auto redeem = [&](oidc::Provider& provider) {
    return provider.redeem(attempt, code, state);
  };
  const std::string idToken = co_await askProvider(call, redeem);
  const OidcUser found = co_await userOfToken(call, idToken);
  const Settings& settings = call.context.settings;
  co_return reply([&](json::Writer& out) {
    out.field("idToken", idToken);
    out.field("hasAccount", found.account.has_value());
    out.field("needsInvitation",
              !found.account && settings.invitationRequired && !settings.oidc.admitsAll);
    out.field("suggestedName", found.user.name);
  });
}

Reply signInByOidc(Call& call) {
  const OidcForm form = co_await call.decode([](const json::Value& body) {
    return OidcForm{body["idToken"].text(), body.optional("name", &json::Value::text),
                    body.optional("invitation", &json::Value::text).value_or("")};
  });
  const OidcUser found = co_await userOfToken(call, form.idToken);
  const Secret session = makeSession(call, randomSeed());
  Request write;
  if (found.account) {
    write.actor = found.account->id;
    write.command = IssueCredential{write.actor, session.terms};
    // A reset removes the identity, and may have done so just now.
    write.passwordHash = found.account->passwordHash;
  } else {
    if (!form.name) refuseField("name", "is required");
    Id invitation = 0;
    if (!call.context.settings.oidc.admitsAll)
      invitation = co_await admitSignUp(call, form.invitation);
    write.command = OpenAccount{.name = *form.name,
                                .credentials = {session.terms},
                                .invitation = invitation,
                                .identity = found.user.identity};
  }
  http::Response response = co_await startSession(call, write, session.text);
  setCookie(call, response, kAttemptCookie, {}, 0);
  co_return response;
}

Reply connectOidc(Call& call) {
  const OidcForm form = co_await call.decode([](const json::Value& body) {
    return OidcForm{.idToken = body["idToken"].text(),
                    .name = body.optional("name", &json::Value::text),
                    .currentPassword = readCurrentPassword(body)};
  });
  const Account account = co_await confirmedAccount(call, form.currentPassword);
  const OidcUser found = co_await userOfToken(call, form.idToken);
  // A repeat changes nothing, so no idempotency key is kept, nor with it a hash of the password.
  const Request write{
      .actor = account.id,
      .command =
          EditAccount{.account = account.id, .name = form.name, .identity = found.user.identity},
      .passwordHash = account.passwordHash};
  co_await call.execute(write);
  http::Response response = co_await answerAccount(call, account.id);
  setCookie(call, response, kAttemptCookie, {}, 0);
  co_return response;
}

Reply disconnectOidc(Call& call) {
  return executeAndAnswer(call, EditAccount{.account = call.identity.actor, .identity = ""},
                          answerAccount);
}

}  // namespace

Routes oidcRoutes() {
  return {
      {"POST", "/v1/oidc/authorizations", Access::outsider, beginOidc},
      {"POST", "/v1/oidc/tokens", Access::outsider, redeemOidcCode},
      {"POST", "/v1/oidc/session", Access::outsider, signInByOidc},
      {"POST", "/v1/me/oidc", Access::trader, connectOidc},
      {"DELETE", "/v1/me/oidc", Access::trader, disconnectOidc},
  };
}

}  // namespace lavex::api
