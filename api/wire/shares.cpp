#include "api/wire/shares.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "api/wire/ids.h"
#include "api/wire/names.h"
#include "api/wire/terms.h"

namespace lavex::api {
namespace {

// In bins, as in Answers::categoryOf().
constexpr double kOnEdge = 1e-9;

// The least value of the category above this edge, as a person would write it.
double valueOnEdge(int index, const Answers& answers) {
  const double edge = answers.edge(index);
  const bool isMax = answers.isAbove(index + 1);
  if (answers.kind == AnswerKind::date) {
    const double whole = std::round(edge);
    return !isMax && answers.categoryOf(whole) <= index ? whole + 1 : whole;
  }
  const double rounded = std::stod(fmt::format("{:.12g}", edge));
  const bool isSame = std::abs(answers.positionOf(rounded) - index) < kOnEdge / 2;
  return isSame && !answers.isBelow(index) && !isMax ? rounded : edge;
}

Category categoryJustBelow(double value, const Answers& answers) {
  if (answers.kind == AnswerKind::date) return answers.categoryOf(value - 1);
  const Category category = answers.categoryOf(value);
  const bool isEdge =
      category > 0 && value <= answers.max && answers.positionOf(value) - (category - 1) < kOnEdge;
  return static_cast<Category>(isEdge ? category - 1 : category);
}

AnswerSpan readValueRange(const json::Value& range, const Answers& answers) {
  if (!range.isObject()) range.refuse("must be a range, with from, to or both");
  const auto readEnd = [&](const json::Value& end) { return readAnswerValue(end, answers); };
  const std::optional<double> from = range.optional("from", readEnd);
  const std::optional<double> to = range.optional("to", readEnd);
  if (from && to && *to < *from) range.refuse("to", "must not be below from");
  const std::optional<AnswerSpan> span = spanBetween(from, to, answers);
  if (!span) range.refuse("lies beyond an end at which the question's range is closed");
  return *span;
}

AnswerSpan readLevelRange(const json::Value& value, const Answers& answers,
                          std::span<const std::string> levels) {
  const auto readLevel = [&](const json::Value& level) {
    if (!level.isText()) return static_cast<Category>(level.integer(0, answers.bins - 1));
    const auto found = std::ranges::find(levels, level.text());
    if (found == levels.end()) {
      level.refuse(levels.empty() ? "must be a level's index" : "must be one of the levels");
    }
    return static_cast<Category>(found - levels.begin());
  };
  if (!value.isObject()) return {readLevel(value), readLevel(value)};
  if (const auto other = value.optional("not", readLevel)) return {*other, *other, true};
  const auto top = static_cast<Category>(answers.bins - 1);
  const AnswerSpan span{value.optional("from", readLevel).value_or(0),
                        value.optional("to", readLevel).value_or(top)};
  if (span.last < span.first) value.refuse("to", "must not be below from");
  return span;
}

}  // namespace

std::optional<AnswerSpan> spanBetween(std::optional<double> from, std::optional<double> to,
                                      const Answers& answers) {
  AnswerSpan span{0, static_cast<Category>(answers.categories() - 1)};
  if (answers.hasLevels()) {
    return AnswerSpan{from ? answers.categoryOf(*from) : span.first,
                      to ? answers.categoryOf(*to) : span.last};
  }
  const bool endsBelow = to && (*to < answers.min || (*to == answers.min && from != to));
  const bool startsAbove = from && *from > answers.max;
  if ((answers.closedMin && endsBelow) || (answers.closedMax && startsAbove)) return std::nullopt;
  // The last bin holds `max`, but a range that starts there means what lies beyond.
  if (from) span.first = *from == answers.max && to != from ? span.last : answers.categoryOf(*from);
  if (to) span.last = std::max(span.first, categoryJustBelow(*to, answers));
  return span;
}

AnswerSpan readAnswer(const json::Value& value, const Answers& answers,
                      std::span<const std::string> levels) {
  if (answers.hasLevels()) return readLevelRange(value, answers, levels);
  if (!answers.isYesNo()) return readValueRange(value, answers);
  if (!value.isText()) value.refuse("must be YES or NO");
  const auto side = value.choice<Category>(names("NO", "YES"));
  return {side, side};
}

std::optional<AnswerSpan> spanOf(const Shares& shares) {
  const std::vector<std::int64_t>& micros = shares.micros;
  const auto isHeld = [](std::int64_t count) { return count != 0; };
  const auto first = std::ranges::find_if(micros, isHeld);
  if (first == micros.end()) return std::nullopt;
  const auto end =
      std::find_if(first, micros.end(), [&](std::int64_t count) { return count != *first; });
  if (std::any_of(end, micros.end(), isHeld)) return std::nullopt;
  return AnswerSpan{static_cast<Category>(first - micros.begin()),
                    static_cast<Category>(end - micros.begin() - 1)};
}

std::pair<std::optional<double>, std::optional<double>> endsOf(AnswerSpan span,
                                                               const Answers& answers) {
  const bool hasLevels = answers.hasLevels();
  std::pair<std::optional<double>, std::optional<double>> ends;
  if (span.first > 0) ends.first = hasLevels ? span.first : valueOnEdge(span.first - 1, answers);
  if (span.last < answers.categories() - 1) {
    ends.second = hasLevels ? span.last : valueOnEdge(span.last, answers);
  }
  return ends;
}

void writeAnswer(json::Writer& out, std::optional<AnswerSpan> span, const Answers& answers) {
  if (!span) return;
  if (answers.isYesNo())
    return out.field("answer", json::Token{span->first == kYes ? "YES" : "NO"});
  if (answers.hasLevels() && span->first == span->last) {
    return out.field("answer", span->first);
  }
  out.key("answer").object([&, ends = endsOf(*span, answers)] {
    out.field("from", ends.first);
    out.field("to", ends.second);
  });
}

void writeShareCounts(json::Writer& out, const Shares& shares) {
  out.array(shares.micros, [&](std::int64_t micros) { out.value(Money::fromMicros(micros)); });
}

std::string_view tradeKind(const Traded& trade) {
  return trade.isSale() ? "sale" : kMoveKinds.at(*trade.move);
}

Money tradeAmount(const Event& event) {
  const Traded& trade = *event.as<Traded>();
  return trade.isSale() ? event.amount : trade.worstLoss;
}

TradeFacts::TradeFacts(const Traded& trade, const Listing& listing, const Roster& roster)
    : kind(tradeKind(trade)),
      indicator(trade.indicator),
      completeSets(trade.completeSets),
      soldMoves(trade.isSale() && !trade.isOnlyShares),
      order(trade.order),
      counterOrder(trade.counterOrder) {
  if (trade.isSale()) sold = trade.reach;
  for (const Shares& traded : trade.shares) {
    shares.emplace_back(listing.indicators.at(traded.indicator).question, traded);
  }
  if (trade.isOnlyShares && trade.shares.size() == 1) {
    indicator = trade.shares.front().indicator;
    answer = spanOf(trade.shares.front());
  }
  if (!indicator) return;
  question = listing.indicators.at(*indicator).question;
  answers = roster.at(*indicator).answers;
}

void TradeFacts::write(json::Writer& out) const {
  out.field("kind", json::Token{kind});
  if (question != 0) out.field("questionId", idText(question));
  writeAnswer(out, answer, answers);
  if (!shares.empty()) {
    out.key("shares").objects(shares, [&](const std::pair<Id, Shares>& traded) {
      out.field("questionId", idText(traded.first));
      writeShareCounts(out.key("shares"), traded.second);
    });
  }
  if (completeSets != Money()) out.field("completeSets", completeSets);
  out.field("sold", sold);
  if (soldMoves) out.field("soldMoves", true);
  if (order != 0) out.field("orderId", idText(order));
  if (counterOrder != 0) out.field("counterOrderId", idText(counterOrder));
}

}  // namespace lavex::api
