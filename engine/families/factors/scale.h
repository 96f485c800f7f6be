#pragma once

#include "engine/families/factors/parameters.h"

// The displayed latents are a frame over z. It is derived from the curves and their anchors, so a
// turn of z that changes no probability changes nothing that people see.
namespace lavex::factors {

inline constexpr double kCorrelationMax = 0.95;

// In opening sds from the opening means.
struct Scale {
  Frame frame;
  // How far the fit lay outside the limits on sds and correlations, from 0 up. `frame` is then the
  // nearest usable one.
  double excess = 0;
};

Scale scaleOf(const Parameters& parameters);

// Whether three open indicators have this latent as their home.
bool isDraggable(const Parameters& parameters, std::size_t factor);

// Of a curve in z, on the standardized latents of `scale`, and back. Refuses loadings that do not
// fit this many latents, or that together pass the limit.
Vector loadingsOf(const Vector& slope, const Frame& scale);
// With `stopsAtLimit` they are scaled down to it instead.
Vector slopeOf(std::span<const double> loadings, const Frame& scale, std::size_t dimensions,
               bool stopsAtLimit = false);

// From one correlation per pair, in the order (0, 1), (0, 2), (1, 2), and back. Refuses ones that
// pass the limit or contradict each other, naming "correlations".
Matrix correlationMatrix(std::span<const double> pairs, std::size_t dimensions);
std::vector<double> correlationPairs(const Matrix& correlations, std::size_t dimensions);

}  // namespace lavex::factors
