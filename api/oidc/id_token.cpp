#include "api/oidc/id_token.h"

#include <cjose/jws.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <nlohmann/json.hpp>

#include "api/guard/secrets.h"
#include "engine/core/refusal.h"
#include "engine/core/unicode.h"

namespace lavex::oidc {
namespace {

// The provider's clock may be this far behind ours.
constexpr double kClockSkewSeconds = 60;

// A token names its own algorithm, and must not choose "none" or one with a shared secret.
bool isSignedAsymmetrically(cjose_jws_t* token) {
  const char* named = cjose_header_get(cjose_jws_get_protected(token), CJOSE_HDR_ALG, nullptr);
  const std::string_view algorithm = named != nullptr ? named : "";
  return algorithm.starts_with("RS") || algorithm.starts_with("PS") || algorithm.starts_with("ES");
}

// Empty unless the claim is text.
std::string textClaim(const nlohmann::json& claims, const char* name) {
  const auto claim = claims.find(name);
  return claim != claims.end() && claim->is_string() ? claim->get<std::string>() : "";
}

bool isIssuedTo(const nlohmann::json& claims, const std::string& clientId) {
  nlohmann::json audience = claims.value("aud", nlohmann::json());
  if (!audience.is_array()) audience = nlohmann::json::array({audience});
  const bool needsParty = audience.size() > 1 || claims.contains("azp");
  return std::count(audience.begin(), audience.end(), nlohmann::json(clientId)) > 0 &&
         (!needsParty || textClaim(claims, "azp") == clientId);
}

bool hasExpired(const nlohmann::json& claims, Time now) {
  const nlohmann::json expiry = claims.value("exp", nlohmann::json());
  return !expiry.is_number() ||
         1000 * (expiry.get<double>() + kClockSkewSeconds) <= static_cast<double>(now.value());
}

}  // namespace

std::optional<std::string> verifiedPayload(std::string_view token,
                                           const std::vector<std::string>& keys) {
  for (const std::string& keyText : keys) {
    const std::unique_ptr<cjose_jws_t, decltype(&cjose_jws_release)> parsed(
        cjose_jws_import(token.data(), token.size(), nullptr), cjose_jws_release);
    if (!parsed || !isSignedAsymmetrically(parsed.get())) return std::nullopt;
    const std::unique_ptr<cjose_jwk_t, decltype(&cjose_jwk_release)> key(
        cjose_jwk_import(keyText.data(), keyText.size(), nullptr), cjose_jwk_release);
    std::uint8_t* payload = nullptr;
    std::size_t size = 0;
    if (key && cjose_jws_verify(parsed.get(), key.get(), nullptr) &&
        cjose_jws_get_plaintext(parsed.get(), &payload, &size, nullptr)) {
      return std::string(payload, payload + size);
    }
  }
  return std::nullopt;
}

User userOf(std::string_view payload, const ExpectedClaims& expected) {
  const nlohmann::json claims = nlohmann::json::parse(payload, nullptr, false);
  const std::string subject = textClaim(claims, "sub");
  if (subject.empty()) refuseSignIn("the ID token names no user");
  if (textClaim(claims, "iss") != expected.issuer)
    refuseSignIn("the ID token is from another issuer");
  if (!isIssuedTo(claims, std::string(expected.clientId)))
    refuseSignIn("the ID token is for another client");
  if (textClaim(claims, "nonce") != expected.nonce)
    refuseSignIn("the ID token is from another sign-in");
  if (hasExpired(claims, expected.now)) refuseSignIn("the ID token has expired");

  User user{.identity = api::digestOf({expected.issuer, subject})};
  for (const char* claim : {"preferred_username", "name"}) {
    const std::string name = oneLine(textClaim(claims, claim));
    if (user.name.empty() && name.find('@') == std::string::npos) user.name = name;
  }
  return user;
}

void refuseSignIn(std::string_view reason) {
  throw Refusal(Fault::forbidden, "oidcRefused", fmt::format("{}: start again", reason));
}

}  // namespace lavex::oidc
