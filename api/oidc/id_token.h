#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/exchange/records/ids.h"

// Validating an ID token, by section 3.1.3.7 of OpenID Connect Core 1.0.
namespace lavex::oidc {

// Whom an ID token vouches for.
struct User {
  // For Account::identity.
  std::string identity;
  // What the provider calls them, unless that is an email address. It may be empty.
  std::string name;
};

struct ExpectedClaims {
  std::string_view issuer;
  std::string_view clientId;
  std::string_view nonce;
  Time now = 0;
};

// The token's payload, if one of `keys` signed it. Each is a JSON Web Key.
std::optional<std::string> verifiedPayload(std::string_view token,
                                           const std::vector<std::string>& keys);

// Refuses a payload that has expired, or is meant for another server or another sign-in.
User userOf(std::string_view payload, const ExpectedClaims& expected);

[[noreturn]] void refuseSignIn(std::string_view reason);

}  // namespace lavex::oidc
