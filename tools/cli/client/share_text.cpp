#include "tools/cli/client/share_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "api/files/text.h"
#include "tools/cli/client/display.h"

namespace lavex::client {
namespace {

// The levels whose count of shares is `most`, which need not be neighbours.
std::string levelsText(const std::vector<double>& counts, double most, const QuestionTerms& terms) {
  constexpr std::size_t kNamedMax = 3;
  std::vector<std::string> winning;
  std::vector<std::string> others;
  for (std::size_t level = 0; level < counts.size(); ++level) {
    (counts[level] == most ? winning : others).push_back(terms.levels.at(level));
  }
  if (others.size() == 1) return "not " + others[0];
  if (winning.size() > kNamedMax) return fmt::format("any of {} answers", winning.size());
  return fmt::format("{}", fmt::join(winning, " or "));
}

// A date stands for its midnight, so an edge within a day is named by the next day.
std::string edgeText(int index, const QuestionTerms& terms) {
  constexpr double kDayMs = 86'400'000;
  const double edge = terms.answers.edge(index);
  const bool isDate = terms.answers.kind == AnswerKind::date;
  return valueText(isDate ? std::ceil(std::round(edge) / kDayMs) * kDayMs : edge, terms);
}

}  // namespace

std::string spanText(int first, int last, const QuestionTerms& terms) {
  const Answers& axis = terms.answers;
  if (axis.isYesNo()) return first == kYes ? "YES" : "NO";
  if (axis.hasLevels()) {
    return terms.levels.at(first) + (first == last ? "" : " to " + terms.levels.at(last));
  }
  const bool isDate = axis.kind == AnswerKind::date;
  const std::string max = valueText(axis.max, terms);
  if (axis.isAbove(first)) return (isDate ? "after " : "above ") + max;
  const std::string from = first == 0 ? valueText(axis.min, terms) : edgeText(first - 1, terms);
  if (axis.isAbove(last)) return from + (isDate ? " or later" : " or more");
  // The last bin holds its upper edge, and no other bin does.
  const bool holdsMax = last == axis.categoryOf(axis.max);
  if (axis.isBelow(first)) {
    if (holdsMax) return max + (isDate ? " or earlier" : " or less");
    return (isDate ? "before " : "below ") + edgeText(last, terms);
  }
  if (holdsMax) return fmt::format("{} to {}", from, max);
  return fmt::format("{} to {} {}", from, isDate ? "before" : "under", edgeText(last, terms));
}

std::string roundCredits(double amount) {
  const bool isTiny = amount != 0 && std::abs(amount) < 0.005;
  return fmt::format("{:.{}f}", amount, isTiny ? 6 : 2);
}

std::string winningsText(const std::vector<double>& counts, const QuestionTerms& question) {
  const auto first = std::ranges::max_element(counts);
  if (*first == 0) return "nothing";
  const auto end = std::find_if(first, counts.end(), [&](double count) { return count != *first; });
  const auto winning = std::ranges::count(counts, *first);
  const bool byName =
      question.answers.isChoice() || (question.answers.hasLevels() && winning != end - first);
  const bool paysNothingElse =
      std::ranges::count(counts, 0.0) + (byName ? winning : end - first) == ssize(counts);
  const std::string answer =
      oneLine(byName ? levelsText(counts, *first, question)
                     : spanText(static_cast<int>(first - counts.begin()),
                                static_cast<int>(end - counts.begin()) - 1, question));
  return paysNothingElse ? fmt::format("{} if {}", roundCredits(*first), answer)
                         : fmt::format("up to {}, if {}", roundCredits(*first), answer);
}

}  // namespace lavex::client
