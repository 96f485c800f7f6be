#pragma once

#include <functional>
#include <string>

#include "api/app/call.h"
#include "api/guard/secrets.h"

namespace lavex::api {

struct Issued {
  Receipt receipt;
  std::string secret;
};

// Executes the command that `make` builds around a new seed, which it returns as the secret.
//
// The seed is never stored, yet a repeated request must get the same one. So it is derived from
// the caller's own secret, which a repeat brings along, and a random memo.
Task<Issued> executeWithSeed(Call& call, std::function<Command(const std::string&)> make);

// The same around a new key or link.
Task<Issued> executeWithSecret(Call& call, CredentialKind kind,
                               std::function<Command(CredentialTerms)> make);

// Issues a one-time secret for `account`, and answers with it as `field`, and with `expiresAt`.
Reply issueExpiring(Call& call, Id account, CredentialKind kind, std::int64_t lifeMs,
                    std::string_view field);

}  // namespace lavex::api
