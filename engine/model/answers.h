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

enum class AnswerKind : std::uint8_t { yesNo, numeric, date, ordered, choice };

// The answers that a question can have.
//
// Numeric and date questions (dates in epoch milliseconds) cut [min, max] into `bins` bins of
// equal width on a linear or log axis. A bin holds its lower edge, and the last holds `max` too.
// The categories are the tail below `min`, the bins, and the tail above `max`. A closed end has no
// tail.
//
// An ordered question or a choice has `bins` levels, whose values and categories are 0 to
// `bins - 1`. A choice's are in no order that means anything to people.
struct Answers {
  AnswerKind kind = AnswerKind::yesNo;
  double min = 0;
  double max = 0;
  int bins = 0;
  bool logarithmic = false;
  bool closedMin = false;
  bool closedMax = false;

  bool isYesNo() const { return kind == AnswerKind::yesNo; }
  bool isChoice() const { return kind == AnswerKind::choice; }
  bool hasLevels() const { return kind == AnswerKind::ordered || isChoice(); }
  int categories() const;
  // Whether this is the lower tail, or the upper one.
  bool isBelow(int category) const { return hasAxis() && !closedMin && category == 0; }
  bool isAbove(int category) const {
    return hasAxis() && !closedMax && category == categories() - 1;
  }
  bool isBeyondClosedEnd(double value) const {
    return (closedMin && value < min) || (closedMax && value > max);
  }
  // Refuses what no question may have, naming `min`, `max`, `bins` or `levels`.
  void validate() const;

  // The category of a number, date or level. Refuses a level that does not exist. A value beyond a
  // closed end gets the bin at that end.
  Category categoryOf(double value) const;
  // The value between categories `index` and `index + 1`.
  double edge(int index) const;

  // Models work in positions, in which edge `index` lies at `index`. No position has a value
  // beyond a closed end.
  double positionOf(double value) const;
  double valueAt(double position) const;

  bool operator==(const Answers&) const = default;

 private:
  bool hasAxis() const { return !isYesNo() && !hasLevels(); }
  // The bins below edge 0.
  int binsBelow() const { return closedMin ? 1 : 0; }
};

}  // namespace lavex
