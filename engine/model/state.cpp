#include "engine/model/state.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/core/refusal.h"
#include "engine/model/roster_codec.h"
#include "engine/model/tilt_codec.h"

namespace lavex {
namespace {

void requireAllOpen(const Roster& roster, const Move& move) {
  std::visit(
      [&](const auto& kind) {
        if constexpr (requires { kind.indicator; }) requireOpen(roster, kind.indicator);
        if constexpr (requires { kind.indicators; }) {
          for (std::size_t at = 0; at < kind.indicators.size(); ++at) {
            try {
              requireOpen(roster, kind.indicators[at].indicator);
            } catch (const Refusal& refusal) {
              throw refusal.within(fmt::format("indicators[{}]", at));
            }
          }
        }
      },
      move);
}

}  // namespace

bool hasProvisionalAnswer(const Roster& roster) {
  return std::ranges::any_of(roster, [](const Indicator& indicator) {
    return !indicator.isFinal() && indicator.value != kLeftOut;
  });
}

void requireOpen(const Roster& roster, std::size_t indicator) {
  if (indicator >= roster.size()) refuseField("questionId", "is not an indicator of this market");
  if (!roster[indicator].isOpen()) {
    throw Refusal(Fault::conflict, "questionClosed", "questionId names a question that is closed",
                  "questionId");
  }
}

double State::logZ(Evidence evidence) const {
  return tilts().logConstant(roster(), evidence) + logIntegral(evidence);
}

Plan State::plan(const Move& move, double reach) const {
  ensure(!buysShares(move), "only a parameter move is planned");
  requireAllOpen(roster(), move);
  return planned(move, reach);
}

// Tilts and parameters change apart, so each kind of step can be taken in one go.
StatePtr State::applyAll(std::span<const Step> steps) const {
  if (steps.empty()) return shared_from_this();
  if (std::ranges::none_of(steps, isTilting)) return stepped(steps);
  std::vector<Tilts::Change> changes;
  std::vector<Step> own;
  for (const Step& step : steps) {
    if (!isTilting(step)) {
      own.push_back(step);
      continue;
    }
    TiltingStep tilting = TiltingStep::unpack(step, roster());
    std::ranges::move(tilting.changes, std::back_inserter(changes));
    if (tilting.ofModel) own.push_back(std::move(*tilting.ofModel));
  }
  StatePtr tilted = withOverlay({tilts().plus(changes), overlay_.axis});
  return own.empty() ? tilted : tilted->stepped(own);
}

StatePtr State::withIndicator(const IndicatorTerms& terms) const {
  terms.answers.validate();
  Roster longer = roster();
  longer.push_back({terms.answers});
  requireRoom(longer);
  return extended(std::move(longer), terms.forecast);
}

RosterPtr State::rosterAfter(const StatusChange& change) const {
  ensure(change.indicator < size() && change.status != Status::open,
         "a closed indicator stays closed");
  auto changed = std::make_shared<Roster>(roster());
  Indicator& entry = (*changed)[change.indicator];
  const int categories = entry.answers.categories();
  const bool gainsPrice =
      entry.price && entry.price->empty() && change.price && change.status == Status::final;
  ensure(!entry.isFinal() || gainsPrice, "a final resolution never changes");
  ensure(change.value >= kLeftOut && change.value < categories, "a resolution is a category");
  ensure(!change.price || (change.value == kLeftOut &&
                           (change.price->empty() || isWhole(*change.price, categories))),
         "a settlement price stands in for an answer");
  if (entry.isOpen()) {
    entry.closedRank = size() - std::ranges::count_if(roster(), &Indicator::isOpen);
  }
  const bool isResolved = change.status != Status::closed;
  entry.status = change.status;
  entry.value = isResolved ? change.value : kLeftOut;
  entry.price = isResolved ? change.price : std::nullopt;
  return changed;
}

StatusChange State::withScaleHeld(StatusChange change) const {
  // Only the open indicators, and those closed last, have a say in the scale.
  if (roster().at(change.indicator).isOpen()) change.axis = axisFor(rosterAfter(change));
  return change;
}

StatePtr State::apply(const StatusChange& change) const {
  Overlay next = overlay_;
  if (!change.axis.empty()) next.axis = std::make_shared<const std::vector<double>>(change.axis);
  return restated(rosterAfter(change), std::move(next));
}

StatePtr State::withStatus(std::size_t indicator, Status status, Category value) const {
  if (status == Status::final && value == kLeftOut) {
    return withStatus(indicator, status,
                      settlementPriceOf(withStatus(indicator, Status::closed)->prices(indicator)));
  }
  return apply(withScaleHeld({indicator, status, value}));
}

StatePtr State::withStatus(std::size_t indicator, Status status, SettlementPrice price) const {
  return apply(withScaleHeld({indicator, status, kLeftOut, std::move(price)}));
}

StatePtr State::model() const {
  if (tilts().isEmpty() && !overlay_.axis) return shared_from_this();
  return withOverlay({.wasTilted = tilts().any()});
}

bool State::hasModelOf(const State& other) const {
  if (roster_ != other.roster_ && roster() != other.roster()) return false;
  Packed own;
  Packed theirs;
  packParameters(own);
  other.packParameters(theirs);
  return own == theirs;
}

double State::logScore(std::span<const Category> outcome) const {
  double logQ = logProbability(outcome);
  for (std::size_t i = 0; i < size(); ++i) {
    const Tilt* tilt = tilts().stored(i);
    if (tilt == nullptr) continue;
    if (i >= outcome.size() || outcome[i] == kLeftOut) {
      refuseField("outcome", "needs an answer to each question that has shares");
    }
    logQ += tilt->logs()[outcome[i]];
  }
  return logQ - logZ();
}

Packed State::pack() const {
  const bool hasOverlay = !tilts().isEmpty() || overlay_.axis;
  Packed packed;
  packed.integers.push_back(static_cast<std::int32_t>(family()) + (hasOverlay ? kFamilies : 0));
  packRoster(roster(), packed);
  packParameters(packed);
  if (hasOverlay) packOverlay(overlay_, size(), packed);
  return packed;
}

}  // namespace lavex
