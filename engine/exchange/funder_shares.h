#pragma once

#include <map>

#include "engine/core/money.h"
#include "engine/exchange/records/ids.h"

namespace lavex {

// Splits what the market maker won or lost among those who added liquidity. A funder that has l of
// the liquidity L when a trade is made takes l / L of that trade's result.
//
// The creator deposits for a new question at the whole of L. So a funder's loss is reduced by the
// most that its liquidity could lose on the questions that came after it, or else a creator could
// take the funder's deposit by adding a question at a wrong price.
//
// Give it a market's history in order.
class FunderShares {
 public:
  void addLiquidity(Id funder, double added);
  // `gain` is the market maker's, in credits, for the outcome that came true.
  void addTrade(double gain, double liquidity) { perLiquidity_.gain += gain / liquidity; }
  // `surprise` is -log P(its real answer | the earlier questions' real answers) when it was added.
  void addQuestion(double surprise) { perLiquidity_.cover += surprise; }

  bool isEmpty() const { return funders_.empty(); }
  // By funder, rounded down. A loss is negative.
  std::map<Id, Money> gains() const;

 private:
  struct Sums {
    double gain = 0;
    double cover = 0;
  };
  struct Funder {
    double liquidity = 0;
    // What that liquidity would have had before it was added.
    Sums earlier;
  };

  Sums perLiquidity_;
  std::map<Id, Funder> funders_;
};

}  // namespace lavex
