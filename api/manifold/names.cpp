#include "api/manifold/names.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "engine/core/refusal.h"

namespace lavex::manifold {
namespace {

constexpr std::string_view kSourcePrefix = "manifold:";
constexpr std::size_t kManifoldNameBytesMax = 150;

}  // namespace

bool isName(std::string_view text) {
  return !text.empty() && text.size() <= kManifoldNameBytesMax &&
         std::ranges::all_of(
             text, [](unsigned char c) { return std::isalnum(c) || c == '-' || c == '_'; });
}

std::string marketNameIn(std::string_view reference) {
  constexpr std::string_view kBlank = " \t\r\n/";
  std::string_view name = reference.substr(0, reference.find_first_of("?#"));
  name = name.substr(0, name.find_last_not_of(kBlank) + 1);
  const std::string_view before = name.substr(0, name.find_last_of(kBlank) + 1);
  name.remove_prefix(before.size());
  const bool isBare = before.find_first_not_of(kBlank) == std::string_view::npos;
  if (!isName(name) || (!isBare && before.find("manifold.markets/") == std::string_view::npos)) {
    refuseField("market", "must be the URL, slug or id of a market on manifold.markets");
  }
  return std::string(name);
}

std::string sourceKey(std::string_view market, std::string_view answer) {
  return fmt::format("{}{}{}{}", kSourcePrefix, market, answer.empty() ? "" : ":", answer);
}

std::string marketOfSource(std::string_view key) {
  if (!key.starts_with(kSourcePrefix)) return {};
  key.remove_prefix(kSourcePrefix.size());
  return std::string(key.substr(0, key.find(':')));
}

std::string answerOfSource(std::string_view key) {
  const std::size_t colon = key.find(':', kSourcePrefix.size());
  return colon == std::string_view::npos ? "" : std::string(key.substr(colon + 1));
}

std::string shortened(std::string text, std::size_t size) {
  while (size < text.size() && (text[size] & 0xC0) == 0x80) --size;
  text.resize(std::min(size, text.size()));
  return text;
}

void requireSource(std::string_view key, std::string_view url) {
  const std::string market = marketOfSource(key);
  const std::string_view answer = key.substr(key.rfind(':') + 1);
  if (!isName(market) || !isName(answer) ||
      (key != sourceKey(market) && key != sourceKey(market, answer))) {
    refuseField("key", "must be manifold:MARKET or manifold:MARKET:ANSWER");
  }
  if (!url.starts_with(kSite)) refuseField("url", fmt::format("must begin with {}", kSite));
}

}  // namespace lavex::manifold
