#include "api/app/admission.h"

#include <boost/algorithm/string/predicate.hpp>

#include "api/guard/secrets.h"
#include "api/http/errors.h"
#include "api/wire/ids.h"
#include "engine/exchange/command_context.h"

namespace lavex::api {
namespace {

constexpr std::string_view kActAsHeader = "X-Lavex-Account";

std::string_view keyIn(std::string_view authorization) {
  for (const std::string_view scheme : {"Bearer ", "Key "}) {
    if (boost::algorithm::istarts_with(authorization, scheme))
      return authorization.substr(scheme.size());
  }
  refuseUnauthenticated("the Authorization header must read 'Bearer <apiKey>' or 'Key <apiKey>'");
}

// A browser sends our cookie with a WebSocket that any site opens, but names that site in Origin.
bool isFromOtherSite(const http::Request& request) {
  if (!request.wantsWebSocket()) return false;
  const std::string_view origin = request.header("Origin");
  return !origin.empty() && !origin.ends_with("//" + std::string(request.header("Host")));
}

void actAs(Identity& identity, const Account& account) {
  identity.actor = account.id;
  identity.viewer = Viewer(account);
  identity.isSuspended = identity.isSuspended || account.suspended;
  identity.payer = idText(account.id);
}

// The account for which a platform asks to act.
Task<Account> platformUser(Call& call, std::string_view user) {
  const Identity& platform = call.identity;
  if (!platform.isPlatform()) {
    refuseForbidden("only a service key can act for another account");
  }
  if (platform.isSuspended) refuseSuspended();
  // The platform pays for the lookup, and is refunded if the account proves to be its own.
  call.context.throttles.requests.take(platform.payer);
  const Id id = parseId(user, kActAsHeader);
  Account account = co_await call.read([&](Queries& queries) { return queries.account(id); });
  if (account.platform != platform.actor) {
    refuseForbidden("a service key acts only for the accounts that it opened");
  }
  call.context.throttles.requests.charge(platform.payer, -1);
  if (account.deleted) refuseMissing("account", id);
  co_return account;
}

}  // namespace

Task<Nothing> identify(Call& call) {
  const http::Request& request = call.input.request;
  Identity& identity = call.identity;
  identity.payer = request.client().network;
  const std::string_view authorization = request.header("Authorization");
  const bool byKey = !authorization.empty();
  identity.secret = byKey ? keyIn(authorization) : request.cookie(kSessionCookie);

  if (byKey || !identity.secret.empty()) {
    // The address pays for the lookup, and is refunded unless it sent an unknown key.
    call.context.throttles.requests.take(identity.payer);
    const auto authenticate = [&](Done<CallerPtr> done) {
      call.context.service.authenticate(digestOf({identity.secret}), std::move(done));
    };
    const CallerPtr found = co_await Completion<CallerPtr>(call, authenticate);
    const CredentialKind expected = byKey ? CredentialKind::apiKey : CredentialKind::session;
    const bool isKnown = found && found->credential.terms.kind == expected;
    if (byKey && !isKnown) refuseUnauthenticated("the API key is unknown or revoked");
    call.context.throttles.requests.charge(identity.payer, -1);
    if (isKnown && (byKey || !isFromOtherSite(request))) {
      if (!byKey && call.route.method != "GET") call.input.requirePage();
      identity.caller = found;
      actAs(identity, found->account);
    }
  }

  const std::string_view user = request.header(kActAsHeader);
  if (!user.empty()) {
    const Account account = co_await platformUser(call, user);
    actAs(identity, account);
  }
  co_return {};
}

void require(const Call& call, Access access) {
  const Identity& identity = call.identity;
  const bool membersOnly = call.context.settings.membersOnly;
  if (access <= (membersOnly ? Access::outsider : Access::anyone)) return;
  if (!identity.caller) {
    const bool isBrowser = call.input.isFromPage() || !identity.secret.empty();
    refuseUnauthenticated(isBrowser ? "you are signed out: sign in to do this"
                                    : "sign in, or send the header 'Authorization: Key <apiKey>'");
  }
  // A suspended account can still sign out and revoke its keys.
  if (identity.isSuspended &&
      (access == Access::admin || (membersOnly && call.route.method != "DELETE"))) {
    refuseSuspended();
  }
  if (access <= Access::reader) return;
  const auto& [account, credential] = *identity.caller;
  if (credential.terms.scope == Scope::read) refuseForbidden("this key can only read");
  if (access == Access::admin && (!account.admin || identity.actor != account.id)) {
    refuseForbidden("only an admin may do this");
  }
}

}  // namespace lavex::api
