#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "engine/core/recent.h"
#include "engine/families/continuous/grid.h"
#include "engine/families/continuous/integrand.h"

namespace lavex::continuous {

// Rows on one grid. It keeps the last few, since a bet starts from the curves that the one before
// it left, and a quote from those that the one before it found.
class RowCache {
 public:
  using Table = std::shared_ptr<const std::vector<double>>;

  explicit RowCache(const Grid& grid) : nodes_(grid.nodes()) {}

  const std::vector<double>& nodes() const { return nodes_; }
  // Whether this indicator's table is small enough to keep.
  bool keeps(const Response& response) const;
  // Zeros where `response` is absent.
  Table rows(const Response& response, int categories);
  Table logDensity(const Integrand& integrand);

 private:
  std::vector<double> nodes_;
  Recent<Response, std::vector<double>, 3> rows_;
  Recent<Integrand, std::vector<double>, 2> densities_;
};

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
  // Shared with its revisions.
  std::shared_ptr<RowCache> tables;

  Envelope(const Grid& grid, std::vector<Response> members);
};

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
