#include "tools/modelling/bot/blend.h"

#include <cmath>
#include <map>

namespace lavex::bot {
namespace {

struct WeightedAverage {
  double share = 0;

  double operator()(double first, double second) const { return std::lerp(first, second, share); }
  Range operator()(const Range& first, const Range& second) const {
    return {(*this)(first.median, second.median), (*this)(first.low, second.low),
            (*this)(first.high, second.high)};
  }
  Estimate operator()(const Estimate& first, const Estimate& second) const {
    return std::visit(
        [&]<class Kind>(const Kind& own) -> Estimate {
          return (*this)(own, std::get<Kind>(second));
        },
        first);
  }
  template <class Item>
  std::vector<Item> operator()(const std::vector<Item>& first,
                               const std::vector<Item>& second) const {
    std::vector<Item> items(first.size());
    for (std::size_t at = 0; at < items.size(); ++at) items[at] = (*this)(first[at], second[at]);
    return items;
  }
};

// The parts of a question's forecast that either belief states. The rest stays with the market.
struct StatedParts {
  bool overall = false;
  bool distribution = false;
  bool loadings = false;
  bool byScenario = false;

  void add(const Forecast& forecast) {
    overall |= forecast.overall.has_value();
    distribution |= forecast.overall && std::holds_alternative<Distribution>(*forecast.overall);
    loadings |= !forecast.loadings.empty();
    byScenario |= !forecast.byScenario.empty();
  }
};

}  // namespace

Opinion blend(const Opinion& first, const Opinion& second, double share, const StatePtr& market) {
  std::map<std::size_t, StatedParts> stated;
  for (const Opinion* opinion : {&first, &second}) {
    for (const Revision& revision : opinion->stated.indicators) {
      stated[revision.indicator].add(revision.forecast);
    }
  }
  const View firstView = first.stateIn(market)->view(Detail::full);
  const View secondView = second.stateIn(market)->view(Detail::full);
  const WeightedAverage average{share};

  Opinion blended{.correlations = firstView.correlations};
  for (const auto& [indicator, parts] : stated) {
    const IndicatorView& one = firstView.indicators[indicator];
    const IndicatorView& other = secondView.indicators[indicator];
    Forecast forecast;
    if (parts.byScenario) {
      forecast.byScenario = average(one.conditional, other.conditional);
    } else if (parts.distribution && !one.categories.empty()) {
      forecast.overall = average(one.categories, other.categories);
    } else if (parts.overall) {
      forecast.overall = average(one.estimate, other.estimate);
    }
    if (parts.loadings) forecast.loadings = average(one.loadings, other.loadings);
    blended.stated.indicators.push_back({indicator, forecast});
  }
  if (first.stated.weights.empty() && second.stated.weights.empty()) return blended;
  for (std::size_t at = 0; at < firstView.scenarios.size(); ++at) {
    blended.stated.weights.push_back(
        average(firstView.scenarios[at].weight, secondView.scenarios[at].weight));
  }
  return blended;
}

}  // namespace lavex::bot
