#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "api/oidc/id_token.h"
#include "api/oidc/options.h"

namespace lavex::oidc {

// One sign-in. All its values follow from `seed`, which the browser keeps in a cookie. So nothing
// is stored for it, and any server can finish it.
struct Attempt {
  std::string seed;
  std::string redirectUri;
  Time now = 0;
};

// The client of the authorization code flow, with PKCE. Thread-safe. Its calls block, and refuse
// with "oidcUnavailable" if the provider fails.
class Provider {
 public:
  explicit Provider(Options options) : options_(std::move(options)) {}

  // Where to send the browser.
  std::string authorizationUrl(const Attempt& attempt);
  // The ID token for what the browser brought back. A code works once.
  std::string redeem(const Attempt& attempt, const std::string& code, const std::string& state);
  User verify(const Attempt& attempt, const std::string& idToken);

 private:
  // What the provider publishes about itself.
  struct Metadata {
    std::string issuer;
    std::string authorizationEndpoint;
    std::string tokenEndpoint;
    // Whether it takes the client's secret in a header. If not, it goes in the body.
    bool takesBasicAuth = true;
    std::vector<std::string> keys;
    Time fetchedAt = 0;
  };

  std::shared_ptr<const Metadata> metadata(Time now);
  std::shared_ptr<const Metadata> refetchMetadata(Time now);

  const Options options_;
  std::mutex mutex_;
  std::shared_ptr<const Metadata> metadata_;
};

}  // namespace lavex::oidc
