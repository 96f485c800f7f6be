#pragma once

#include <functional>
#include <string>

#include "api/app/call.h"
#include "api/guard/secrets.h"

namespace lavex::api {

// Executes the command that `make` builds around a new secret, and hands on the secret's text.
//
// Secrets are never stored, yet a repeated request must get the same one. So it is derived from
// the caller's own secret, which a repeat brings along, and a random memo.
void executeWithSecret(Call& call, CredentialKind kind,
                       const std::function<Command(CredentialTerms)>& make,
                       std::function<void(const Receipt&, const std::string&)> then);

// Issues a one-time secret for `account`, and answers with it as `field`, and with `expiresAt`.
void issueExpiring(Call& call, Id account, CredentialKind kind, std::int64_t lifeMs,
                   std::string_view field);

}  // namespace lavex::api
