#pragma once

#include <string>
#include <string_view>

namespace lavex::oidc {

// The OpenID Connect provider that an operator chooses.
struct Options {
  // Empty for none.
  std::string issuer;
  std::string clientId;
  // Empty for a public client.
  std::string clientSecret;
  std::string name = "single sign-on";
  // Whether its users need no invitation.
  bool admitsAll = false;
};

// Refuses options that cannot work, by the name of their flag.
void check(const Options& options);

// Whether secrets may be sent there: over TLS, or to this machine.
bool isSecureUrl(std::string_view url);

}  // namespace lavex::oidc
