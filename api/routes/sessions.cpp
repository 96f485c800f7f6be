#include <fmt/core.h>

#include "api/routes/answers.h"
#include "api/routes/secret_writes.h"
#include "api/wire/errors.h"
#include "api/wire/ids.h"

// Signing up, in and out.
namespace lavex::api {
namespace {

constexpr std::int64_t kSessionSeconds = 30LL * 24 * 60 * 60;

struct SignUp {
  std::string name;
  std::string password;
  std::string invitation;
};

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

void answerNewAccount(Call& call, Id account, const std::string& apiKey) {
  call.answer([account, apiKey](Queries& queries, json::Writer& out) {
    RecordWriter(queries, out).account(queries.account(account));
    out.field("apiKey", apiKey);
  });
}

// A repeat must get the same key, which is never stored, and no quick hash of the password may be
// stored either. So both the key and what identifies the request come from a slow hash of it.
void openAccount(Call& call, const SignUp& signUp, Id invitation) {
  OpenAccount opening{signUp.name, hashPassword(signUp.password)};
  opening.invitation = invitation;
  const std::string requestKey = call.idempotency({}).key;
  // Strangers share one space of keys, so the name keeps theirs apart.
  const std::string ownKey = digestOf({requestKey, signUp.name});
  const std::string seed =
      requestKey.empty() ? randomSeed() : seedFromPassword(signUp.password, ownKey);
  Idempotency idempotency;
  if (!requestKey.empty())
    idempotency = {ownKey, digestOf({seed, call.isFromPage() ? "page" : ""})};

  const Secret key = makeSecret(CredentialKind::apiKey, seed);
  const Secret session = makeSession(call, seed);
  opening.credentials = {key.terms};
  if (call.isFromPage()) opening.credentials.push_back(session.terms);
  call.execute({0, std::move(opening), std::move(idempotency)},
               [&call, key, session](const Receipt& receipt) {
                 if (call.isFromPage()) setSessionCookie(call, session.text);
                 answerNewAccount(call, receipt.subject, key.text);
               });
}

void openManagedAccount(Call& call) {
  OpenAccount opening = call.decode([](const json::Value& body) {
    return OpenAccount{.name = body["name"].text(),
                       .managed = true,
                       .externalId = body.optional("externalId", &json::Value::text).value_or("")};
  });
  const auto withKey = [&](CredentialTerms terms) {
    opening.credentials = {std::move(terms)};
    return opening;
  };
  executeWithSecret(call, CredentialKind::apiKey, withKey,
                    [&call](const Receipt& receipt, const std::string& apiKey) {
                      answerNewAccount(call, receipt.subject, apiKey);
                    });
}

// A tournament's link opens a closed server only if an admin organises it. Or else any member could
// open the server to anyone.
bool admitByLink(Call& call, Queries& queries, const std::string& invitation) {
  const std::optional<Tournament> tournament = queries.invitedTo(invitation);
  if (!tournament || tournament->ended) return false;
  const bool isAdmins = Viewer(queries.account(tournament->organiser)).seesAll();
  if (!isAdmins && call.context.settings.invitationRequired) return false;
  Throttles& throttles = call.context.throttles;
  (isAdmins ? throttles.signUpsByAdminsLink : throttles.signUpsByLink)
      .take(call.request().client().network);
  return true;
}

// Returns the admin's invitation that the sign-up uses up, or 0 if it needs none.
Id admitInvited(Call& call, Queries& queries, const std::string& invitation) {
  if (admitByLink(call, queries, invitation)) return 0;
  const auto invited = queries.caller(digestOf({invitation}), call.context.service.now());
  // It works once, so it needs no limit by address.
  if (invited && invited->credential.terms.kind == CredentialKind::invitation)
    return invited->credential.id;
  call.context.throttles.signUps.take(call.request().client().network);
  // A link that has run out keeps nobody from a server that is open to all.
  if (!call.context.settings.invitationRequired) return 0;
  // The first try of a repeated request used its invitation up; the rules refuse any other use.
  constexpr Id kUsedUp = json::kIntegerMax;
  if (!call.idempotency({}).key.empty()) return kUsedUp;
  throw Refusal(Fault::forbidden, "invitationRequired",
                "signing up here takes an invitation that is unused and has not expired",
                "invitation");
}

void createAccount(Call& call) {
  if (call.caller() && call.caller()->credential.terms.scope == Scope::service) {
    if (call.actor() != call.caller()->account.id)
      refuseForbidden("a platform's user opens no accounts");
    return openManagedAccount(call);
  }
  const SignUp signUp = call.decode([](const json::Value& body) {
    return SignUp{body["name"].text(), body["password"].text(),
                  body.optional("invitation", &json::Value::text).value_or("")};
  });
  if (!call.context.settings.invitationRequired && signUp.invitation.empty()) {
    call.context.throttles.signUps.take(call.request().client().network);
    return call.withPasswords([&call, signUp] { openAccount(call, signUp, 0); });
  }
  call.read([&call, signUp](Queries& queries) {
    call.withPasswords(
        [&call, signUp, invitation = admitInvited(call, queries, signUp.invitation)] {
          openAccount(call, signUp, invitation);
        });
  });
}

void startSession(Call& call, Id actor, Command command, const std::string& token) {
  call.execute({actor, std::move(command)}, [&call, actor, token](const Receipt& receipt) {
    setSessionCookie(call, token);
    answerAccount(call, actor != 0 ? actor : receipt.subject);
  });
}

void createGuest(Call& call) {
  call.requirePage();
  if (!call.context.settings.guests) refuseForbidden("this server has no guest accounts");
  call.context.throttles.signUps.take(call.request().client().network);
  const Secret session = makeSession(call, randomSeed());
  const std::string name =
      fmt::format("Guest {:06x}", std::hash<std::string>()(randomSeed()) >> 32);
  startSession(call, 0, OpenAccount{.name = name, .credentials = {session.terms}, .guest = true},
               session.text);
}

void checkPassword(Call& call, const Account& account, const std::string& password) {
  Throttles& throttles = call.context.throttles;
  if (account.id != 0) throttles.signInsByName.take(idText(account.id));
  if (!passwordMatches(account.passwordHash, password)) {
    throw Refusal(Fault::unauthenticated, "wrongPassword", "the name or the password is wrong");
  }
  throttles.signIns.charge(call.request().client().network, -1);
  throttles.signInsByName.charge(idText(account.id), -1);
  const Secret session = makeSession(call, randomSeed());
  startSession(call, account.id, IssueCredential{account.id, session.terms}, session.text);
}

void signIn(Call& call) {
  call.requirePage();
  const SignUp given = call.decode(
      [](const json::Value& body) { return SignUp{body["name"].text(), body["password"].text()}; });
  call.context.throttles.signIns.take(call.request().client().network);
  call.read([&call, given](Queries& queries) {
    call.withPasswords(
        [&call, given, account = queries.accountNamed(given.name).value_or(Account())] {
          checkPassword(call, account, given.password);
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

Routes sessionRoutes() {
  return {
      {"POST", "/v1/accounts", Access::outsider, createAccount},
      {"POST", "/v1/guests", Access::outsider, createGuest},
      {"GET", "/v1/session", Access::outsider, getSession},
      {"POST", "/v1/session", Access::outsider, signIn},
      {"DELETE", "/v1/session", Access::trader, signOut},
  };
}

}  // namespace lavex::api
