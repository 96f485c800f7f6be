#pragma once

#include <memory>
#include <mutex>

#include "engine/core/cached.h"
#include "engine/families/factors/side.h"

namespace lavex::factors {

struct FlowNetwork;

// The lattice and arcs that a market's last quote used. Further quotes from the same state, as
// while someone drags, can use them as they are. It only saves time.
class FlowNetworkCache {
 public:
  // Fine enough for this curvature. Null if that takes too much memory.
  std::shared_ptr<const FlowNetwork> of(const Side& top, const Matrix& curvature);

 private:
  std::mutex mutex_;
  Cached<FlowNetwork> last_;
};

// A proven bound on log P_top(x) - log P_bottom(x) over the unknown outcomes x, where the bottom
// has every indicator that the top has. It is integrated in the top's z, which is `frame` over the
// bottom's. Any frame gives a valid bound; one under which the curves coincide gives a tight one.
//
// It is the cone bound in more dimensions: each node where the top exceeds r times the bottom
// passes its surplus on to neighbours, whose weight no outcome can make much smaller than its own.
// docs/contributors/factor-bounds.md has the proof. Infinity if the lattice takes too much memory.
double flowBound(const Side& top, const Side& bottom, const Frame& frame, FlowNetworkCache& cache);

// Whether two curves differ by no more than rounding.
bool coincide(const Curve& first, const Curve& second);

}  // namespace lavex::factors
