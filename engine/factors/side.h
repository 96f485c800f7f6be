#pragma once

#include <span>
#include <vector>

#include "engine/factors/lattice.h"
#include "engine/factors/parameters.h"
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
    return i < counts.size() && counts[i] && !(*known)[i].isFinal();
  }
  // The prior and the final indicators, and the rest by indicator, in the coordinate u of `frame`.
  Integrand finals(const Frame& frame = {}) const;
  std::vector<Response> unknowns(const Frame& frame = {}) const;
  double outcomes() const;

  // Of the integrand of any outcome.
  Matrix curvature(const Frame& frame = {}) const;
  // In z, where the integrand of some outcome matters.
  Region support(const Matrix& curvature, Accuracy accuracy) const;
  Mixture mixture(Accuracy accuracy) const;
};

Mixture tabulate(const Nodes& nodes, std::span<const Response> responses);

}  // namespace lavex::factors
