#include "api/routes/secret_writes.h"

namespace lavex::api {

// NOLINTBEGIN(performance-unnecessary-value-param): a coroutine must own its arguments.
Task<Issued> executeWithSeed(Call& call, std::function<Command(const std::string&)> make) {
  const auto derive = [&](const std::string& memo) {
    return digestOf({call.identity.secret, memo});
  };
  Idempotency idempotency =
      call.input.idempotency(digestOf({call.identity.secret, call.input.request.body()}));
  idempotency.memo = randomSeed();
  const Request write{call.identity.actor, make(derive(idempotency.memo)), idempotency};
  Issued issued;
  issued.receipt = co_await call.execute(write);
  issued.secret = derive(issued.receipt.repeated ? issued.receipt.memo : idempotency.memo);
  co_return issued;
}

Task<Issued> executeWithSecret(Call& call, CredentialKind kind,
                               std::function<Command(CredentialTerms)> make) {
  const auto withSeed = [&](const std::string& seed) { return make(makeSecret(kind, seed).terms); };
  Issued issued = co_await executeWithSeed(call, withSeed);
  issued.secret = makeSecret(kind, issued.secret).text;
  co_return issued;
}
// NOLINTEND(performance-unnecessary-value-param)

Reply issueExpiring(Call& call, Id account, CredentialKind kind, std::int64_t lifeMs,
                    std::string_view field) {
  const auto issue = [&](CredentialTerms terms) {
    terms.expiresAt = call.context.service.now() + lifeMs;
    return IssueCredential{account, std::move(terms)};
  };
  const Issued issued = co_await executeWithSecret(call, kind, issue);
  co_return reply([&](json::Writer& out) {
    out.field(field, issued.secret);
    out.field("expiresAt", issued.receipt.events.back().as<CredentialIssued>()->terms.expiresAt);
  });
}

}  // namespace lavex::api
