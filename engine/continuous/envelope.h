#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "engine/continuous/grid.h"

namespace lavex::continuous {

// Whatever the outcome of `members`, their log likelihood rises from node k to the next by between
// lo[k] and hi[k].
struct Envelope {
  Grid grid;
  // By indicator; the others are absent.
  std::vector<Response> members;
  std::vector<double> lo;
  std::vector<double> hi;
  // How many members have been swapped since it was summed afresh.
  int revisions = 0;

  Envelope(const Grid& grid, std::vector<Response> members);
};

// Adds `sign` times the smallest and the largest step of one indicator's rows.
void addStepLimits(std::span<const double> rows, double sign, std::span<double> lo,
                   std::span<double> hi);

// The envelope that a market's states used last. A drag can use it as it is, and a bet on one
// question by swapping a member. It only saves time: bounds do not depend on what it holds.
class EnvelopeCache {
 public:
  // On whatever stretch it has with this step. Null if it has none, or too few of these members.
  std::shared_ptr<const Envelope> reuse(const std::vector<Response>& members, double step);
  // On a stretch that contains `grid`.
  std::shared_ptr<const Envelope> covering(const std::vector<Response>& members, const Grid& grid);

 private:
  std::shared_ptr<const Envelope> keep(Envelope envelope);

  std::mutex mutex_;
  std::shared_ptr<const Envelope> last_;
};

}  // namespace lavex::continuous
