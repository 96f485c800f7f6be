#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "engine/exchange/limits.h"
#include "engine/exchange/records.h"

// Checks on what people write. Each refuses with the name of the field.
namespace lavex {

// One line of UTF-8 text, which may be empty.
void checkLine(std::string_view field, std::string_view text, std::size_t lengthMax);
// The same, and not blank.
void checkTitle(std::string_view field, std::string_view text, std::size_t lengthMax);
// Any number of lines.
void checkProse(std::string_view field, std::string_view text,
                std::size_t lengthMax = kProseLengthMax);
// The same, and not just spaces.
void checkStatement(std::string_view field, std::string_view text, std::size_t lengthMax);
// 0, for never, or a time after `now`.
void checkDeadline(std::string_view field, Time deadline, Time now);

// A topic as it is stored and compared, so that "AI" and "ai" are one.
std::string topicNamed(std::string_view field, std::string_view name);
// Each of a market's topics, once.
std::vector<std::string> topicsNamed(const std::vector<std::string>& names);

void checkQuestionText(const QuestionTerms& terms);
void checkMarketText(const MarketText& text, const State& state);
void checkWeight(const std::optional<std::int64_t>& weight);

}  // namespace lavex
