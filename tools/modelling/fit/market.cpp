#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "engine/model/limits.h"
#include "tools/modelling/fit/fit.h"

namespace lavex::fit {
namespace {

using nlohmann::json;

// Half a case is added to each side (Jeffreys' prior), since a market cannot open at 0 or 1.
Forecast unvaryingForecast(const Question& question, const Fit& fit) {
  const double chance = (question.mean * question.answered + 0.5) / (question.answered + 1);
  if (!fit.weights.empty())
    return {.byScenario = std::vector<Estimate>(fit.weights.size(), chance)};
  return {chance, std::vector<double>(fit.forecasts[0].loadings.size())};
}

// An axis with round ends and round bins, over three sd each way.
json axisOf(const Question& question) {
  constexpr double kReach = 3;
  constexpr double kBinsWanted = 40;
  const double low = question.valueAt(-kReach);
  const double high = question.valueAt(kReach);
  if (question.logarithmic) {
    const double lowUnit = std::pow(10, std::floor(std::log10(low)) - 1);
    const double highUnit = std::pow(10, std::floor(std::log10(high)) - 1);
    return {{"kind", "numeric"},
            {"min", std::floor(low / lowUnit) * lowUnit},
            {"max", std::ceil(high / highUnit) * highUnit},
            {"bins", kBinsWanted},
            {"scale", "log"}};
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
  return {
      {"kind", "numeric"}, {"min", first * width}, {"max", last * width}, {"bins", last - first}};
}

json jsonOf(const Estimate& estimate) {
  if (const auto* range = std::get_if<Range>(&estimate)) {
    return {{"median", range->median}, {"low", range->low}, {"high", range->high}};
  }
  return std::clamp(std::get<double>(estimate), kProbabilityMin, kProbabilityMax);
}

json indicatorOf(const Question& question, const Forecast& forecast) {
  json indicator = {{"title", question.title}};
  if (question.numeric) indicator["answers"] = axisOf(question);
  if (forecast.overall)
    indicator[question.numeric ? "range" : "probability"] = jsonOf(*forecast.overall);
  for (const Estimate& estimate : forecast.byScenario) {
    indicator[question.numeric ? "ranges" : "probabilities"].push_back(jsonOf(estimate));
  }
  std::vector<double> loadings = forecast.loadings;
  // Towards 0, so that a loading at its limit stays within it. Adding 0 turns -0 into 0.
  for (double& loading : loadings) loading = std::trunc(loading * 1e6) / 1e6 + 0.0;
  if (loadings.size() == 1) indicator["loading"] = loadings[0];
  if (loadings.size() > 1) indicator["loadings"] = loadings;
  return indicator;
}

json latentOf(const Fit& fit) {
  json latent = json::object();
  if (fit.link == Link::logit) latent["link"] = "logit";
  for (std::size_t k = 0; k < fit.weights.size(); ++k) {
    latent["kind"] = "classes";
    latent["classes"].push_back({{"name", fmt::format("Scenario {}", k + 1)},
                                 {"weight", std::max(fit.weights[k], 2 * kProbabilityMin)}});
  }
  const std::size_t factors = fit.forecasts[0].loadings.size();
  for (std::size_t d = 0; factors > 1 && d < factors; ++d) {
    latent["kind"] = "factors";
    latent["factors"].push_back({{"name", fmt::format("Factor {}", d + 1)}});
  }
  return latent;
}

}  // namespace

double Fit::bic(const Cases& cases) const {
  return static_cast<double>(parameters) * std::log(cases.total) - 2 * logLikelihood;
}

json marketOf(const Cases& cases, const Fit& fit) {
  json market = {{"latent", latentOf(fit)}};
  auto forecast = fit.forecasts.begin();
  for (const Question& question : cases.questions) {
    market["indicators"].push_back(
        indicatorOf(question, question.varies() ? *forecast++ : unvaryingForecast(question, fit)));
  }
  return market;
}

}  // namespace lavex::fit
