#pragma once

#include <cstdint>
#include <vector>

namespace lavex {

// Which of an indicator's possible answers came true.
using Category = std::int16_t;
inline constexpr Category kNo = 0;
inline constexpr Category kYes = 1;
// N/A, or not known: the indicator is left out of the probability.
inline constexpr Category kLeftOut = -1;

// One category per indicator, in order of addition.
using Outcome = std::vector<Category>;

enum class AnswerKind : std::uint8_t { yesNo, numeric, date, ordered };

// The answers that a question can have.
//
// Numeric and date questions (dates in epoch milliseconds) cut [min, max] into `bins` bins of
// equal width on a linear or log axis. A bin holds its lower edge, and the last holds `max` too.
// Category 0 is the tail below `min` and category `bins + 1` the tail above `max`.
//
// An ordered question has `bins` levels, whose values and categories are 0 to `bins - 1`.
struct Answers {
  AnswerKind kind = AnswerKind::yesNo;
  double min = 0;
  double max = 0;
  int bins = 0;
  bool logarithmic = false;

  bool isYesNo() const { return kind == AnswerKind::yesNo; }
  int categories() const;
  // Refuses what no question may have, naming `min`, `max`, `bins` or `levels`.
  void validate() const;

  // The category of a numeric, date or ordered answer. Refuses a level that does not exist.
  Category categoryOf(double value) const;
  // The value between categories `index` and `index + 1`.
  double edge(int index) const;

  // Models work in positions, in which edge `index` lies at `index`.
  double positionOf(double value) const;
  double valueAt(double position) const;

  bool operator==(const Answers&) const = default;
};

}  // namespace lavex
