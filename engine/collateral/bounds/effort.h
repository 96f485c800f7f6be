#pragma once

namespace lavex {

// How hard to work on a bound.
struct BoundEffort {
  // The share of the most work that one bound may take. At 0 it is the first bound found.
  double share = 1;
  // A bound in credits that is not worth lowering further.
  double enough = 0;
};

}  // namespace lavex
