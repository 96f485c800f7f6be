#pragma once

#include <array>
#include <cstddef>
#include <string_view>

// What the engine's enumerations are called in JSON, each in the order of its values.
namespace lavex::api {

template <class... Texts>
constexpr auto names(Texts... texts) {
  return std::array<std::string_view, sizeof...(Texts)>{texts...};
}

template <std::size_t Count, class Enum>
constexpr std::string_view nameOf(const std::array<std::string_view, Count>& all, Enum value) {
  return all.at(static_cast<std::size_t>(value));
}

inline constexpr auto kAnswerKinds = names("yesNo", "numeric", "date", "ordered", "choice");
inline constexpr auto kScales = names("linear", "log");
inline constexpr auto kOutcomes = names("NA", "NO", "YES");
inline constexpr auto kStatuses = names("open", "closed", "provisional", "final");
inline constexpr auto kPhases = names("open", "closed", "settling", "settled");
inline constexpr auto kFamilies = names("continuous", "classes", "factors");
inline constexpr auto kLinks = names("probit", "logit");
inline constexpr auto kDetails = names("latent", "prices", "full");
inline constexpr auto kScopes = names("read", "trade", "service");
inline constexpr auto kModes = names("stakes", "points");
inline constexpr auto kSides = names("below", "above");
inline constexpr auto kShortfalls = names("none", "closedQuestion", "limit", "cash");
inline constexpr auto kMoveKinds = names("latent", "news", "price", "curve", "conditional", "state",
                                         "weights", "scenario", "cloud", "buy");

}  // namespace lavex::api
