#include "api/guard/secrets.h"

#include <fmt/core.h>
#include <sodium.h>

#include <array>
#include <new>

#include "engine/core/refusal.h"

namespace lavex::api {
namespace {

constexpr int kBase64Variant = sodium_base64_VARIANT_URLSAFE_NO_PADDING;
constexpr std::size_t kPasswordBytesMin = 8;
constexpr std::size_t kPasswordBytesMax = 1024;
constexpr std::size_t kHintLength = 10;

using Block = std::array<unsigned char, 32>;

const unsigned char* bytesOf(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

std::string base64Of(std::string_view bytes, int variant) {
  std::string text(sodium_base64_encoded_len(bytes.size(), variant), '\0');
  sodium_bin2base64(text.data(), text.size(), bytesOf(bytes), bytes.size(), variant);
  text.pop_back();
  return text;
}

std::string textOf(const Block& block) {
  return toBase64Url({reinterpret_cast<const char*>(block.data()), block.size()});
}

}  // namespace

void initializeSecrets() { ensure(sodium_init() >= 0, "libsodium starts"); }

std::string toBase64(std::string_view bytes) {
  return base64Of(bytes, sodium_base64_VARIANT_ORIGINAL);
}

std::string toBase64Url(std::string_view bytes) { return base64Of(bytes, kBase64Variant); }

std::optional<std::string> fromBase64Url(std::string_view text) {
  std::string bytes(text.size(), '\0');
  std::size_t size = 0;
  if (sodium_base642bin(reinterpret_cast<unsigned char*>(bytes.data()), bytes.size(), text.data(),
                        text.size(), nullptr, &size, nullptr, kBase64Variant) != 0) {
    return std::nullopt;
  }
  bytes.resize(size);
  return bytes;
}

std::string randomSeed() {
  Block block;
  randombytes_buf(block.data(), block.size());
  return textOf(block);
}

std::string digestOf(std::initializer_list<std::string_view> parts) {
  Block block;
  crypto_generichash_state state;
  crypto_generichash_init(&state, nullptr, 0, block.size());
  for (const std::string_view part : parts) {
    // The lengths keep {"ab", "c"} apart from {"a", "bc"}.
    const std::string length = std::to_string(part.size()) + ':';
    crypto_generichash_update(&state, bytesOf(length), length.size());
    crypto_generichash_update(&state, bytesOf(part), part.size());
  }
  crypto_generichash_final(&state, block.data(), block.size());
  return textOf(block);
}

std::string hmacSha256(std::string_view key, std::string_view message) {
  Block block;
  crypto_auth_hmacsha256_state state;
  crypto_auth_hmacsha256_init(&state, bytesOf(key), key.size());
  crypto_auth_hmacsha256_update(&state, bytesOf(message), message.size());
  crypto_auth_hmacsha256_final(&state, block.data());
  return {block.begin(), block.end()};
}

std::string sha256Of(std::string_view bytes) {
  Block block;
  crypto_hash_sha256(block.data(), bytesOf(bytes), bytes.size());
  return textOf(block);
}

Secret makeSecret(CredentialKind kind, std::string_view seed) {
  // A prefix lets people and secret scanners tell what they are looking at.
  constexpr std::array<std::string_view, 4> kPrefixes{"lvk_", "lvs_", "lvr_", "lvi_"};
  const std::string_view prefix = kPrefixes.at(static_cast<std::size_t>(kind));
  const std::string text = std::string(prefix) + digestOf({prefix, seed});
  return {text, {.kind = kind, .hint = text.substr(0, kHintLength), .digest = digestOf({text})}};
}

std::string hashPassword(std::string_view password) {
  if (password.size() < kPasswordBytesMin || password.size() > kPasswordBytesMax) {
    refuseField("password",
                fmt::format("must have {} to {} characters", kPasswordBytesMin, kPasswordBytesMax));
  }
  std::array<char, crypto_pwhash_STRBYTES> hash;
  if (crypto_pwhash_str(hash.data(), password.data(), password.size(),
                        crypto_pwhash_OPSLIMIT_INTERACTIVE,
                        crypto_pwhash_MEMLIMIT_INTERACTIVE) != 0) {
    throw std::bad_alloc();
  }
  return hash.data();
}

bool passwordMatches(const std::string& hash, std::string_view password) {
  if (!hash.empty()) {
    return crypto_pwhash_str_verify(hash.c_str(), password.data(), password.size()) == 0;
  }
  seedFromPassword(password, {});
  return false;
}

std::string seedFromPassword(std::string_view password, std::string_view salt) {
  Block block;
  if (crypto_pwhash(block.data(), block.size(), password.data(), password.size(),
                    bytesOf(digestOf({salt})), crypto_pwhash_OPSLIMIT_INTERACTIVE,
                    crypto_pwhash_MEMLIMIT_INTERACTIVE, crypto_pwhash_ALG_ARGON2ID13) != 0) {
    throw std::bad_alloc();
  }
  return textOf(block);
}

}  // namespace lavex::api
