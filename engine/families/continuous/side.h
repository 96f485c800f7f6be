#pragma once

#include <vector>

#include "engine/families/continuous/integrand.h"
#include "engine/families/continuous/parameters.h"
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
      if (roster[i].isDetermined()) {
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

// Whether the indicators that differ have so few outcomes that each can get a bound of its own.
bool differInFew(const Side& numerator, const Side& denominator);

// The coordinates in which `after` is worth comparing with `before` in its own frame, when their
// curves differ in many indicators. Each is a change of variable, so each gives a valid bound.
std::vector<Frame> alignments(const Parameters& before, const Parameters& after,
                              const Roster& roster);

// The coordinate in which the curves of `other` are most like those of `reference` in its frame.
Frame coordinateLike(const Parameters& reference, const Parameters& other, const Roster& known);

// Whether one grid can hold both priors.
bool areFramesClose(const Frame& from, const Frame& to);

}  // namespace lavex::continuous
