#pragma once

#include <array>
#include <limits>
#include <span>
#include <vector>

#include "engine/collateral/bounds/answer_slots.h"

namespace lavex {

// A set of the outcomes of two coupled legs, with what is proven of all of them. A copy with more
// cuts starts from all that.
class CoupledCell {
 public:
  explicit CoupledCell(const AnswerSlots& answers);

  // Proves what it can, and adds the values that it read to `work`. False if it has no outcomes.
  bool tighten(double& work);

  double bound() const { return bound_; }
  // Cells that cover it, each still to be tightened. None if that is of no use.
  std::vector<CoupledCell> split(double slack) const;

  // The latest cuts from below and above on where it peaks, and on how wide it is.
  std::array<SlopeCut, 3> cuts;

 private:
  void matchQuantiles(PickBounds& picks);
  std::vector<double> matchedLosses(PickBounds& picks) const;

  std::span<const AnswerSlots::Slot> slots_;
  int last_;
  Slopes base_;
  Slopes outer_;
  Slopes other_;
  // The highest node of the other posterior that each node of the base can be matched with, and
  // the same in the mirror image, which gives the lowest.
  std::vector<int> reach_;
  std::vector<int> mirroredReach_;
  double bound_ = std::numeric_limits<double>::infinity();
};

}  // namespace lavex
