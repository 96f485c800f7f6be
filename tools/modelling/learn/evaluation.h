#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/scoring/comparison.h"

// Scores on the test part.
namespace lavex::learn {

struct Contestant {
  std::string name;
  // For each row of the part. Missing where it has no forecast.
  std::vector<double> forecasts;
};

struct Pairing {
  std::string first;
  std::string second;
  scoring::Comparison comparison;
};

// It must have a forecast.
scoring::Summary summaryOf(const Contestant& contestant, std::span<const float> outcomes);

// On the rows that both forecast, of which there must be one.
Pairing pair(const Contestant& first, const Contestant& second, std::span<const float> outcomes);

}  // namespace lavex::learn
