#include "engine/scoring/comparison.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "engine/core/refusal.h"

namespace lavex::scoring {
namespace {

Advantage advantageOf(const std::vector<double>& first, const std::vector<double>& second,
                      std::size_t horizon) {
  std::vector<double> gains(first.size());
  std::ranges::transform(second, first, gains.begin(), std::minus());
  return {mean(gains), pairedT(gains), dieboldMariano(gains, horizon), gains.size()};
}

}  // namespace

bool Advantage::isSignificant() const {
  return events >= kTestedEventsMin && pairedT && dieboldMariano &&
         std::max(pairedT->pValue, dieboldMariano->pValue) < kSignificance;
}

Comparison compare(const Losses& first, const Losses& second, std::optional<std::size_t> horizon) {
  const std::size_t events = first.brier.size();
  ensure(events > 0 && second.brier.size() == events, "a comparison pairs its events");
  const std::size_t wanted =
      horizon.value_or(static_cast<std::size_t>(std::cbrt(events) + 1e-9) + 1);
  Comparison result{.events = events,
                    .horizon = std::max<std::size_t>(std::min(wanted, events - 1), 1)};
  result.brier = advantageOf(first.brier, second.brier, result.horizon);
  result.logLoss = advantageOf(first.log, second.log, result.horizon);
  result.logBayesFactor = {result.logLoss.mean * static_cast<double>(events), result.logLoss.mean};
  return result;
}

}  // namespace lavex::scoring
