#pragma once

#include <string>
#include <string_view>

// How Manifold's markets and answers are named. Every name is checked before it enters a URL.
namespace lavex::manifold {

inline constexpr std::string_view kSite = "https://manifold.markets/";

// Whether it could be an id, a slug or a user's name.
bool isName(std::string_view text);
// The slug or id in a market's URL, or the text itself. Refuses anything else.
std::string marketNameIn(std::string_view reference);

// "manifold:MARKET", or "manifold:MARKET:ANSWER".
std::string sourceKey(std::string_view market, std::string_view answer = {});
std::string marketOfSource(std::string_view key);
// Empty for a market's own question.
std::string answerOfSource(std::string_view key);
// Refuses a key or a link that is not Manifold's.
void requireSource(std::string_view key, std::string_view url);

// At most `size` bytes, cut between characters.
std::string shortened(std::string text, std::size_t size);

}  // namespace lavex::manifold
