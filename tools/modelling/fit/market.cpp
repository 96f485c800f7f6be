#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/model/limits.h"
#include "tools/modelling/fit/fit.h"

namespace lavex::fit {
namespace {

// Half a case is added to each side (Jeffreys' prior), since a market cannot open at 0 or 1.
Forecast unvaryingForecast(const Question& question, const Fit& fit) {
  const double chance = (question.mean * question.answered + 0.5) / (question.answered + 1);
  if (!fit.weights.empty())
    return {.byScenario = std::vector<Estimate>(fit.weights.size(), chance)};
  return {chance, std::vector<double>(fit.forecasts[0].loadings.size())};
}

// An axis with round ends and round bins, over three sd each way.
Answers axisOf(const Question& question) {
  constexpr double kReach = 3;
  constexpr int kBinsWanted = 40;
  const double low = question.valueAt(-kReach);
  const double high = question.valueAt(kReach);
  if (question.logarithmic) {
    const double lowUnit = std::pow(10, std::floor(std::log10(low)) - 1);
    const double highUnit = std::pow(10, std::floor(std::log10(high)) - 1);
    return {AnswerKind::numeric, std::floor(low / lowUnit) * lowUnit,
            std::ceil(high / highUnit) * highUnit, kBinsWanted, true};
  }
  // A bin narrower than the gap between answers would never come true.
  const double least =
      std::max((high - low) / kBinsWanted, 0.999 * question.resolution * question.sd);
  const double decade = std::pow(10, std::floor(std::log10(least)));
  double width = 10 * decade;
  for (const double multiple : {5, 2, 1}) {
    if (multiple * decade >= least) width = multiple * decade;
  }
  const double first = std::floor(low / width);
  const double last = std::ceil(high / width);
  return {AnswerKind::numeric, first * width, last * width, static_cast<int>(last - first)};
}

IndicatorDraft indicatorOf(const Question& question, Forecast forecast) {
  const auto clamp = [](Estimate& estimate) {
    if (auto* chance = std::get_if<double>(&estimate)) {
      *chance = std::clamp(*chance, kProbabilityMin, kProbabilityMax);
    }
  };
  if (forecast.overall) clamp(*forecast.overall);
  std::ranges::for_each(forecast.byScenario, clamp);
  // Rounds towards 0, so that a loading at its limit stays within it. Adding 0 turns -0 into 0.
  for (double& loading : forecast.loadings) loading = std::trunc(loading * 1e6) / 1e6 + 0.0;
  if (question.isChoice()) {
    const Answers answers{.kind = AnswerKind::choice,
                          .bins = static_cast<int>(question.choices.size())};
    return {.terms = {.title = question.title, .answers = answers, .levels = question.choices},
            .forecast = std::move(forecast)};
  }
  return {.terms = {.title = question.title,
                    .answers = question.numeric ? axisOf(question) : Answers()},
          .forecast = std::move(forecast)};
}

void setLatent(CreateMarket& market, const Fit& fit) {
  const std::size_t factors = fit.forecasts[0].loadings.size();
  if (!fit.weights.empty()) {
    auto& scenarios = market.latent.emplace<ScenarioTerms>();
    for (const double weight : fit.weights) {
      scenarios.names.push_back(fmt::format("Scenario {}", scenarios.names.size() + 1));
      scenarios.weights.push_back(std::max(weight, 2 * kProbabilityMin));
    }
  } else if (factors > 1) {
    market.latent.emplace<FactorTerms>().factors.resize(factors);
    for (std::size_t d = 1; d <= factors; ++d)
      market.text.latents.push_back({fmt::format("Factor {}", d)});
  } else {
    market.latent = ContinuousTerms{.link = fit.link};
  }
}

}  // namespace

double Fit::bic(const Cases& cases) const {
  return static_cast<double>(parameters) * std::log(cases.total) - 2 * logLikelihood;
}

CreateMarket marketOf(const Cases& cases, const Fit& fit) {
  CreateMarket market;
  setLatent(market, fit);
  auto forecast = fit.forecasts.begin();
  for (const Question& question : cases.questions) {
    market.indicators.push_back(
        indicatorOf(question, question.varies() ? *forecast++ : unvaryingForecast(question, fit)));
  }
  return market;
}

}  // namespace lavex::fit
