#include "api/routes/secret_writes.h"

namespace lavex::api {

void executeWithSecret(Call& call, CredentialKind kind,
                       const std::function<Command(CredentialTerms)>& make,
                       std::function<void(const Receipt&, const std::string&)> then) {
  const auto derive = [&call, kind](const std::string& memo) {
    return makeSecret(kind, digestOf({call.secret(), memo}));
  };
  Idempotency idempotency = call.idempotency(digestOf({call.secret(), call.request().body()}));
  const std::string memo = idempotency.memo = randomSeed();
  call.execute({call.actor(), make(derive(memo).terms), std::move(idempotency)},
               [derive, memo, then = std::move(then)](const Receipt& receipt) {
                 then(receipt, derive(receipt.repeated ? receipt.memo : memo).text);
               });
}

void issueExpiring(Call& call, Id account, CredentialKind kind, std::int64_t lifeMs,
                   std::string_view field) {
  const auto issue = [&](CredentialTerms terms) {
    terms.expiresAt = call.context.service.now() + lifeMs;
    return IssueCredential{account, std::move(terms)};
  };
  executeWithSecret(
      call, kind, issue, [&call, field](const Receipt& receipt, const std::string& secret) {
        call.reply([&](json::Writer& out) {
          out.field(field, secret);
          out.field("expiresAt", receipt.events.back().as<CredentialIssued>()->terms.expiresAt);
        });
      });
}

}  // namespace lavex::api
