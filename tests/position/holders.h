#pragma once

#include <array>
#include <variant>

#include "engine/families/families.h"
#include "tests/engine/near.h"
#include "tests/engine/oracle.h"
#include "tools/bench/workload/random_factors.h"
#include "tools/bench/workload/random_sales.h"
#include "tools/bench/workload/random_scenarios.h"
#include "tools/bench/workload/worst_case.h"

namespace lavex::testing {

inline constexpr std::array kEveryMove{workload::BetKind::drag, workload::BetKind::price,
                                       workload::BetKind::curve, workload::BetKind::state};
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

// What the legs pay out at worst.
inline double leastPayout(const workload::Holder& holder) {
  return (holder.position.paidIn - holder.charges()).credits() -
         bruteForceLoss(holder.legs(), holder.now->roster());
}

// Sells everything, and returns the legs' cash as a share of the most that could be safe.
inline double shareFreed(workload::Random& random, workload::Holder& holder) {
  const Money staked = holder.position.paidIn;
  holder.sell(1);
  const double worst = workload::worstLossFound(random, holder.legs(), holder.now->roster());
  const double best = (staked - holder.charges()).credits() - worst;
  const double cash = (staked - holder.position.paidIn).credits();
  CHECK(cash <= best + 1e-9);
  return 1 - (best - cash) / std::abs(best);
}

inline StatePtr marketOf(workload::Random& random, Family family,
                         const workload::MarketShape& shape) {
  if (family == Family::continuous) return workload::randomMarket(random, shape);
  if (family == Family::factors) return workload::randomFactorMarket(random, 2, shape);
  return workload::randomScenarioMarket(random, 2 + random.below(3), shape);
}

// A bet on the latent itself.
inline Move randomDrag(workload::Random& random, const State& state) {
  using namespace workload;
  if (state.family() == Family::factors) return randomFactorMove(random, state, FactorBet::cloud);
  if (state.family() == Family::scenarios) {
    return randomScenarioMove(random, state, ScenarioBet::weights);
  }
  return firstTaken(state, [&] { return randomMove(random, state, BetKind::drag); });
}

inline void othersBuy(workload::Random& random, workload::Holder& holder, int count) {
  for (; count > 0; --count) {
    const std::size_t i = workload::anyOpen(random, *holder.now);
    const auto answer =
        static_cast<Category>(random.below(holder.now->roster()[i].answers.categories()));
    othersBet(holder, BuyMove{i, answer, answer, Money::roundedDown(random.uniform(1, 10))});
  }
}

}  // namespace lavex::testing
