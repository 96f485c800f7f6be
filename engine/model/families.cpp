#include "engine/model/families.h"

#include <fmt/core.h>

#include "engine/continuous/continuous_state.h"
#include "engine/continuous/opening.h"
#include "engine/core/refusal.h"
#include "engine/model/roster_codec.h"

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

}  // namespace

StatePtr openState(const ModelTerms& terms) {
  return std::make_shared<const continuous::ContinuousState>(continuous::openingParameters(
      std::get<ContinuousTerms>(terms.latent), openingRoster(terms.indicators), terms.indicators));
}

StatePtr unpackState(const Packed& packed) {
  PackedReader reader(packed);
  reader.integer(0, static_cast<int>(Family::continuous));
  RosterPtr roster = unpackRoster(reader);
  StatePtr state = std::make_shared<const continuous::ContinuousState>(
      continuous::Parameters::unpack(std::move(roster), reader));
  reader.finish();
  return state;
}

}  // namespace lavex
