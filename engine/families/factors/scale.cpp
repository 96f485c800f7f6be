#include "engine/families/factors/scale.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/core/refusal.h"
#include "engine/families/continuous/scale.h"
#include "engine/families/factors/fit.h"

namespace lavex::factors {
namespace {

constexpr std::size_t kHomeMin = 3;
constexpr double kRounding = 1e-9;
constexpr std::array<std::pair<std::size_t, std::size_t>, 3> kPairs{{{0, 1}, {0, 2}, {1, 2}}};

std::size_t pairCount(std::size_t dimensions) { return dimensions * (dimensions - 1) / 2; }

bool isAtHome(const Parameters& parameters, std::size_t i, std::size_t factor) {
  const Anchor& anchor = (*parameters.anchors)[i];
  return anchor.weight > 0 && anchor.home == factor;
}

// Each latent counts its own indicators by the rule of a continuous market.
void addMatches(const Parameters& parameters, std::size_t factor, std::vector<Match>& matches) {
  std::vector<double> weights(parameters.size());
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (isAtHome(parameters, i, factor)) weights[i] = (*parameters.anchors)[i].weight;
  }
  for (const auto& [i, weight] : continuous::countedIndicators(*parameters.roster, weights)) {
    const Anchor& anchor = (*parameters.anchors)[i];
    const Curve& curve = parameters.curves[i];
    matches.push_back({{anchor.slope, anchor.height},
                       {curve.slope, curve.intercept - curve.sharpness * anchor.position},
                       weight});
  }
}

// The smallest eigenvalue of a correlation matrix is 1 - |r| for two latents.
double correlationExcess(const Matrix& correlations) {
  return std::max(0.0, 1 - kCorrelationMax - kRounding - Spectrum(correlations).values[0]);
}

}  // namespace

Scale scaleOf(const Parameters& parameters) {
  constexpr double kRatioMax = continuous::kScaleRatioMax;
  std::vector<Match> matches;
  for (std::size_t factor = 0; factor < parameters.dimensions; ++factor)
    addMatches(parameters, factor, matches);
  Scale scale{fitFrame(matches, parameters.dimensions)};
  const Moments prior = Moments{}.in(scale.frame);
  const Spectrum spread(prior.covariance);
  if (!(spread.values[0] > 1e-12 * spread.values[2]))
    return {{}, std::numeric_limits<double>::max()};
  scale.excess = correlationExcess(prior.correlations());
  for (const double sd : prior.sds()) {
    scale.excess += std::max(0.0, std::abs(std::log(sd)) - std::log(kRatioMax) - kRounding);
  }
  if (scale.excess == 0) return scale;
  // Closing questions can leave the fit outside the limits, which no move may.
  scale.frame.scale = spread.with([&](double variance) {
    return std::clamp(std::sqrt(variance), 0.2 / kRatioMax, 2 * kRatioMax) / std::sqrt(variance);
  }) * scale.frame.scale;
  return scale;
}

bool isDraggable(const Parameters& parameters, std::size_t factor) {
  std::size_t open = 0;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (parameters.isOpen(i) && isAtHome(parameters, i, factor)) ++open;
  }
  return open >= kHomeMin;
}

Vector loadingsOf(const Vector& slope, const Frame& scale) {
  Vector loadings = 1 / std::sqrt(1 + inner(slope, slope)) *
                    (slope * inverse(scale.scale) * Matrix::diagonal(Moments{}.in(scale).sds()));
  std::ranges::replace_if(loadings, [](double loading) { return std::abs(loading) < 1e-12; }, 0.0);
  return loadings;
}

Vector slopeOf(std::span<const double> loadings, const Frame& scale, std::size_t dimensions,
               bool stopsAtLimit) {
  if (loadings.size() != dimensions) {
    refuseField("loadings", fmt::format("must have one number for each of the {} latents, not {}",
                                        dimensions, loadings.size()));
  }
  Vector standard{};
  std::ranges::copy(loadings, standard.begin());
  const Vector inZ = standard * inverse(Matrix::diagonal(Moments{}.in(scale).sds())) * scale.scale;
  const double joint = norm(inZ);
  if (!(joint <= kLoadingMax * (1 + 1e-12))) {
    if (stopsAtLimit) return continuous::slopeOf(Link::probit, kLoadingMax) / joint * inZ;
    refuseField("loadings", fmt::format("must together, with the latents' correlation, come to a "
                                        "loading of at most {}, not {:.4g}",
                                        kLoadingMax, joint));
  }
  return 1 / std::sqrt(1 - joint * joint) * inZ;
}

Matrix correlationMatrix(std::span<const double> pairs, std::size_t dimensions) {
  if (pairs.size() != pairCount(dimensions)) {
    refuseField("correlations",
                fmt::format("must have one number for each of the {} pairs of latents, not {}",
                            pairCount(dimensions), pairs.size()));
  }
  Matrix correlations = Matrix::identity();
  for (std::size_t pair = 0; pair < pairs.size(); ++pair) {
    requireBetween(fmt::format("correlations[{}]", pair), pairs[pair], -kCorrelationMax - 1e-12,
                   kCorrelationMax + 1e-12);
    const auto [j, k] = kPairs[pair];
    correlations[j][k] = correlations[k][j] = pairs[pair];
  }
  if (correlationExcess(correlations) > 0) {
    refuseField("correlations",
                "contradict each other, or all but fix one latent by the other two");
  }
  return correlations;
}

std::vector<double> correlationPairs(const Matrix& correlations, std::size_t dimensions) {
  std::vector<double> pairs;
  for (const auto& [j, k] : std::span(kPairs).first(pairCount(dimensions))) {
    pairs.push_back(std::abs(correlations[j][k]) < 1e-12 ? 0 : correlations[j][k]);
  }
  return pairs;
}

}  // namespace lavex::factors
