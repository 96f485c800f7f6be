#include "engine/analysis/signal.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/analysis/belief.h"
#include "engine/model/limits.h"

namespace lavex {
namespace {

double ratioAt(const std::vector<SignalPoint>& curve, double y) {
  const auto above = std::ranges::lower_bound(curve, y, {}, &SignalPoint::y);
  if (above == curve.begin()) return above->ratio;
  const SignalPoint& below = above[-1];
  if (above == curve.end()) return below.ratio;
  return std::lerp(below.ratio, above->ratio, (y - below.y) / (above->y - below.y));
}

}  // namespace

SignalAdvice adviseOnSignal(const State& state, const SignalToNoise& measured) {
  SignalAdvice advice{.ratio = std::numeric_limits<double>::infinity()};
  const View view = state.view(Detail::latent);
  for (std::size_t factor = 0; factor < measured.curves.size(); ++factor) {
    advice.ratio =
        std::min(advice.ratio, ratioAt(measured.curves[factor], view.latents[factor].mean));
  }
  for (const ScenarioContrast& contrast : measured.contrasts) {
    advice.ratio = std::min(advice.ratio, contrast.ratio);
  }
  // The signal grows with the number of questions, and the noise with its square root.
  const auto counted =
      static_cast<double>(std::ranges::count_if(state.roster(), [](const Indicator& indicator) {
        return analysis::isUnresolved(indicator) || indicator.value != kLeftOut;
      }));
  const double more = std::ceil(counted / (advice.ratio * advice.ratio) - counted);
  if (state.size() + more <= kIndicatorsMax) {
    advice.moreQuestions = static_cast<std::size_t>(std::max(0.0, more));
  }
  return advice;
}

}  // namespace lavex
