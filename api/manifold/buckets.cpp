#include "api/manifold/buckets.h"

#include <charconv>
#include <cmath>
#include <limits>

namespace lavex::manifold {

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

void setAnswers(QuestionTerms& terms, std::span<const Bucket> buckets, bool isDate) {
  // In buckets. It lets months and years pass for even.
  constexpr double kUnevennessMax = 0.1;
  const int count = static_cast<int>(buckets.size());
  const double first = buckets.front().midpoint;
  const double width = (buckets.back().midpoint - first) / (count - 1);
  bool even = width > 0;
  for (int i = 0; i < count; ++i) {
    even = even && std::abs(buckets[i].midpoint - (first + i * width)) <= kUnevennessMax * width;
  }
  if (even) {
    terms.answers = {isDate ? AnswerKind::date : AnswerKind::numeric, first - width / 2,
                     buckets.back().midpoint + width / 2, count};
    return;
  }
  terms.answers = {.kind = AnswerKind::ordered, .bins = count};
  for (const Bucket& bucket : buckets) terms.levels.push_back(bucket.text);
}

Range rangeOf(std::span<const Bucket> buckets, const Answers& answers) {
  double total = 0;
  for (const Bucket& bucket : buckets) total += bucket.probability;
  const auto quantile = [&](double share) {
    double left = share * total;
    std::size_t i = 0;
    for (; i + 1 < buckets.size() && left > buckets[i].probability; ++i)
      left -= buckets[i].probability;
    const double inBuckets = static_cast<double>(i) + left / buckets[i].probability;
    return answers.kind == AnswerKind::ordered ? inBuckets - 0.5 : answers.valueAt(inBuckets);
  };
  return {quantile(0.5), quantile(0.1), quantile(0.9)};
}

}  // namespace lavex::manifold
