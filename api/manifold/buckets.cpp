#include "api/manifold/buckets.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <regex>
#include <set>

#include "api/manifold/names.h"
#include "engine/core/unicode.h"
#include "engine/exchange/limits.h"

namespace lavex::manifold {
namespace {

// The distance between neighbouring midpoints, or 0 unless the buckets are bounded and even.
double evenWidth(std::span<const Answer> buckets) {
  // As a part of a bucket's width. It lets months and years count as evenly spaced.
  constexpr double kUnevennessMax = 0.1;
  if (buckets.size() < 3 || std::ranges::any_of(buckets, isOpenEnded)) return 0;
  const double first = buckets.front().midpoint.value_or(0);
  const double width =
      (buckets.back().midpoint.value_or(0) - first) / static_cast<double>(buckets.size() - 1);
  double expected = first;
  for (const Answer& bucket : buckets) {
    if (std::abs(bucket.midpoint.value_or(0) - expected) > kUnevennessMax * width) return 0;
    expected += width;
  }
  return width;
}

// Manifold allows answers with the same text, and levels must differ, so a repeat gets a number.
std::vector<std::string> levelsOf(std::span<const Answer> answers) {
  constexpr std::size_t kNumberBytes = 6;
  std::vector<std::string> levels;
  std::set<std::string> taken{""};
  for (const Answer& answer : answers) {
    std::string level = oneLine(shortened(answer.text, kLabelLengthMax));
    for (int number = 2; !taken.insert(folded(level)).second; ++number) {
      level = oneLine(
          fmt::format("{} ({})", shortened(answer.text, kLabelLengthMax - kNumberBytes), number));
    }
    levels.push_back(std::move(level));
  }
  return levels;
}

}  // namespace

double midpointOf(const std::string& text) {
  const char* const end = text.data() + text.size();
  double low = 0;
  double high = 0;
  const auto first = std::from_chars(text.data(), end, low);
  if (first.ec == std::errc() && *first.ptr == '-') {
    const auto second = std::from_chars(first.ptr + 1, end, high);
    if (second.ec == std::errc() && second.ptr == end) return (low + high) / 2;
  }
  return std::numeric_limits<double>::quiet_NaN();
}

bool haveMidpoints(std::span<const Answer> answers) {
  return std::ranges::all_of(answers, [](const Answer& one) { return one.midpoint.has_value(); });
}

bool isOpenEnded(const Answer& bucket) {
  // A false match does no harm: the bucket becomes a tail or a level, and is still one category.
  static const std::regex kOpenEnd(
      R"([<>+]|≤|≥|∞|\b(or|more|less|fewer|greater|higher|lower|above|below|over|under|up|plus|)"
      R"(least|most|before|after|earlier|later|prior|by|until|beyond|onwards?|never|not|no)\b)");
  return std::regex_search(folded(shortened(bucket.text, kLabelLengthMax)), kOpenEnd);
}

void setAnswers(QuestionTerms& terms, const Market& market) {
  const std::span<const Answer> buckets = market.answers;
  const std::size_t below = isOpenEnded(buckets.front()) ? 1 : 0;
  const std::size_t above = isOpenEnded(buckets.back()) ? 1 : 0;
  const auto bins = buckets.subspan(below, buckets.size() - below - above);
  const bool isChoice = market.type == Market::Type::choice;
  const double width = isChoice ? 0 : evenWidth(bins);
  for (const Answer& bucket : buckets) terms.sourceAnswers.push_back(bucket.id);
  if (width <= 0) {
    terms.answers = {.kind = isChoice ? AnswerKind::choice : AnswerKind::ordered,
                     .bins = static_cast<int>(buckets.size())};
    terms.levels = levelsOf(buckets);
    return;
  }
  terms.answers = {market.type == Market::Type::date ? AnswerKind::date : AnswerKind::numeric,
                   bins.front().midpoint.value_or(0) - width / 2,
                   bins.back().midpoint.value_or(0) + width / 2, static_cast<int>(bins.size())};
  terms.answers.closedMin = below == 0;
  terms.answers.closedMax = above == 0;
}

Range rangeOf(std::span<const double> probabilities, const Answers& answers) {
  double total = 0;
  for (const double probability : probabilities) total += probability;
  const auto quantile = [&](double share) {
    double left = share * total;
    std::size_t i = 0;
    for (; i + 1 < probabilities.size() && left > probabilities[i]; ++i) left -= probabilities[i];
    // Category 0 ends at position 0. A tail counts as one bin wide.
    return answers.valueAt(static_cast<double>(i) - 1 + left / probabilities[i]);
  };
  return {quantile(0.5), quantile(0.1), quantile(0.9)};
}

}  // namespace lavex::manifold
