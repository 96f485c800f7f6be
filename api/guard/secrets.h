#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "engine/exchange/records.h"

namespace lavex::api {

// Call it before anything else here.
void initializeSecrets();

std::string toBase64(std::string_view bytes);
std::string toBase64Url(std::string_view bytes);
std::optional<std::string> fromBase64Url(std::string_view text);

// 256 random bits, as text.
std::string randomSeed();
// A quick hash of the parts, as text.
std::string digestOf(std::initializer_list<std::string_view> parts);
// For protocols that prescribe this hash. In base64url.
std::string sha256Of(std::string_view bytes);

// As bytes.
std::string hmacSha256(std::string_view key, std::string_view message);

// A key, session or invitation. Only `terms`, with its hash, is ever stored.
struct Secret {
  std::string text;
  CredentialTerms terms;
};

// The same seed and kind give the same secret, so that a repeated request can be answered.
Secret makeSecret(CredentialKind kind, std::string_view seed);

// These three take about a tenth of a second and 64 MB: keep them off the network threads.

// Refuses a password that is too short or too long.
std::string hashPassword(std::string_view password);
// Takes as long for an empty `hash`, which matches nothing.
bool passwordMatches(const std::string& hash, std::string_view password);
// A seed that is as hard to guess as the password's hash is to crack.
std::string seedFromPassword(std::string_view password, std::string_view salt);

}  // namespace lavex::api
