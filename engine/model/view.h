#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/model/terms.h"

// What people see of a state. Everything is conditional on the evidence.
namespace lavex {

enum class Detail : std::uint8_t {
  // The latent's mean and sd, or the scenarios, and no indicators.
  latent,
  // Also each indicator's `estimate` and `loadings`.
  prices,
  // Everything that a page draws.
  full,
};

struct DensityPoint {
  double y = 0;
  double density = 0;
};

struct LatentView {
  double mean = 0;
  double sd = 1;
  // Full detail. Evidence and shares can give it any shape, which a drag roughly keeps.
  std::vector<DensityPoint> density;
};

struct ScenarioView {
  std::string name;
  double weight = 0;
  // Set while a proposed scenario is too small or too alike to be shown outside its parent.
  std::optional<std::size_t> foldedInto;
};

struct IndicatorView {
  // A resolved yes/no question or choice shows 0s and 1s, and a resolved number the bin that it
  // fell
  // in. One that is settled at a price shows that.
  Estimate estimate;
  std::vector<double> loadings;
  // Full detail: when the latent is 2 sd below and above its mean, or in each scenario. Empty
  // where there are several latents.
  std::vector<Estimate> conditional;
  // Full detail, other kinds than yes/no: the probability of each category.
  std::vector<double> categories;
};

struct View {
  // Empty in a scenario market.
  std::vector<LatentView> latents;
  // With several latents, one per pair, in the order of FactorTerms.
  std::vector<double> correlations;
  std::vector<ScenarioView> scenarios;
  std::vector<IndicatorView> indicators;
  // Whether enough indicators are open to move the latent or the weights.
  bool draggable = false;
};

struct SignalPoint {
  double y = 0;
  double signal = 0;
  double noise = 0;
  double ratio = 0;
};

// How well the questions tell two scenarios apart. A ratio of 1 or more is advisable.
struct ScenarioContrast {
  std::size_t first = 0;
  std::size_t second = 0;
  double signal = 0;
  double noise = 0;
  double ratio = 0;
};

struct SignalToNoise {
  // One curve per latent.
  std::vector<std::vector<SignalPoint>> curves;
  std::vector<ScenarioContrast> contrasts;
};

}  // namespace lavex
