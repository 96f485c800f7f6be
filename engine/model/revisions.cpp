#include "engine/model/revisions.h"

#include <fmt/core.h>

#include <bitset>

#include "engine/core/refusal.h"
#include "engine/model/limits.h"

namespace lavex {

void visitRevisions(std::span<const Revision> revisions,
                    const std::function<void(std::size_t, const Forecast&)>& visit) {
  std::bitset<kIndicatorsMax> seen;
  for (const auto& [indicator, forecast] : revisions) {
    try {
      if (seen.test(indicator)) refuseField("questionId", "appears twice");
      visit(indicator, forecast);
    } catch (const Refusal& refusal) {
      throw refusal.within(fmt::format("indicators[{}]", seen.count()));
    }
    seen.set(indicator);
  }
}

}  // namespace lavex
