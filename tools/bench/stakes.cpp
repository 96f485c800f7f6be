#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "engine/core/refusal.h"
#include "tools/bench/bench.h"
#include "tools/bench/workload/worst_case.h"

namespace lavex::bench {
namespace {

using workload::BetKind;

// What makes a drag change curves, and not the prior alone.
enum class Obstacle : std::uint8_t { none, pending, limit };

struct StakeRow {
  std::string_view name;
  BetKind kind;
  Obstacle obstacle;
  // The goals for yes/no probit markets.
  double medianMax;
  double worstMax;
};

constexpr std::array kStakeRows{
    StakeRow{"shift", BetKind::shift, Obstacle::none, 1.001, 1.001},
    StakeRow{"narrow", BetKind::narrow, Obstacle::none, 1.001, 1.001},
    StakeRow{"price", BetKind::price, Obstacle::none, 1.001, 1.001},
    StakeRow{"widen", BetKind::widen, Obstacle::none, 1.02, 1.15},
    StakeRow{"curve", BetKind::curve, Obstacle::none, 1.02, 1.15},
    StakeRow{"state", BetKind::state, Obstacle::none, 1.1, 1.5},
    StakeRow{"drag with a third pending", BetKind::drag, Obstacle::pending, 1.1, 1.5},
    StakeRow{"drag into limits", BetKind::leap, Obstacle::limit, 1.1, 1.5},
};

// Nothing where the random bet is not of this row's sort.
std::optional<double> stakeRatio(const StakeRow& row, workload::MarketShape shape, int seed) {
  constexpr double kLiquidity = 1e5;
  workload::Random random(1000 * shape.unresolved + seed);
  shape.resolved = seed % 2 == 0 ? 0 : 1 + random.below(1 + shape.unresolved / 3);
  StatePtr state = workload::randomMarket(random, shape);
  const std::size_t pending = row.obstacle == Obstacle::pending ? shape.unresolved / 3 : 0;
  for (std::size_t i = 3; i < std::min(3 + pending, shape.unresolved); ++i) {
    state = state->withStatus(i, Status::closed);
  }
  const Quote quote = workload::randomBet(random, state, row.kind, kLiquidity);
  // A drag's step is the shortest there is, unless it stopped an indicator at a limit.
  const bool stopped = quote.step.reals.size() > state->stepTo(*state).reals.size();
  const bool isPureDrag =
      row.kind == BetKind::shift || row.kind == BetKind::narrow || row.kind == BetKind::widen;
  if (stopped ? isPureDrag : row.obstacle == Obstacle::limit) return std::nullopt;
  const double worst = workload::worstLossFound(
      random, std::array{Leg{state, quote.after, kLiquidity}}, state->roster());
  ensure(quote.stake.credits() >= worst, "no stake is below a loss that can happen");
  // Below this, the ratio would measure rounding.
  return worst > 1 ? std::optional(quote.stake.credits() / worst) : std::nullopt;
}

void measureFamily(Report& report, std::string_view family, workload::MarketShape shape,
                   std::vector<std::size_t> sizes) {
  const bool isPlain = shape.link == Link::probit && shape.binnedShare == 0;
  if (report.quick()) sizes = {sizes[2]};
  for (const StakeRow& row : kStakeRows) {
    std::vector<double> ratios;
    for (const std::size_t size : sizes) {
      shape.unresolved = size;
      const std::size_t wanted = ratios.size() + (report.quick() ? 1 : (size > 100 ? 6 : 16));
      for (int seed = 0; ratios.size() < wanted && seed < 500; ++seed) {
        try {
          if (const auto ratio = stakeRatio(row, shape, seed)) ratios.push_back(*ratio);
        } catch (const Refusal&) {
          continue;
        }
      }
    }
    if (ratios.empty()) continue;
    std::ranges::sort(ratios);
    report.add({.name = fmt::format("{}, {}: median", family, row.name),
                .value = ratios[ratios.size() / 2],
                .unit = "×",
                .atMost = isPlain ? row.medianMax : 1.1});
    report.add({.name = fmt::format("{}, {}: worst", family, row.name),
                .value = ratios.back(),
                .unit = "×",
                .atMost = isPlain ? row.worstMax : 1.5});
  }
}

const Suite kStakeSuite("stakes", "Stake ÷ worst case, for yes/no questions", [](Report& report) {
  measureFamily(report, "probit", {}, {3, 8, 13, 18, 25, 51, 150, 500});
  measureFamily(report, "logit", {.link = Link::logit}, {3, 8, 13, 25, 51, 200});
});

const Suite kBinnedStakeSuite(
    "binned-stakes", "Stake ÷ worst case, for numeric questions", [](Report& report) {
      measureFamily(report, "20 bins", {.binnedShare = 1, .bins = 20}, {3, 5, 12, 25, 51});
      measureFamily(report, "mixed", {.binnedShare = 0.3, .bins = 20}, {3, 8, 13, 25, 51, 200});
    });

}  // namespace
}  // namespace lavex::bench
