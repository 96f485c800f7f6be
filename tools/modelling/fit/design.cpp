#include "tools/modelling/fit/design.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string_view>
#include <unordered_map>
#include <utility>

namespace lavex::fit {
namespace {

// Halves `order` along its widest score until each part is one batch, as a k-d tree does.
void bisect(std::span<std::size_t> order, const Rows& scores, std::size_t batch) {
  if (order.size() <= batch) return;
  std::size_t axis = 0;
  double widest = 0;
  for (std::size_t d = 0; d < scores.width; ++d) {
    const auto [low, high] =
        std::ranges::minmax(order, {}, [&](std::size_t row) { return scores[row][d]; });
    if (const double width = scores[high][d] - scores[low][d]; width > widest) {
      widest = width;
      axis = d;
    }
  }
  const std::size_t half = (order.size() / batch + 1) / 2 * batch;
  std::ranges::nth_element(order, order.begin() + static_cast<std::ptrdiff_t>(half), {},
                           [&](std::size_t row) { return scores[row][axis]; });
  bisect(order.first(half), scores, batch);
  bisect(order.subspan(half), scores, batch);
}

void fillFeatures(std::span<const Item> items, std::size_t row, std::span<double> features) {
  std::ranges::fill(features, 0.0);
  features[0] = 1;
  for (const Item& item : items) {
    const double answer = item.question->answers[row];
    if (std::isnan(answer)) continue;
    features[item.answered] = 1;
    if (item.question->isChoice()) {
      features[item.answer + static_cast<std::size_t>(answer)] = 1;
      continue;
    }
    features[item.answer] = answer;
    if (item.question->numeric) features[item.answer + 1] = answer * answer;
  }
}

}  // namespace

Design::Design(const Cases& cases) : total(cases.total) {
  std::size_t width = 1;
  for (const Question& question : cases.questions) {
    if (!question.varies()) continue;
    const bool hasBlanks =
        std::ranges::any_of(question.answers, [](double answer) { return std::isnan(answer); });
    const std::size_t answered = hasBlanks ? width++ : 0;
    items.push_back({&question, answered, width});
    width += question.featureCount();
  }

  features = Rows(cases.counts.size(), width);
  std::unordered_map<std::string_view, std::size_t> patterns(cases.counts.size());
  for (std::size_t row = 0; row < cases.counts.size(); ++row) {
    if (cases.counts[row] == 0) continue;
    const std::span<double> next = features[counts.size()];
    fillFeatures(items, row, next);
    const std::string_view bytes(reinterpret_cast<const char*>(next.data()), next.size_bytes());
    const auto [pattern, isNew] = patterns.emplace(bytes, counts.size());
    if (isNew) counts.push_back(0);
    counts[pattern->second] += cases.counts[row];
  }
  features.values.resize(counts.size() * width);
}

void Design::cluster(const Rows& scores, std::size_t batch) {
  std::vector<std::size_t> order(counts.size());
  std::iota(order.begin(), order.end(), 0);
  bisect(order, scores, batch);
  // In place, cycle by cycle, since the features can be most of the memory in use.
  for (std::size_t start = 0; start < order.size(); ++start) {
    std::size_t at = start;
    for (; order[at] != start; at = std::exchange(order[at], at)) {
      std::ranges::swap_ranges(features[at], features[order[at]]);
      std::swap(counts[at], counts[order[at]]);
    }
    order[at] = at;
  }
}

}  // namespace lavex::fit
