#include "api/oidc/options.h"

#include <boost/url/parse.hpp>
#include <boost/url/url_view.hpp>

#include "engine/core/refusal.h"
#include "engine/exchange/limits.h"
#include "engine/exchange/wording.h"

namespace lavex::oidc {

void check(const Options& options) {
  if (options.issuer.empty()) {
    if (options.clientId.empty() && !options.admitsAll) return;
    refuseField("--oidc-issuer", "must be given with the other --oidc flags");
  }
  if (!isSecureUrl(options.issuer)) {
    refuseField("--oidc-issuer", "must be an https:// URL, or an http:// URL on this machine");
  }
  if (options.clientId.empty()) refuseField("--oidc-client-id", "must be given with --oidc-issuer");
  checkTitle("--oidc-name", options.name, kNameLengthMax);
}

bool isSecureUrl(std::string_view url) {
  const auto parsed = boost::urls::parse_absolute_uri(url);
  if (!parsed) return false;
  const std::string host = parsed->host();
  const bool isLoopback = host == "localhost" || host == "127.0.0.1" || host == "[::1]";
  return parsed->scheme_id() == boost::urls::scheme::https ||
         (parsed->scheme_id() == boost::urls::scheme::http && isLoopback);
}

}  // namespace lavex::oidc
