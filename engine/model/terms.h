#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "engine/model/answers.h"
#include "engine/numeric/link.h"

namespace lavex {

// A belief about a number or date: its median and its 10th and 90th percentiles. An opening and
// news keep all three. A parameter move keeps the median and the interval's width on the question's
// axis.
struct Range {
  double median = 0;
  double low = 0;
  double high = 0;

  bool operator==(const Range&) const = default;
};

// The probability of each category.
using Distribution = std::vector<double>;

// A probability for a yes/no question and a distribution for a choice. The other kinds show a
// range, and can be given a distribution in its place. The order is stored data.
using Estimate = std::variant<double, Range, Distribution>;

// All of one indicator's parameters as people give them, conditional on the evidence. In a move,
// what is absent stays as it is.
struct Forecast {
  // Continuous and factor markets. In a scenario market, the same estimate in every scenario.
  std::optional<Estimate> overall;
  // One per latent.
  std::vector<double> loadings;
  // Scenario markets: one per scenario.
  std::vector<Estimate> byScenario;
};

struct IndicatorTerms {
  Answers answers;
  Forecast forecast;
};

struct ContinuousTerms {
  double mean = 0;
  double sd = 1;
  Link link = Link::probit;
};

struct ScenarioTerms {
  std::vector<std::string> names;
  std::vector<double> weights;
};

struct FactorTerms {
  struct Factor {
    double mean = 0;
    double sd = 1;
  };

  std::vector<Factor> factors;
  // One per pair of latents, in the order (0, 1), (0, 2), (1, 2). Empty for none.
  std::vector<double> correlations;
};

// What a market opens with.
struct ModelTerms {
  std::variant<ContinuousTerms, ScenarioTerms, FactorTerms> latent;
  std::vector<IndicatorTerms> indicators;
};

}  // namespace lavex
