#include <cmath>

#include "engine/families/scenario/folding.h"
#include "engine/families/scenario/state.h"
#include "engine/model/binned.h"

namespace lavex::scenarios {
namespace {

IndicatorView viewOf(const Indicator& indicator, const Column& column, const Group& everyone,
                     std::span<const Group> groups, Detail detail) {
  IndicatorView view;
  if (indicator.value == kLeftOut) view.estimate = column.estimate(everyone.shares);
  if (detail == Detail::full) {
    for (const Group& group : groups) view.conditional.push_back(column.estimate(group.shares));
    if (!indicator.answers.isYesNo()) view.categories = column.categories(everyone.shares);
  }
  showResolution(indicator, view);
  return view;
}

Moments momentsOf(const Column& column, const Group& group) {
  double mean = 0;
  double square = 0;
  for (const std::size_t k : group.members) {
    const Moments& own = column.moments()[k];
    mean += group.shares[k] * own.mean;
    square += group.shares[k] * (own.mean * own.mean + own.sd * own.sd);
  }
  return {mean, std::sqrt(std::max(square - mean * mean, 0.0))};
}

// A choice counts as the question whether its answer is one of those that `other` makes likelier.
std::pair<Moments, Moments> momentsToCompare(const Column& column, const Group& one,
                                             const Group& other) {
  if (!column.answers().isChoice()) return {momentsOf(column, one), momentsOf(column, other)};
  const std::vector<double> first = column.categories(one.shares);
  const std::vector<double> second = column.categories(other.shares);
  double low = 0;
  double high = 0;
  for (std::size_t c = 0; c < first.size(); ++c) {
    if (second[c] <= first[c]) continue;
    low += first[c];
    high += second[c];
  }
  const auto coin = [](double p) { return Moments{p, std::sqrt(std::max(p * (1 - p), 0.0))}; };
  return {coin(low), coin(high)};
}

// For the count of the questions that come out on the second scenario's side: the gap between its
// means in the two scenarios, and its sd within them. A value counts in units of twice its sd over
// both, as a coin does.
ScenarioContrast contrastOf(const ScenarioState& state, const Folding& folding, std::size_t first,
                            std::size_t second) {
  const Group one = folding.groupOf(first);
  const Group other = folding.groupOf(second);
  double signal = 0;
  double variance = 0;
  for (std::size_t i = 0; i < state.size(); ++i) {
    const Indicator& indicator = state.roster()[i];
    if (indicator.status > Status::closed && indicator.value == kLeftOut) continue;
    const auto [low, high] = momentsToCompare(state.column(i), one, other);
    const double gap = std::abs(high.mean - low.mean);
    const double within = (low.sd * low.sd + high.sd * high.sd) / 2;
    const bool isCoin = indicator.answers.isYesNo() || indicator.answers.isChoice();
    const double squaredUnit = isCoin ? 1 : 4 * within + gap * gap;
    signal += gap / std::sqrt(squaredUnit);
    variance += within / squaredUnit;
  }
  const double noise = std::sqrt(variance);
  return {first, second, signal, noise, noise > 0 ? signal / noise : 0};
}

}  // namespace

View ScenarioState::view(Detail detail) const {
  if (tilts().any()) return shown().view(detail);
  const Folding folding(*this);
  View view{.draggable = anyOpen()};
  std::vector<Group> groups;
  for (std::size_t k = 0; k < count(); ++k) {
    groups.push_back(folding.groupOf(k));
    view.scenarios.push_back(
        {scenarios()[k].name, std::min(1.0, std::exp(groups[k].logWeight)), std::nullopt});
    if (!folding.isShown(k)) view.scenarios[k].foldedInto = folding.hostOf(k);
  }
  if (detail == Detail::latent) return view;
  const Group everyone = folding.everyone();
  view.indicators.reserve(size());
  for (std::size_t i = 0; i < size(); ++i) {
    view.indicators.push_back(viewOf(roster()[i], column(i), everyone, groups, detail));
  }
  return view;
}

SignalToNoise ScenarioState::signalToNoise() const {
  if (tilts().any()) return shown().signalToNoise();
  const Folding folding(*this);
  SignalToNoise measured;
  for (const std::size_t first : folding.shown()) {
    for (const std::size_t second : folding.shown()) {
      if (first < second) measured.contrasts.push_back(contrastOf(*this, folding, first, second));
    }
  }
  return measured;
}

}  // namespace lavex::scenarios
