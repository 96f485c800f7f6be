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

}  // namespace

std::string spanText(int first, int last, const QuestionTerms& terms) {
  const Answers& axis = terms.answers;
  if (axis.isYesNo()) return first == kYes ? "YES" : "NO";
  if (axis.hasLevels()) {
    return terms.levels.at(first) + (first == last ? "" : " to " + terms.levels.at(last));
  }
  const auto edge = [&](int index) { return valueText(axis.edge(index), terms); };
  const bool isDate = axis.kind == AnswerKind::date;
  const bool isOneBin = first == last && !axis.isBelow(first) && !axis.isAbove(last);
  if (isOneBin && first == 0)
    return fmt::format("{} to {}", valueText(axis.min, terms), edge(last));
  if (isOneBin && last + 1 == axis.categories()) {
    return fmt::format("{} to {}", edge(first - 1), valueText(axis.max, terms));
  }
  if (first == 0) return (isDate ? "before " : "below ") + edge(last);
  if (last + 1 == axis.categories()) return edge(first - 1) + (isDate ? " or later" : " or more");
  return fmt::format("{} to {}", edge(first - 1), edge(last));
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
