#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "engine/collateral/bounds/shared_cells.h"
#include "engine/families/continuous/side.h"

namespace lavex::continuous {

// One end of a leg, in the leg's coordinate.
struct LegEnd {
  Side side;
  // The curves of the indicators that count in `side.known`.
  std::vector<Response> finals;

  static LegEnd of(const Parameters& parameters, const Frame& coordinate, const Roster& known);
  bool isLogConcave() const;
};

// Part of a leg, ready to be tabulated.
struct LegPiece {
  const LegEnd& before;
  const LegEnd& after;
  LegTable::Mean mean;

  std::size_t changedIndicators() const;
  bool isVoid() const;

  // On `count` nodes from one end of `span` to the other. `categories` has an entry for each
  // indicator that any leg has, and those that joined after this one get rows of zeros.
  LegTable tabulate(const Span& span, std::size_t count, std::span<const int> categories) const;

  // The same on nodes too far apart to integrate on, which may leave some of the tails out. It
  // allows for both, by infinity if need be. The ends must be log-concave.
  struct Coarse {
    LegTable table;
    // Whether the allowance for the tails is small beside the leg.
    bool fits = false;
    // A span that would do with some to spare, as far as this one shows.
    Span needed;
  };
  Coarse tabulateCoarsely(const Span& span, std::size_t count,
                          std::span<const int> categories) const;
};

}  // namespace lavex::continuous
