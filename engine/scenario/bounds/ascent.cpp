#include "engine/scenario/bounds/ascent.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/numeric/vector.h"

namespace lavex::scenarios {
namespace {

constexpr int kSweepsMax = 4;

// coefficient * log(blend) at the present outcome.
struct Summand {
  const Blend* blend;
  double coefficient;
  PerScenario logs{};
  PerScenario shares{};

  void swap(std::size_t question, int from, int to) {
    const double* leaving = blend->row(question, from);
    const double* coming = blend->row(question, to);
    for (std::size_t k = 0; k < blend->size(); ++k) logs[k] += coming[k] - leaving[k];
  }

  double evaluate() {
    shares = logs;
    return coefficient * normalizeLogs(std::span(shares).first(blend->size()));
  }

  // What this answer is worth to first order.
  double pull(std::size_t question, int category) const {
    const double* row = blend->row(question, category);
    double sum = 0;
    for (std::size_t k = 0; k < blend->size(); ++k) sum += shares[k] * row[k];
    return coefficient * sum;
  }
};

double evaluateAll(std::vector<Summand>& summands) {
  double sum = 0;
  for (Summand& summand : summands) sum += summand.evaluate();
  return sum;
}

// The most promising answer other than `present`.
int rivalOf(std::span<const Summand> summands, std::size_t question, int present) {
  int categories = 0;
  for (const Summand& summand : summands)
    categories = std::max(categories, summand.blend->categories(question));
  int rival = present;
  double best = -std::numeric_limits<double>::infinity();
  for (int category = 0; category < categories; ++category) {
    if (category == present) continue;
    double pull = 0;
    for (const Summand& summand : summands) pull += summand.pull(question, category);
    if (pull > best) {
      best = pull;
      rival = category;
    }
  }
  return rival;
}

}  // namespace

double ascend(std::span<const Ratio> ratios, Outcome outcome) {
  std::vector<Summand> summands;
  for (const Ratio& ratio : ratios) {
    summands.push_back({&ratio.top, ratio.scale});
    summands.push_back({&ratio.bottom, -ratio.scale});
  }
  for (Summand& summand : summands) {
    std::ranges::copy(summand.blend->logWeights, summand.logs.begin());
    for (std::size_t i = 0; i < outcome.size(); ++i) summand.swap(i, kLeftOut, outcome[i]);
  }
  double value = evaluateAll(summands);
  std::vector<Summand> trial;
  for (int sweep = 0; sweep < kSweepsMax; ++sweep) {
    const double start = value;
    for (std::size_t i = 0; i < outcome.size(); ++i) {
      const int rival = rivalOf(summands, i, outcome[i]);
      if (rival == outcome[i]) continue;
      trial = summands;
      for (Summand& summand : trial) summand.swap(i, outcome[i], rival);
      if (const double changed = evaluateAll(trial); changed > value) {
        value = changed;
        outcome[i] = static_cast<Category>(rival);
        summands.swap(trial);
      }
    }
    if (value - start <= 0.01 * std::abs(value)) break;
  }
  return value;
}

}  // namespace lavex::scenarios
