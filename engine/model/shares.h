#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "engine/core/money.h"
#include "engine/model/state.h"

// Shares of one question's answers. Each pays 1 credit if its answer comes true.
namespace lavex {

struct Shares {
  std::uint32_t indicator = 0;
  // For each answer, in millionths of a share. In a trade, negative ones are sold.
  std::vector<std::int64_t> micros;

  double count(std::size_t category) const { return Money::fromMicros(micros[category]).credits(); }
  // What they pay if all goes well.
  Money most() const;
  bool operator==(const Shares&) const = default;
};

// What an account holds of one question. The least entry is 0, as a complete set is just a credit.
struct ShareHolding {
  Shares shares;
  // What was paid for them, less the part of that which has been sold and the complete sets.
  Money cost;
};

// In order of indicator.
using ShareHoldings = std::vector<ShareHolding>;

const ShareHolding* holdingOf(const ShareHoldings& holdings, std::size_t indicator);
// The complete sets that buying these would make, which are paid out at once.
Money completeSets(const ShareHoldings& holdings, const Shares& bought);
// Books one purchase at this cost, less its complete sets, or any number of sales.
void addShares(ShareHoldings& holdings, std::span<const Shares> traded, Money cost);

// Whether the question is final, and it is known what its shares pay.
bool paysShares(const Indicator& indicator);
// What they pay then, rounded down.
Money sharePayout(const Shares& shares, const Indicator& indicator);
// What they pay on average: by the answer or the price that their question has been given, or else
// by the market's prices.
double meanPayout(const Shares& shares, const State& now);
// The payouts of all the holdings that are due, which are taken out.
Money collectShares(ShareHoldings& holdings, const Roster& roster);

// The step that trades them at this liquidity, and then makes the family's own step, if any.
Step stepTrading(std::span<const Shares> traded, double liquidity,
                 std::optional<Step> ofModel = {});

}  // namespace lavex
