#include "engine/families/families.h"

#include <fmt/core.h>

#include "engine/core/refusal.h"
#include "engine/families/continuous/continuous_state.h"
#include "engine/families/continuous/opening.h"
#include "engine/families/factors/factor_state.h"
#include "engine/families/factors/opening.h"
#include "engine/families/scenario/family.h"
#include "engine/model/roster_codec.h"
#include "engine/model/tilt_codec.h"

namespace lavex {
namespace {

RosterPtr openingRoster(const std::vector<IndicatorTerms>& indicators) {
  Roster roster;
  for (const IndicatorTerms& indicator : indicators) {
    try {
      indicator.answers.validate();
    } catch (const Refusal& refusal) {
      throw refusal.within(fmt::format("indicators[{}]", roster.size()));
    }
    roster.push_back({indicator.answers});
  }
  requireRoom(roster);
  return std::make_shared<const Roster>(std::move(roster));
}

StatePtr unpackFamily(Family family, RosterPtr roster, PackedReader& reader) {
  if (family == Family::factors) {
    return std::make_shared<const factors::FactorState>(
        factors::Belief(factors::Parameters::unpack(std::move(roster), reader)));
  }
  if (family == Family::scenarios) return unpackScenarios(std::move(roster), reader);
  return std::make_shared<const continuous::ContinuousState>(
      continuous::Parameters::unpack(std::move(roster), reader));
}

}  // namespace

StatePtr openState(const ModelTerms& terms) {
  const RosterPtr roster = openingRoster(terms.indicators);
  if (const auto* latent = std::get_if<FactorTerms>(&terms.latent)) {
    return std::make_shared<const factors::FactorState>(
        factors::Belief(factors::openingParameters(*latent, roster, terms.indicators)));
  }
  if (const auto* latent = std::get_if<ScenarioTerms>(&terms.latent)) {
    return openScenarios(*latent, terms.indicators, roster);
  }
  return std::make_shared<const continuous::ContinuousState>(continuous::openingParameters(
      std::get<ContinuousTerms>(terms.latent), roster, terms.indicators));
}

StatePtr unpackState(const Packed& packed) {
  PackedReader reader(packed);
  const std::int32_t layout = reader.integer(0, 2 * kFamilies - 1);
  StatePtr state =
      unpackFamily(static_cast<Family>(layout % kFamilies), unpackRoster(reader), reader);
  if (layout >= kFamilies) state = state->withOverlay(unpackOverlay(state->roster(), reader));
  reader.finish();
  return state;
}

}  // namespace lavex
