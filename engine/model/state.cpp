#include "engine/model/state.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/core/refusal.h"
#include "engine/model/roster_codec.h"

namespace lavex {

StatePtr State::applyAll(std::span<const Step> steps) const {
  StatePtr state = shared_from_this();
  for (const Step& step : steps) state = state->apply(step);
  return state;
}

StatePtr State::withIndicator(const IndicatorTerms& terms) const {
  terms.answers.validate();
  auto longer = std::make_shared<Roster>(roster());
  longer->push_back({terms.answers});
  requireRoom(*longer);
  return extended(std::move(longer), terms.forecast);
}

StatePtr State::withStatus(std::size_t indicator, Status status, Category value) const {
  ensure(indicator < size() && status != Status::open, "a closed indicator stays closed");
  auto changed = std::make_shared<Roster>(roster());
  Indicator& entry = (*changed)[indicator];
  ensure(!entry.isFinal(), "a final resolution never changes");
  ensure(value >= kLeftOut && value < entry.answers.categories(), "a resolution is a category");
  if (entry.isOpen()) {
    entry.closedRank = size() - std::ranges::count_if(roster(), &Indicator::isOpen);
  }
  entry.status = status;
  entry.value = status == Status::closed ? kLeftOut : value;
  return restated(std::move(changed));
}

double State::logScore(std::span<const Category> outcome) const {
  Outcome closed(outcome.begin(), outcome.begin() + std::min(size(), outcome.size()));
  for (std::size_t i = 0; i < closed.size(); ++i) {
    if (roster()[i].isOpen()) closed[i] = kLeftOut;
  }
  const bool anyClosed = std::ranges::any_of(closed, [](Category c) { return c != kLeftOut; });
  return logProbability(outcome) - (anyClosed ? logProbability(closed) : 0);
}

Packed State::pack() const {
  Packed packed;
  packed.integers.push_back(static_cast<std::int32_t>(family()));
  packRoster(roster(), packed);
  packParameters(packed);
  return packed;
}

void State::requireOpen(std::size_t indicator) const {
  if (indicator >= size()) refuseField("questionId", "is not an indicator of this market");
  if (!roster()[indicator].isOpen()) {
    throw Refusal(Fault::conflict, "questionClosed", "questionId names a question that is closed",
                  "questionId");
  }
}

void State::requireOpen(const Move& move) const {
  std::visit(
      [this](const auto& kind) {
        if constexpr (requires { kind.indicator; }) requireOpen(kind.indicator);
        if constexpr (requires { kind.indicators; }) {
          for (std::size_t at = 0; at < kind.indicators.size(); ++at) {
            try {
              requireOpen(kind.indicators[at].indicator);
            } catch (const Refusal& refusal) {
              throw refusal.within(fmt::format("indicators[{}]", at));
            }
          }
        }
      },
      move);
}

}  // namespace lavex
