#include "api/app/call.h"
#include "api/http/errors.h"
#include "api/wire/ids.h"

// The half of Call that decides who may do what.
namespace lavex::api {
namespace {

constexpr std::string_view kActAsHeader = "X-Lavex-Account";

// Browsers send cookies with any site's WebSocket, but they name that site.
bool isSameOrigin(const http::Request& request) {
  const std::string_view origin = request.header("Origin");
  return origin.empty() || origin.ends_with("//" + std::string(request.header("Host")));
}

[[noreturn]] void refuseSuspended() {
  throw Refusal(Fault::forbidden, "accountSuspended", "this account is suspended");
}

}  // namespace

void Call::admit(const CallerPtr& found, bool byKey) {
  const CredentialKind expected = byKey ? CredentialKind::apiKey : CredentialKind::session;
  const bool known = found && found->credential.terms.kind == expected;
  if (byKey && !known) refuseUnauthenticated("the API key is unknown or revoked");
  context.throttles.requests.charge(payer_, -1);
  if (known && (byKey || !request_->wantsWebSocket() || isSameOrigin(*request_))) {
    if (!byKey && route_.method != "GET") requirePage();
    caller_ = found;
    actAs(found->account);
  }
  enter();
}

void Call::actAs(const Account& account) {
  actor_ = account.id;
  viewer_ = Viewer(account);
  suspended_ = suspended_ || account.suspended;
  payer_ = idText(actor_);
}

void Call::enter() {
  const std::string_view user = request_->header(kActAsHeader);
  if (!user.empty()) {
    if (!caller_ || caller_->credential.terms.scope != Scope::service) {
      refuseForbidden("only a service key can act for another account");
    }
    if (suspended_) refuseSuspended();
    // Each of a platform's users has limits of their own, once the account is known to be theirs.
    context.throttles.requests.take(payer_);
    return read([this, id = parseId(user, kActAsHeader)](Queries& queries) {
      const Account account = queries.account(id);
      if (account.platform != actor_) {
        refuseForbidden("a service key acts only for the accounts that it opened");
      }
      context.throttles.requests.charge(payer_, -1);
      actAs(account);
      request_->resume([self = shared_from_this()] { self->guard([&] { self->runHandler(); }); });
    });
  }
  runHandler();
}

void Call::require(Access access) const {
  const bool membersOnly = context.settings.membersOnly;
  if (access <= (membersOnly ? Access::outsider : Access::anyone)) return;
  if (!caller_) refuseUnauthenticated("sign in, or send the header 'Authorization: Key <apiKey>'");
  // A suspended account can still sign out and revoke its keys.
  if (suspended_ && (access == Access::admin || (membersOnly && route_.method != "DELETE"))) {
    refuseSuspended();
  }
  if (access <= Access::reader) return;
  if (caller_->credential.terms.scope == Scope::read) refuseForbidden("this key can only read");
  if (access == Access::admin && (!caller_->account.admin || actor_ != caller_->account.id)) {
    refuseForbidden("only an admin may do this");
  }
}

bool Call::isFromPage() const { return !request_->header("X-Lavex-Page").empty(); }

void Call::requirePage() const {
  if (isFromPage()) return;
  throw Refusal(Fault::forbidden, "crossSite", "a write by cookie needs the header X-Lavex-Page");
}

}  // namespace lavex::api
