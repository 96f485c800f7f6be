#include <fmt/core.h>

#include "api/http/errors.h"
#include "api/routes/answers.h"
#include "api/routes/sessions.h"

namespace lavex::api {
namespace {

struct SignUp {
  std::string name;
  std::string password;
  std::string invitation;
};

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
  constexpr Id kUsedUp(json::kIntegerMax);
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

void createGuest(Call& call) {
  call.requirePage();
  if (!call.context.settings.guests) refuseForbidden("this server has no guest accounts");
  call.context.throttles.signUps.take(call.request().client().network);
  // Whoever repeats the key gets the guest's session, so only a key too long to guess counts.
  constexpr std::size_t kSecretKeyBytesMin = 32;
  const std::string_view key = call.request().header("Idempotency-Key");
  const bool isRepeatable = key.size() >= kSecretKeyBytesMin;
  const Secret session = makeSession(call, isRepeatable ? digestOf({"guest", key}) : randomSeed());
  const std::string name =
      fmt::format("Guest {:06x}", std::hash<std::string>()(randomSeed()) >> 32);
  startSession(call,
               {0, OpenAccount{.name = name, .credentials = {session.terms}, .guest = true},
                isRepeatable ? call.idempotency({}) : Idempotency()},
               session.text);
}

}  // namespace

Routes signUpRoutes() {
  return {
      {"POST", "/v1/accounts", Access::outsider, createAccount},
      {"POST", "/v1/guests", Access::outsider, createGuest},
  };
}

}  // namespace lavex::api
