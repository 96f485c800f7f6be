#pragma once

#include <vector>

#include "engine/continuous/integrand.h"
#include "engine/continuous/parameters.h"
#include "engine/model/mixture.h"

namespace lavex::continuous {

// The probability of whatever outcome is still to come, under one state, in one coordinate.
struct Side {
  // The prior and the final indicators.
  Integrand known;
  // By indicator; final ones are absent.
  std::vector<Response> unknown;

  // `roster` is from now or later. Indicators that `keeps` turns down are left out.
  template <typename Keeps>
  static Side of(const Parameters& parameters, const Frame& coordinate, const Roster& roster,
                 const Keeps& keeps) {
    Side side{Integrand(coordinate), std::vector<Response>(parameters.size())};
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      if (!keeps(i)) continue;
      const Response response = parameters.responseIn(i, coordinate);
      if (roster[i].isFinal()) {
        side.known.observe(response, roster[i].value);
      } else {
        side.unknown[i] = response;
      }
    }
    return side;
  }
  static Side of(const Parameters& parameters, const Frame& coordinate, const Roster& roster) {
    return of(parameters, coordinate, roster, [](std::size_t) { return true; });
  }

  // The step and the stretch that integrate every outcome.
  double step() const;
  Span support() const { return known.supportWith(unknown); }
  std::size_t rows() const;
  // Indicators that `shape` has and this side lacks get rows of zeros.
  Mixture tabulate(const Grid& grid, const Side& shape) const;
};

// The most values that one Mixture may hold.
inline constexpr std::size_t kTableMax = 20'000'000;

// The two sides of a leg, in coordinates that make their curves as alike as can be.
std::pair<Side, Side> alignedSides(const Parameters& before, const Parameters& after,
                                   const Roster& roster);

}  // namespace lavex::continuous
