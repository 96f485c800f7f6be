#include "tools/modelling/fit/scenario_model.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/numeric/normal.h"

namespace lavex::fit {
namespace {

// Keeps logarithms finite.
constexpr double kChanceFloor = 1e-12;

double chanceAt(double angle) {
  return kChanceFloor + (1 - 2 * kChanceFloor) * std::sin(angle) * std::sin(angle);
}

// A scenario that shrank onto one value would have an infinite likelihood. The floor is the
// variance of the answers' own rounding, and at least that of a fiftieth of their sd.
double varianceAt(const Question& question, double root) {
  return std::max(question.resolution * question.resolution / 12, 0.02 * 0.02) + root * root;
}

// Takes a choice's roots from `next`, and gives their squares, which stay above 0.
std::vector<double> takeSquares(const Question& question, const double*& next) {
  std::vector<double> squares(question.choices.size());
  for (double& square : squares) {
    square = *next * *next + kChanceFloor;
    ++next;
  }
  return squares;
}

Distribution scaledToOne(std::vector<double> values) {
  const double sum = std::accumulate(values.begin(), values.end(), 0.0);
  for (double& value : values) value /= sum;
  return values;
}

}  // namespace

ScenarioModel::ScenarioModel(const Design& design, std::size_t scenarios)
    : design_(design), expectation_(design), scenarios_(scenarios) {
  for (const Item& item : design.items) stride_ += item.question->featureCount();
}

std::vector<double> ScenarioModel::start(analysis::UniformSampler& sampler) const {
  std::vector<double> point;
  for (std::size_t k = 0; k < scenarios_; ++k) {
    const auto seed = design_.features[static_cast<std::size_t>(
        sampler.next() * static_cast<double>(design_.counts.size()))];
    point.push_back(std::sqrt(1 / static_cast<double>(scenarios_)));
    for (const Item& item : design_.items) {
      const double pull = seed[item.answered] * (0.1 + 0.8 * sampler.next());
      if (item.question->isChoice()) {
        for (std::size_t c = 0; c < item.question->choices.size(); ++c) {
          point.push_back(
              std::sqrt(std::lerp(item.question->frequencies[c], seed[item.answer + c], pull)));
        }
      } else if (item.question->numeric) {
        point.insert(point.end(), {pull * seed[item.answer], 0.8});
      } else {
        point.push_back(
            std::asin(std::sqrt(std::lerp(item.question->mean, seed[item.answer], pull))));
      }
    }
  }
  return point;
}

std::vector<double> ScenarioModel::weights(std::span<const double> point) const {
  std::vector<double> all(scenarios_);
  for (std::size_t k = 0; k < scenarios_; ++k) {
    all[k] = point[k * stride_] * point[k * stride_] + kChanceFloor;
  }
  return scaledToOne(all);
}

Rows ScenarioModel::table(std::span<const double> point) const {
  Rows table(design_.features.width, scenarios_);
  std::ranges::transform(weights(point), table[0].begin(), [](double w) { return std::log(w); });
  for (std::size_t k = 0; k < scenarios_; ++k) {
    const double* next = &point[k * stride_ + 1];
    for (const Item& item : design_.items) {
      if (item.question->isChoice()) {
        const Distribution chances = scaledToOne(takeSquares(*item.question, next));
        for (std::size_t c = 0; c < chances.size(); ++c)
          table[item.answer + c][k] = std::log(chances[c]);
        continue;
      }
      if (!item.question->numeric) {
        const double chance = chanceAt(*next++);
        table[item.answered][k] += std::log1p(-chance);
        table[item.answer][k] = logOdds(chance);
        continue;
      }
      const double mean = *next++;
      const double variance = varianceAt(*item.question, *next++);
      table[item.answered][k] -= (mean * mean / variance + std::log(variance)) / 2 + kLogSqrtTwoPi;
      table[item.answer][k] = mean / variance;
      table[item.answer + 1][k] = -0.5 / variance;
    }
  }
  return table;
}

Evaluation ScenarioModel::evaluation(std::span<const double> point, bool withInformation) const {
  Rows sums;
  Evaluation evaluation{expectation_.evaluate(table(point), sums)};
  const auto add = [&](double derivative, double information) {
    evaluation.gradient.push_back(derivative);
    if (withInformation) evaluation.information.emplace_back(1, 1)[0][0] = information;
  };
  const std::vector<double> weight = weights(point);
  for (std::size_t k = 0; k < scenarios_; ++k) {
    const double* next = &point[k * stride_];
    const double root = *next++;
    const double square = root * root + kChanceFloor;
    add(2 * root * (sums[0][k] - design_.total * weight[k]) / square,
        4 * design_.total * weight[k] / square);
    for (const Item& item : design_.items) {
      const double count = sums[item.answered][k];
      const double sum = sums[item.answer][k];
      // A scenario that is all but empty may fill again, so its steps are kept short.
      const double held = count + 1e-3 * design_.total / static_cast<double>(scenarios_);
      if (item.question->isChoice()) {
        const double* roots = next;
        const std::vector<double> squares = takeSquares(*item.question, next);
        const double total = std::accumulate(squares.begin(), squares.end(), 0.0);
        for (std::size_t c = 0; c < squares.size(); ++c) {
          add(2 * roots[c] * (sums[item.answer + c][k] / squares[c] - count / total),
              4 * held / total);
        }
        continue;
      }
      if (!item.question->numeric) {
        const double angle = *next++;
        const double chance = chanceAt(angle);
        add((sum / chance - (count - sum) / (1 - chance)) * std::sin(2 * angle), 4 * held);
        continue;
      }
      const double mean = *next++;
      const double excess = *next++;
      const double variance = varianceAt(*item.question, excess);
      const double squares = sums[item.answer + 1][k] - mean * (2 * sum - mean * count);
      add((sum - mean * count) / variance, held / variance);
      add(excess * (squares / variance - count) / variance, 2 * held / variance);
    }
  }
  return evaluation;
}

void ScenarioModel::describe(std::span<const double> point, Fit& fit) const {
  const std::vector<double> weight = weights(point);
  std::vector<std::size_t> order(scenarios_);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t k) { return weight[k]; });
  fit.forecasts.resize(design_.items.size());
  for (const std::size_t k : order) {
    fit.weights.push_back(weight[k]);
    const double* next = &point[k * stride_ + 1];
    for (std::size_t i = 0; i < design_.items.size(); ++i) {
      const Question& question = *design_.items[i].question;
      if (question.isChoice()) {
        fit.forecasts[i].byScenario.emplace_back(scaledToOne(takeSquares(question, next)));
        continue;
      }
      const double first = *next++;
      fit.forecasts[i].byScenario.push_back(
          question.numeric
              ? Estimate(question.rangeOf(first, std::sqrt(varianceAt(question, *next++))))
              : Estimate(chanceAt(first)));
    }
  }
}

}  // namespace lavex::fit
