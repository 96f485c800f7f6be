#pragma once

#include <limits>
#include <memory>
#include <vector>

#include "engine/collateral/bounds/answer_slots.h"
#include "engine/collateral/bounds/product.h"

namespace lavex {

// A set of the outcomes of two legs at one liquidity, whose four states have all but a few curves
// in common. Once the answers to those few are pinned, all four share one likelihood, and the
// bound closes in on the truth as the cells shrink.
class ProductCell {
 public:
  explicit ProductCell(const AnswerSlots& answers);

  // Whether there are few enough answers to pin.
  static bool suits(const AnswerSlots& answers);

  // Proves what it can, and adds the values that it read to `work`. False if it has no outcomes.
  bool tighten(double& work);
  double bound() const { return bound_; }
  // Cells that cover it, each still to be tightened. None if its bound seems to be within `slack`
  // of what an outcome reaches.
  std::vector<ProductCell> split(double slack) const;

  // Those of pinned indicators are down to one answer.
  std::vector<AnswerSlots::Slot> slots;

 private:
  std::vector<ProductCell> splitAt(std::size_t node, double level) const;

  // Earlier ones live on in the slopes.
  SlopeCut latestCut_;
  Slopes slopes_;
  // Null until all the slots that differ are pinned.
  std::shared_ptr<const LogRatios> ratios_;
  double bound_ = std::numeric_limits<double>::infinity();
};

}  // namespace lavex
