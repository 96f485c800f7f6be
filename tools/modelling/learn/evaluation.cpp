#include "tools/modelling/learn/evaluation.h"

#include <algorithm>
#include <cmath>

#include "engine/model/limits.h"

namespace lavex::learn {
namespace {

scoring::Forecasts sharedForecasts(const Contestant& own, const Contestant& other,
                                   std::span<const float> outcomes) {
  scoring::Forecasts forecasts;
  for (std::size_t row = 0; row < outcomes.size(); ++row) {
    if (std::isnan(own.forecasts[row] + other.forecasts[row])) continue;
    forecasts.addYesNo(std::clamp(own.forecasts[row], kProbabilityMin, kProbabilityMax),
                       outcomes[row]);
  }
  return forecasts;
}

}  // namespace

scoring::Summary summaryOf(const Contestant& contestant, std::span<const float> outcomes) {
  const scoring::Forecasts forecasts = sharedForecasts(contestant, contestant, outcomes);
  return scoring::summarize(forecasts, scoring::lossesOf(forecasts));
}

Pairing pair(const Contestant& first, const Contestant& second, std::span<const float> outcomes) {
  return {first.name, second.name,
          scoring::compare(scoring::lossesOf(sharedForecasts(first, second, outcomes)),
                           scoring::lossesOf(sharedForecasts(second, first, outcomes)))};
}

}  // namespace lavex::learn
