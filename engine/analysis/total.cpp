#include "engine/analysis/total.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/analysis/belief.h"
#include "engine/core/refusal.h"
#include "engine/numeric/vector.h"

namespace lavex {
namespace {

// Far below what a double can add to any probability worth showing.
constexpr double kNegligible = 1e-24;
// In multiplications: about a second.
constexpr double kTotalWorkMax = 2e9;

// An unresolved question that counts. Its category c adds c * stride above its lowest amount, or
// the same from the last category down if its weight is negative.
struct Addend {
  std::size_t indicator;
  int categories;
  std::size_t stride;
  bool reversed;
};

void requireCountable(const State& state, std::span<const std::int64_t> weights) {
  if (weights.size() != state.size()) {
    refuseField("weights", fmt::format("must have one weight for each of the {} questions, not {}",
                                       state.size(), weights.size()));
  }
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const AnswerKind kind = state.roster()[i].answers.kind;
    const bool countable = kind == AnswerKind::yesNo || kind == AnswerKind::ordered;
    if (weights[i] >= -kTotalSpanMax && weights[i] <= kTotalSpanMax &&
        (countable || weights[i] == 0))
      continue;
    const std::string field = fmt::format("weights[{}]", i);
    requireBetween(field, weights[i], -kTotalSpanMax, kTotalSpanMax);
    refuseField(field, "must be 0 for a number, a date or a choice");
  }
}

// Given the node the questions are independent, so their total is a convolution.
class Convolver {
 public:
  explicit Convolver(std::span<double> totals)
      : totals_(totals), now_(totals.size()), next_(totals.size()) {}

  void addNode(const analysis::Belief& belief, std::span<const Addend> addends, std::size_t node) {
    first_ = 0;
    end_ = 1;
    now_[0] = belief.weights()[node];
    for (const Addend& addend : addends) convolve(belief.mixture(), addend, node);
    for (std::size_t total = first_; total < end_; ++total) totals_[total] += now_[total];
  }

 private:
  void convolve(const Mixture& mixture, const Addend& addend, std::size_t node) {
    const std::size_t reach = (addend.categories - 1) * addend.stride;
    std::fill(next_.begin() + first_, next_.begin() + end_ + reach, 0.0);
    for (int step = 0; step < addend.categories; ++step) {
      const int category = addend.reversed ? addend.categories - 1 - step : step;
      addScaled(std::span(next_).subspan(first_ + step * addend.stride, end_ - first_),
                std::exp(mixture.row(addend.indicator, category)[node]),
                std::span(now_).subspan(first_, end_ - first_));
    }
    work_ += addend.categories * static_cast<double>(end_ - first_);
    if (work_ > kTotalWorkMax) {
      refuseField("weights", "make too fine a total for this many questions: use smaller ones");
    }
    now_.swap(next_);
    end_ += reach;
    while (first_ + 1 < end_ && now_[first_] < kNegligible) ++first_;
    while (first_ + 1 < end_ && now_[end_ - 1] < kNegligible) --end_;
  }

  std::span<double> totals_;
  std::vector<double> now_;
  std::vector<double> next_;
  // Outside this stretch `now_` counts as zero.
  std::size_t first_ = 0;
  std::size_t end_ = 1;
  double work_ = 0;
};

}  // namespace

double TotalDistribution::mean() const {
  double above = 0;
  for (std::size_t step = 0; step < probabilities.size(); ++step)
    above += step * probabilities[step];
  return lowest + above;
}

double TotalDistribution::atLeast(std::int64_t total) const {
  if (total <= lowest) return 1;
  if (total >= lowest + std::ssize(probabilities)) return 0;
  return std::min(1.0, std::reduce(probabilities.begin() + (total - lowest), probabilities.end()));
}

TotalDistribution weightedTotal(const State& state, std::span<const std::int64_t> weights,
                                const Condition& given) {
  requireCountable(state, weights);
  TotalDistribution result;
  std::vector<Addend> addends;
  std::int64_t span = 0;
  for (std::size_t i = 0; i < state.size(); ++i) {
    const Indicator& indicator = state.roster()[i];
    if (indicator.value != kLeftOut) result.lowest += weights[i] * indicator.value;
    if (!analysis::isUnresolved(indicator) || weights[i] == 0) continue;
    const int categories = indicator.answers.categories();
    addends.push_back(
        {i, categories, static_cast<std::size_t>(std::abs(weights[i])), weights[i] < 0});
    result.lowest += std::min<std::int64_t>(0, weights[i] * (categories - 1));
    span += std::abs(weights[i]) * (categories - 1);
  }
  if (span > kTotalSpanMax) {
    refuseField("weights",
                fmt::format("must keep the highest total within {} of the lowest, not {}",
                            kTotalSpanMax, span));
  }
  // Small weights first keep the running total short for longest.
  std::ranges::stable_sort(addends, {}, &Addend::stride);

  const analysis::Belief belief(state, given, Fineness::allIndicators);
  belief.requirePossible();
  result.probabilities.resize(span + 1);
  Convolver convolver(result.probabilities);
  for (std::size_t node = 0; node < belief.nodes(); ++node) {
    if (belief.weights()[node] > kNegligible) convolver.addNode(belief, addends, node);
  }
  return result;
}

}  // namespace lavex
