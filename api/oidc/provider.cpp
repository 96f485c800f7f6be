#include "api/oidc/provider.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "api/guard/secrets.h"
#include "api/http/fetcher.h"
#include "api/log/log.h"
#include "engine/core/refusal.h"

namespace lavex::oidc {
namespace {

using http::urlEscaped;

constexpr std::chrono::seconds kCallTimeout{10};
constexpr std::size_t kAnswerBytesMax = 256 << 10;
// A key that the provider has withdrawn is trusted for at most this long.
constexpr std::int64_t kMetadataLifeMs = 10LL * 60 * 1000;

std::string stateOf(const Attempt& attempt) { return api::digestOf({"state", attempt.seed}); }
std::string nonceOf(const Attempt& attempt) { return api::digestOf({"nonce", attempt.seed}); }
std::string verifierOf(const Attempt& attempt) { return api::digestOf({"verifier", attempt.seed}); }

// The cause is for the operator, who alone can mend it.
[[noreturn]] void refuseUnavailable(std::string_view url, std::string_view cause) {
  logError("oidcFailed", {{"url", url}, {"error", cause}});
  throw Refusal(Fault::unavailable, "oidcUnavailable",
                "the sign-in provider failed or is set up wrongly: the server's log has the cause");
}

// `read(answer)` of a GET, or of a POST if there is a `form`.
template <class Read>
auto fetchJson(const std::string& url, const Read& read, const std::string& form = {},
               const std::vector<std::string>& headers = {}) {
  http::Fetcher fetcher({.timeout = kCallTimeout, .bodyBytesMax = kAnswerBytesMax});
  const http::Fetched fetched = fetcher.send(form.empty() ? "GET" : "POST", url, headers, form);
  if (fetched.failure != http::Fetched::Failure::none) refuseUnavailable(url, fetched.error);
  const nlohmann::json answer = nlohmann::json::parse(fetched.body, nullptr, false);
  try {
    if (fetched.status == 200) return read(answer);
    const std::string error = answer.is_object() ? answer.value("error", "") : "";
    if (error == "invalid_grant") refuseSignIn("the provider's code is used up or has expired");
    refuseUnavailable(url, fmt::format("status {} {}", fetched.status, error));
  } catch (const nlohmann::json::exception& fault) {
    refuseUnavailable(url, fault.what());
  }
}

std::string withoutLastSlash(std::string url) {
  if (url.ends_with('/')) url.pop_back();
  return url;
}

std::vector<std::string> signingKeysOf(const nlohmann::json& keySet) {
  std::vector<std::string> keys;
  for (const nlohmann::json& key : keySet.at("keys")) {
    if (key.value("use", "sig") == "sig") keys.push_back(key.dump());
  }
  return keys;
}

}  // namespace

std::string Provider::authorizationUrl(const Attempt& attempt) {
  const std::string endpoint = metadata(attempt.now)->authorizationEndpoint;
  return fmt::format(
      "{}{}response_type=code&scope=openid%20profile&client_id={}&redirect_uri={}&state={}"
      "&nonce={}&code_challenge={}&code_challenge_method=S256",
      endpoint, endpoint.find('?') == std::string::npos ? '?' : '&', urlEscaped(options_.clientId),
      urlEscaped(attempt.redirectUri), stateOf(attempt), nonceOf(attempt),
      api::sha256Of(verifierOf(attempt)));
}

std::string Provider::redeem(const Attempt& attempt, const std::string& code,
                             const std::string& state) {
  if (state != stateOf(attempt))
    refuseSignIn("this is not the sign-in that this browser began last");
  const std::shared_ptr<const Metadata> known = metadata(attempt.now);
  std::string form =
      fmt::format("grant_type=authorization_code&code={}&redirect_uri={}&code_verifier={}",
                  urlEscaped(code), urlEscaped(attempt.redirectUri), verifierOf(attempt));
  const std::string id = urlEscaped(options_.clientId);
  const std::string secret = urlEscaped(options_.clientSecret);
  std::vector<std::string> headers;
  if (!secret.empty() && known->takesBasicAuth) {
    headers.push_back("Authorization: Basic " + api::toBase64(id + ':' + secret));
  } else {
    form += "&client_id=" + id;
    if (!secret.empty()) form += "&client_secret=" + secret;
  }
  const auto idTokenOf = [](const nlohmann::json& answer) {
    return answer.at("id_token").get<std::string>();
  };
  return fetchJson(known->tokenEndpoint, idTokenOf, form, headers);
}

User Provider::verify(const Attempt& attempt, const std::string& idToken) {
  std::shared_ptr<const Metadata> known = metadata(attempt.now);
  std::optional<std::string> payload = verifiedPayload(idToken, known->keys);
  if (!payload) {
    // The provider may have changed its keys.
    known = refetchMetadata(attempt.now);
    payload = verifiedPayload(idToken, known->keys);
  }
  if (!payload) refuseSignIn("the ID token is not signed with an RSA or ECDSA key of the provider");
  return userOf(*payload, {known->issuer, options_.clientId, nonceOf(attempt), attempt.now});
}

std::shared_ptr<const Provider::Metadata> Provider::metadata(Time now) {
  {
    const std::lock_guard lock(mutex_);
    if (metadata_ && now < metadata_->fetchedAt + kMetadataLifeMs) return metadata_;
  }
  return refetchMetadata(now);
}

std::shared_ptr<const Provider::Metadata> Provider::refetchMetadata(Time now) {
  const std::string base = withoutLastSlash(options_.issuer);
  const std::string url = base + "/.well-known/openid-configuration";
  const auto read = [&](const nlohmann::json& document) {
    const auto endpoint = [&](const char* name) {
      std::string address = document.at(name).get<std::string>();
      if (!isSecureUrl(address)) refuseUnavailable(url, fmt::format("its {} is not https", name));
      return address;
    };
    const std::string issuer = endpoint("issuer");
    if (withoutLastSlash(issuer) != base) refuseUnavailable(url, "it names the issuer " + issuer);
    const auto methods = document.value("token_endpoint_auth_methods_supported",
                                        std::vector<std::string>{"client_secret_basic"});
    return std::make_shared<const Metadata>(
        Metadata{issuer, endpoint("authorization_endpoint"), endpoint("token_endpoint"),
                 std::count(methods.begin(), methods.end(), "client_secret_basic") > 0,
                 fetchJson(endpoint("jwks_uri"), signingKeysOf), now});
  };
  std::shared_ptr<const Metadata> fetched = fetchJson(url, read);
  const std::lock_guard lock(mutex_);
  metadata_ = fetched;
  return fetched;
}

}  // namespace lavex::oidc
