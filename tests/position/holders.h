#pragma once

#include <array>
#include <variant>

#include "engine/model/families.h"
#include "tests/engine/near.h"
#include "tests/engine/oracle.h"
#include "tools/workload/random_sales.h"

namespace lavex::testing {

inline constexpr std::array kEveryKind{workload::BetKind::drag, workload::BetKind::news,
                                       workload::BetKind::price, workload::BetKind::curve,
                                       workload::BetKind::state};

inline workload::Holder evenHolder(std::size_t questions) {
  return {openState(workload::evenTerms(questions))};
}

inline double priceOf(const State& state, std::size_t indicator) {
  return std::get<double>(state.view(Detail::prices).indicators[indicator].estimate);
}

inline void othersBet(workload::Holder& holder, const Move& move) {
  holder.now = quoteBet(holder.now, holder.liquidity, move).after;
}

// What the position pays out at worst, N/A included.
inline double leastPayout(const workload::Holder& holder) {
  return holder.position.paidIn.credits() -
         bruteForceLoss(holder.legs(), holder.now->roster(), true);
}

}  // namespace lavex::testing
