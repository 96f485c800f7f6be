#include "tools/cli/client/share_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "api/files/text.h"
#include "tools/cli/client/display.h"

namespace lavex::client {
namespace {

// The answers from the category `first` to `last`, which are not all of them.
std::string spanText(int first, int last, const QuestionTerms& terms) {
  const Answers& axis = terms.answers;
  if (axis.isYesNo()) return first == kYes ? "YES" : "NO";
  if (axis.hasLevels()) {
    return terms.levels.at(first) + (first == last ? "" : " to " + terms.levels.at(last));
  }
  const auto edge = [&](int index) { return valueText(axis.edge(index), terms); };
  const bool isDate = axis.kind == AnswerKind::date;
  if (first == 0) return (isDate ? "before " : "below ") + edge(last);
  if (last + 1 == axis.categories()) return edge(first - 1) + (isDate ? " or later" : " or more");
  return fmt::format("{} to {}", edge(first - 1), edge(last));
}

}  // namespace

std::string roundCredits(double amount) {
  const bool isTiny = amount != 0 && std::abs(amount) < 0.005;
  return fmt::format("{:.{}f}", amount, isTiny ? 6 : 2);
}

std::string winningsText(const std::vector<double>& counts, const QuestionTerms& question) {
  const auto first = std::ranges::max_element(counts);
  if (*first == 0) return "nothing";
  const auto end = std::find_if(first, counts.end(), [&](double count) { return count != *first; });
  const bool paysNothingElse = std::ranges::count(counts, 0.0) + (end - first) == ssize(counts);
  const std::string answer =
      oneLine(spanText(static_cast<int>(first - counts.begin()),
                       static_cast<int>(end - counts.begin()) - 1, question));
  return paysNothingElse ? fmt::format("{} if {}", roundCredits(*first), answer)
                         : fmt::format("up to {}, if {}", roundCredits(*first), answer);
}

}  // namespace lavex::client
