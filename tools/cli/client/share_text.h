#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

// Shares as text for people.
namespace lavex::client {

// Credits to two decimals, or to six where that would show nothing.
std::string roundCredits(double amount);

// What shares of a question with these `answers` pay: "34.10 if YES", "8.00 if 10 to 20", or for
// unequal ones "up to 12.50, if 14 to 15". `shares` has a count for each answer.
std::string winningsText(const nlohmann::json& shares, const nlohmann::json& answers);

}  // namespace lavex::client
