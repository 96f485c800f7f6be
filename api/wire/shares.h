#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "api/json/reader.h"
#include "api/json/writer.h"
#include "engine/exchange/events.h"

// The JSON of shares, of the answers that they are of, and of what a trade was.
namespace lavex::api {

// Neighbouring categories of one question, with both ends.
struct AnswerSpan {
  Category first = 0;
  Category last = 0;
  // Whether all the other categories are meant instead. Only requests have that.
  bool against = false;
};

// `levels` lets a level be given by name.
AnswerSpan readAnswer(const json::Value& value, const Answers& answers,
                      std::span<const std::string> levels);
// The answers from one number, date or level to another. An absent end is open. Empty if all of
// that lies beyond a closed end.
std::optional<AnswerSpan> spanBetween(std::optional<double> from, std::optional<double> to,
                                      const Answers& answers);
// Empty unless there are equally many shares of each answer in one span, and none of the others.
std::optional<AnswerSpan> spanOf(const Shares& shares);
// The `from` and `to` that readAnswer() takes back to this span. An open end is empty.
std::pair<std::optional<double>, std::optional<double>> endsOf(AnswerSpan span,
                                                               const Answers& answers);
// The field `answer`, if there is a span.
void writeAnswer(json::Writer& out, std::optional<AnswerSpan> span, const Answers& answers);
void writeShareCounts(json::Writer& out, const Shares& shares);

std::string_view tradeKind(const Traded& trade);
// A bet's stake, or a sale's cash.
Money tradeAmount(const Event& event);

// What a trade was, with its questions named by id.
struct TradeFacts {
  TradeFacts(const Traded& trade, const Listing& listing, const Roster& roster);

  void write(json::Writer& out) const;

  std::string_view kind;
  // The one question that it was about, if any, with its answers.
  std::optional<std::size_t> indicator;
  Id question = 0;
  Answers answers;
  std::optional<AnswerSpan> answer;
  std::vector<std::pair<Id, Shares>> shares;
  Money completeSets;
  std::optional<double> sold;
  bool soldMoves = false;
  Id order = 0;
  Id counterOrder = 0;
};

}  // namespace lavex::api
