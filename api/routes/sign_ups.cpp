#include "api/routes/sign_ups.h"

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

// The write that opens an account, and the secret that it issues: a session for a page, and an API
// key for anyone else.
struct Registration {
  Request write;
  std::string secret;
};

Reply answerNewAccount(Call& call, Id account, const std::string& apiKey) {
  co_return co_await answer(call, [&](Queries& queries, json::Writer& out) {
    RecordWriter(queries, out).account(queries.account(account));
    out.field("apiKey", apiKey);
  });
}

// A repeat must get the same key, which is never stored, and no quick hash of the password may be
// stored either. So both the key and what identifies the request come from a slow hash of it.
Registration registrationOf(const Call& call, const SignUp& signUp, Id invitation) {
  OpenAccount opening{signUp.name, hashPassword(signUp.password)};
  opening.invitation = invitation;
  const std::string requestKey = call.input.idempotency({}).key;
  // All who are not signed in share one space of keys, so the name keeps theirs apart.
  const std::string ownKey = digestOf({requestKey, signUp.name});
  const std::string seed =
      requestKey.empty() ? randomSeed() : seedFromPassword(signUp.password, ownKey);
  Idempotency idempotency;
  if (!requestKey.empty())
    idempotency = {ownKey, digestOf({seed, call.input.isFromPage() ? "page" : ""})};

  const Secret secret =
      call.input.isFromPage() ? makeSession(call, seed) : makeSecret(CredentialKind::apiKey, seed);
  opening.credentials = {secret.terms};
  return {{0, std::move(opening), std::move(idempotency)}, secret.text};
}

Reply openManagedAccount(Call& call) {
  OpenAccount opening = co_await call.decode([](const json::Value& body) {
    return OpenAccount{.name = body["name"].text(),
                       .managed = true,
                       .externalId = body.optional("externalId", &json::Value::text).value_or(""),
                       .isGranted = body.optional("grant", &json::Value::boolean).value_or(true)};
  });
  const auto withKey = [&](CredentialTerms terms) {
    opening.credentials = {std::move(terms)};
    return opening;
  };
  const Issued issued = co_await executeWithSecret(call, CredentialKind::apiKey, withKey);
  co_return co_await answerNewAccount(call, issued.receipt.subject, issued.secret);
}

bool isOrganisedByAdmin(Queries& queries, const Tournament& tournament) {
  return Viewer(queries.account(tournament.organiser)).seesAll();
}

bool admitByLink(Call& call, Queries& queries, const std::string& invitation) {
  const std::optional<Tournament> tournament = queries.invitedTo(invitation);
  if (!tournament || !admitsByLink(call, queries, *tournament)) return false;
  const bool isAdmins = isOrganisedByAdmin(queries, *tournament);
  Throttles& throttles = call.context.throttles;
  (isAdmins ? throttles.signUpsByAdminsLink : throttles.signUpsByLink)
      .take(call.input.request.client().network);
  return true;
}

// Returns the admin's invitation that the sign-up uses up, or 0 if it needs none.
Id admitInvited(Call& call, Queries& queries, const std::string& invitation) {
  if (admitByLink(call, queries, invitation)) return 0;
  const auto invited = queries.caller(digestOf({invitation}), call.context.service.now());
  // It works once, so it needs no limit by address.
  if (invited && invited->credential.terms.kind == CredentialKind::invitation)
    return invited->credential.id;
  call.context.throttles.signUps.take(call.input.request.client().network);
  // On a server that is open to all, an invitation that has expired does no harm.
  if (!call.context.settings.invitationRequired) return 0;
  // The first try of a repeated request used its invitation up; the rules refuse any other use.
  constexpr Id kUsedUp(json::kIntegerMax);
  if (!call.input.idempotency({}).key.empty()) return kUsedUp;
  throw Refusal(Fault::forbidden, "invitationRequired",
                "signing up here takes an invitation that is unused and has not expired",
                "invitation");
}

Reply createAccount(Call& call) {
  if (call.identity.caller && call.identity.caller->credential.terms.scope == Scope::service) {
    if (!call.identity.isPlatform()) refuseForbidden("a platform's user opens no accounts");
    co_return co_await openManagedAccount(call);
  }
  const SignUp signUp = co_await call.decode([](const json::Value& body) {
    return SignUp{body["name"].text(), body["password"].text(),
                  body.optional("invitation", &json::Value::text).value_or("")};
  });
  const Id invitation = co_await admitSignUp(call, signUp.invitation);
  const Registration registration = co_await call.compute(
      [&] { return registrationOf(call, signUp, invitation); }, Pool::passwords);
  if (call.input.isFromPage())
    co_return co_await startSession(call, registration.write, registration.secret);
  const Receipt receipt = co_await call.execute(registration.write);
  co_return co_await answerNewAccount(call, receipt.subject, registration.secret);
}

OpenAccount guestWith(const CredentialTerms& session) {
  return {.name = fmt::format("Guest {:06x}", std::hash<std::string>()(randomSeed()) >> 32),
          .credentials = {session},
          .guest = true};
}

Reply createGuest(Call& call) {
  call.input.requirePage();
  if (!call.context.settings.guests) refuseForbidden("this server has no guest accounts");
  call.context.throttles.signUps.take(call.input.request.client().network);
  // Whoever repeats the key gets the guest's session, so only a key too long to guess counts.
  constexpr std::size_t kSecretKeyBytesMin = 32;
  const std::string_view key = call.input.request.header("Idempotency-Key");
  const bool isRepeatable = key.size() >= kSecretKeyBytesMin;
  const Secret session = makeSession(call, isRepeatable ? digestOf({"guest", key}) : randomSeed());
  const Request write{0, guestWith(session.terms),
                      isRepeatable ? call.input.idempotency({}) : Idempotency()};
  co_return co_await startSession(call, write, session.text);
}

}  // namespace

// Any member can make a tournament, so only an admin's opens a closed server.
bool admitsByLink(const Call& call, Queries& queries, const Tournament& tournament) {
  return !tournament.ended &&
         (!call.context.settings.invitationRequired || isOrganisedByAdmin(queries, tournament));
}

Task<Id> admitSignUp(Call& call, const std::string& invitation) {
  if (call.context.settings.invitationRequired || !invitation.empty()) {
    co_return co_await call.read(
        [&](Queries& queries) { return admitInvited(call, queries, invitation); });
  }
  call.context.throttles.signUps.take(call.input.request.client().network);
  co_return Id();
}

Routes signUpRoutes() {
  return {
      {"POST", "/v1/accounts", Access::outsider, createAccount},
      {"POST", "/v1/guests", Access::outsider, createGuest},
  };
}

}  // namespace lavex::api
