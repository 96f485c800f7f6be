#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/families/factors/lattice.h"
#include "engine/families/factors/parameters.h"
#include "engine/model/mixture.h"

namespace lavex::factors {

// The indicators of a state that count in some probability, with the final answers of `known`.
struct Side {
  const Parameters* parameters;
  const Roster* known;
  // By indicator.
  std::vector<bool> counts;

  Side(const Parameters& state, const Roster& roster)
      : parameters(&state), known(&roster), counts(state.size(), true) {}

  bool isUnknown(std::size_t i) const {
    return i < counts.size() && counts[i] && !(*known)[i].isDetermined();
  }
  // The prior and the final indicators, and the rest by indicator, in the coordinate u of `frame`.
  Integrand finals(const Frame& frame = {}) const;
  std::vector<Response> unknowns(const Frame& frame = {}) const;
  double outcomes() const;

  // Of the integrand of any outcome.
  Matrix curvature(const Frame& frame = {}) const;
  // In z, no outcome's integrand matters further than this from 0.
  double radius(Accuracy accuracy) const;
  // In z, where the integrand of some outcome matters. Nothing if that is more than `nodesMax`.
  std::optional<Region> support(const Matrix& curvature, Accuracy accuracy, double nodesMax) const;
  // Nothing if it would take more than kTableBytesMax.
  std::optional<Mixture> mixture(Accuracy accuracy) const;
};

// A loss takes two tables at once.
inline constexpr double kTableBytesMax = 150e6;

// What tabulate() needs, its nodes included.
double bytesPerNode(std::span<const Response> responses);
Mixture tabulate(const Nodes& nodes, std::span<const Response> responses);

}  // namespace lavex::factors
