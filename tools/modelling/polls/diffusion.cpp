#include "tools/modelling/polls/diffusion.h"

#include <algorithm>
#include <cmath>

#include "engine/numeric/roots.h"
#include "tools/modelling/polls/errors.h"

namespace lavex::polls {
namespace {

// The E-step: sums over the gaps between readings, of the level's move beyond the drift.
struct Moves {
  Moves(std::span<const Series> all, const Diffusion& diffusion) {
    for (const Series& series : all) {
      const std::vector<Smoothed> levels = smooth(series, diffusion);
      for (std::size_t i = 1; i < series.size(); ++i) {
        const double gap = series[i].time - series[i - 1].time;
        if (gap == 0) continue;
        const Smoothed& from = levels[i - 1];
        const double move = levels[i].mean - from.mean - diffusion.drift * gap;
        ++count;
        days += gap;
        sum += move;
        squaresPerDay +=
            (move * move + levels[i].variance + from.variance - 2 * from.covariance) / gap;
      }
    }
  }

  double count = 0;
  double days = 0;
  double sum = 0;
  double squaresPerDay = 0;
};

// The M-step adds sum / days to the drift. That is linear in the drift, so two steps show where
// any number of them would end.
Diffusion withSettledDrift(std::span<const Series> all, double variance) {
  const double atZero = Moves(all, {0, variance}).sum;
  const double pull = atZero - Moves(all, {1, variance}).sum;
  return {atZero / pull, variance, variance / pull};
}

}  // namespace

std::vector<Smoothed> smooth(const Series& series, const Diffusion& diffusion) {
  if (series.empty()) return {};
  std::vector<Smoothed> levels(series.size());
  const auto predicted = [&](std::size_t next) {
    const double gap = series[next].time - series[next - 1].time;
    return Smoothed{levels[next - 1].mean + diffusion.drift * gap,
                    levels[next - 1].variance + diffusion.variance * gap};
  };
  levels[0] = {series[0].value, series[0].variance};
  for (std::size_t i = 1; i < series.size(); ++i) {
    const Smoothed prior = predicted(i);
    const double gain = prior.variance / (prior.variance + series[i].variance);
    levels[i] = {prior.mean + gain * (series[i].value - prior.mean), gain * series[i].variance};
  }
  for (std::size_t i = series.size() - 1; i > 0; --i) {
    const Smoothed prior = predicted(i);
    Smoothed& level = levels[i - 1];
    const double gain = level.variance / prior.variance;
    level.mean += gain * (levels[i].mean - prior.mean);
    level.variance += gain * gain * (levels[i].variance - prior.variance);
    level.covariance = gain * levels[i].variance;
  }
  return levels;
}

// Noisy polls make EM take thousands of tiny steps, so this solves for the variance at which a
// step goes nowhere.
Diffusion estimateDiffusion(std::span<const Series> all, Drifting drifting, double varianceMin) {
  constexpr double kVarianceLow = 1e-4 * 1e-4;
  constexpr double kVarianceHigh = 0.1 * 0.1;
  // Two parameters need more than two moves.
  constexpr double kMovesMin = 3;
  const Diffusion usual{0, std::max(kDailyVariance, varianceMin)};
  if (Moves(all, usual).count < kMovesMin) return usual;

  const auto diffusionAt = [&](double logVariance) {
    const double variance = std::exp(logVariance);
    return drifting == Drifting::yes ? withSettledDrift(all, variance) : Diffusion{0, variance};
  };
  const auto stepDown = [&](double logVariance) {
    const Moves moves(all, diffusionAt(logVariance));
    return logVariance - std::log(moves.squaresPerDay / moves.count);
  };
  return diffusionAt(bracketedRoot(stepDown, std::log(std::max(varianceMin, kVarianceLow)),
                                   std::log(kVarianceHigh)));
}

}  // namespace lavex::polls
