#pragma once

#include <vector>

#include "tools/modelling/bot/outcome_sample.h"

namespace lavex::bot {

// The directions worth betting in, for someone who believes `believed`. The move `belief` would
// make the market show the same.
//
// A stake covers the worst case, which grows with every question moved. So with little to stake,
// shares of one question, a drag or a move of a few questions can beat a part of the whole move.
struct Candidates {
  // The whole move, and then that of about half as many questions each time, the most mispriced.
  std::vector<Move> narrowing;
  std::vector<Move> others;
};

Candidates candidateMoves(const State& market, const StateMove& belief, const State& believed,
                          const OutcomeSample& sample);

}  // namespace lavex::bot
