#include "engine/families/scenario/family.h"

#include <fmt/core.h>

#include <cmath>

#include "engine/core/refusal.h"
#include "engine/families/scenario/codec.h"
#include "engine/families/scenario/state.h"
#include "engine/model/limits.h"

namespace lavex {

StatePtr openScenarios(const ScenarioTerms& latent, std::span<const IndicatorTerms> indicators,
                       const RosterPtr& roster) {
  const std::size_t count = latent.names.size();
  if (count < 2 || count > kScenariosMax || latent.weights.size() != count) {
    refuseField("latent.classes",
                fmt::format("must number 2 to {}, each with a name and a weight, not {}",
                            kScenariosMax, count));
  }
  scenarios::Catalog catalog;
  std::vector<double> logWeights;
  for (std::size_t k = 0; k < count; ++k) {
    try {
      scenarios::requireNewName(latent.names[k], catalog.scenarios);
      requireBetween("weight", latent.weights[k], kProbabilityMin, 1);
    } catch (const Refusal& refusal) {
      throw refusal.within(fmt::format("latent.classes[{}]", k));
    }
    catalog.scenarios.push_back({latent.names[k], static_cast<std::int32_t>(k), std::nullopt});
    logWeights.push_back(std::log(latent.weights[k]));
  }
  try {
    scenarios::requireWhole(latent.weights);
  } catch (const Refusal& refusal) {
    throw refusal.within("latent.classes");
  }
  Roster joinedRoster = *roster;
  for (std::size_t i = 0; i < indicators.size(); ++i) {
    const auto& [answers, forecast] = indicators[i];
    const Form form = joinedRoster[i].form = scenarios::formOf(answers, forecast);
    try {
      catalog.openings.push_back(std::make_shared<const scenarios::Column>(
          answers, form, scenarios::curvesOf(answers, form, forecast, count)));
    } catch (const Refusal& refusal) {
      throw refusal.within(fmt::format("indicators[{}]", i));
    }
  }
  auto columns = std::make_shared<const scenarios::Columns>(catalog.openings);
  return std::make_shared<const scenarios::ScenarioState>(
      std::make_shared<const Roster>(std::move(joinedRoster)),
      scenarios::Parameters{std::make_shared<const scenarios::Catalog>(std::move(catalog)),
                            std::move(logWeights), std::move(columns)});
}

StatePtr unpackScenarios(RosterPtr roster, PackedReader& reader) {
  scenarios::Parameters parameters = scenarios::unpackParameters(*roster, reader);
  return std::make_shared<const scenarios::ScenarioState>(std::move(roster), std::move(parameters));
}

}  // namespace lavex
