#pragma once

#include <string>
#include <vector>

#include "engine/exchange/records/questions.h"

// Shares as text for people.
namespace lavex::client {

// Credits to two decimals, or to six where that would show nothing.
std::string roundCredits(double amount);

// The answers from the category `first` to `last`, which are not all of them: "YES", "10 to 20".
std::string spanText(int first, int last, const QuestionTerms& terms);

// What shares of a question pay: "34.10 if YES", "8.00 if 10 to 20", "9.00 if not Bo", or for
// unequal ones "up to 12.50, if 14 to 15". `counts` has one for each answer.
std::string winningsText(const std::vector<double>& counts, const QuestionTerms& question);

}  // namespace lavex::client
