#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "engine/collateral/bounds/enumeration.h"
#include "engine/collateral/bounds/hinges.h"
#include "engine/collateral/bounds/rivals.h"
#include "engine/collateral/loss_bounds.h"
#include "engine/families/continuous/bounds/cones.h"
#include "engine/families/continuous/bounds/row_limits.h"
#include "engine/families/continuous/continuous_state.h"
#include "engine/families/families.h"
#include "engine/numeric/median.h"
#include "engine/numeric/vector.h"
#include "tests/engine/near.h"
#include "tools/bench/workload/worst_case.h"

// The bounds one at a time, on inputs that a market seldom gives them.
namespace lavex::testing {
namespace {

using workload::BetKind;

double worstOfFlips(const Flips& flips) {
  double worst = -HUGE_VAL;
  for (unsigned lows = 0; lows < 1U << flips.logOdds.count; ++lows) {
    std::vector<double> logs{0};
    for (const double step : flips.highSteps) logs.push_back(logs.back() + step);
    for (std::size_t i = 0; i < flips.logOdds.count; ++i) {
      if ((lows >> i & 1) != 0) addScaled(logs, -1, flips.logOdds[i]);
    }
    const double numerator = logSumExp(logs);
    addScaled(logs, -1, flips.logRatio);
    worst = std::max(worst, numerator - logSumExp(logs));
  }
  return worst;
}

std::vector<double> tableOf(const continuous::Response& response, const continuous::Grid& grid) {
  std::vector<double> table(response.categories * grid.count);
  response.fillRows(grid.nodes(), table);
  return table;
}

// Limits may lie above the table's values by `slack`, and below by rounding.
void checkLimits(std::span<const double> limits, std::span<const double> exact, double slack) {
  double below = 0, above = 0;
  for (std::size_t k = 0; k < exact.size(); ++k) {
    below = std::max(below, exact[k] - limits[k]);
    above = std::max(above, limits[k] - exact[k]);
  }
  CHECK(below <= 2e-11);
  CHECK(above <= slack);
}

}  // namespace

TEST_CASE("hinges are never below the enumerated worst case, whatever the shapes") {
  for (int seed = 0; seed < casesOr(1500); ++seed) {
    CAPTURE(seed);
    workload::Random random(seed);
    const std::size_t nodes = 3 + random.below(40);
    const double size = std::exp(random.uniform(-3, 3));
    const double hump = random.uniform(0, nodes);
    const double noise = random.chance(0.5) ? 0 : 0.3;
    std::vector<double> steps, ratios, odds;
    for (std::size_t k = 0; k < nodes; ++k) {
      if (k > 0) steps.push_back(size * (1 - 1.2 * k / nodes + random.uniform(-noise, noise)));
      ratios.push_back(random.uniform(-noise, noise) - 0.01 * size * std::pow(k - hump, 2));
    }
    for (std::size_t left = 1 + random.below(6); left > 0; --left) {
      const double rise = random.chance(0.1) ? 0 : size * random.uniform(0, 0.5);
      odds.push_back(random.uniform(-5, 5));
      for (std::size_t k = 1; k < nodes; ++k)
        odds.push_back(odds.back() + rise * random.uniform(0.8, 1));
    }
    const Flips flips{steps, ratios, Rows::of(odds, nodes)};
    const Bracket found = boundByHinges(flips, random.below(nodes));
    const double worst = worstOfFlips(flips);
    CHECK(found.bound >= worst - 1e-11);
    CHECK(found.reached <= worst + 1e-11);
  }
}

TEST_CASE("a widening drag's stake is never below the enumerated worst case, and close to it") {
  std::vector<double> ratios;
  for (int seed = 0; seed < casesOr(300); ++seed) {
    CAPTURE(seed);
    workload::Random random(seed);
    const StatePtr state = workload::randomMarket(random, {.unresolved = 13 + random.below(3),
                                                           .resolved = random.below(8),
                                                           .link = static_cast<Link>(seed % 2)});
    const std::array legs{Leg{state, workload::randomBet(random, state, BetKind::widen, 1).after}};
    ratios.push_back(lossBound(legs, state->roster()) /
                     workload::worstLossFound(random, legs, state->roster()));
    CHECK(ratios.back() >= 1 - 1e-9);
    CHECK(ratios.back() <= 1.15);
  }
  std::ranges::sort(ratios);
  CHECK(ratios[ratios.size() / 2] <= 1.01);
}

TEST_CASE("a stake on a question of many bins is never below the enumerated worst case") {
  for (int seed = 0; seed < casesOr(90); ++seed) {
    CAPTURE(seed);
    workload::Random random(seed);
    const bool allBinned = seed % 2 == 0;
    ModelTerms terms =
        workload::randomTerms(random, {.unresolved = 3, .binnedShare = 1, .bins = 32});
    if (!allBinned) {
      const IndicatorTerms binned = terms.indicators[0];
      terms = workload::randomTerms(random, {.unresolved = 11});
      terms.indicators[0] = binned;
    }
    const StatePtr state = openState(terms);
    const Estimate now = state->view(Detail::prices).indicators[0].estimate;
    const Estimate next = workload::nudged(random, now, 2);
    const std::array legs{Leg{state, state->plan(PriceMove{0, next}, 1).after}};
    const double worst = workload::worstLossFound(random, legs, state->roster());
    const double bound = lossBound(legs, state->roster());
    CHECK(bound >= worst - 1e-10);
    CHECK(bound <= 1.5 * worst);
  }
}

TEST_CASE("limits taken without a table are never inside the table's, and close to them") {
  for (int seed = 0; seed < casesOr(150); ++seed) {
    CAPTURE(seed);
    workload::Random random(seed);
    const double slope = random.sign() * std::exp(random.uniform(-4, 2));
    const continuous::Response above{
        {slope, random.uniform(-3, 8), std::exp(random.uniform(-2, 2))},
        2 + static_cast<int>(random.below(20))};
    continuous::Response below = above;
    below.curve.slope *= random.chance(0.1) ? -1 : random.uniform(0.8, 1.2);
    below.curve.intercept += random.uniform(-0.5, 0.5);
    const continuous::Grid grid{std::exp(random.uniform(-5, -2)),
                                static_cast<std::int64_t>(random.uniform(-3000, 500)),
                                2 + random.below(4000)};
    const std::vector<double> upper = tableOf(above, grid);
    const std::vector<double> lower = tableOf(below, grid);
    std::array<std::vector<double>, 6> sums;
    sums.fill(std::vector<double>(grid.count));
    auto& [lo, hi, ratio, exactLo, exactHi, exactRatio] = sums;
    const auto steps = [](std::vector<double>& all) {
      return std::span(all).first(all.size() - 1);
    };
    addStepLimits(above, grid, 1, steps(lo), steps(hi));
    addRatioLimits(above, below, grid, ratio);
    addStepLimits(Rows::of(upper, grid.count), 1, exactLo, exactHi);
    addLargestDifferences(Rows::of(upper, grid.count), Rows::of(lower, grid.count), exactRatio);
    const double slack = 0.25 * std::abs(slope) * grid.step;
    checkLimits(hi, exactHi, slack);
    checkLimits(exactLo, lo, slack);
    checkLimits(ratio, exactRatio, 0.15);
  }
}

TEST_CASE("rivals, and a cone without tables, are never below the enumerated worst case") {
  using namespace continuous;
  for (int seed = 0; seed < casesOr(150); ++seed) {
    CAPTURE(seed);
    workload::Random random(seed);
    ModelTerms terms =
        workload::randomTerms(random, {.unresolved = 6, .binnedShare = 0.7, .bins = 4});
    terms.indicators[0].forecast.loadings = {0.98};
    terms.indicators[3].forecast.loadings = {0.05};
    const StatePtr state = workload::resolveLast(random, openState(terms), seed % 2);
    const BetKind kind = std::array{BetKind::state, BetKind::drag, BetKind::price}[seed % 3];
    const auto sideOf = [](const StatePtr& end) {
      return Side::of(ContinuousState::from(*end).parameters(), {}, end->roster());
    };
    const Side before = sideOf(state);
    const Side after = sideOf(workload::randomBet(random, state, kind, 1).after);
    const Comparison comparison(before, after);
    const Grid grid = comparison.grid();
    const auto [above, below] = comparison.tabulate(grid);
    const double worst = enumerateMaximum(std::array{LogTerm{&above, 1}, LogTerm{&below, -1}});
    const Bracket rivals = boundByRivals(above, below);
    CHECK(rivals.bound >= worst - 1e-10);
    CHECK(rivals.reached <= worst + 1e-10);
    EnvelopeCache cache;
    CHECK(coneWithoutTables(comparison, grid, cache).bound >= worst - 1e-10);
  }
}

TEST_CASE("a drag with a third of the numbers pending costs little more than its worst case") {
  for (int seed = 0; seed < casesOr(8); ++seed) {
    CAPTURE(seed);
    workload::Random random(seed);
    StatePtr state =
        workload::randomMarket(random, {.unresolved = 24, .binnedShare = 1, .bins = 20});
    for (std::size_t i = 3; i < 11; ++i) state = state->withStatus(i, Status::closed);
    const std::array legs{Leg{state, workload::randomBet(random, state, BetKind::drag, 1).after}};
    const double worst = workload::worstLossFound(random, legs, state->roster());
    const double bound = lossBound(legs, state->roster());
    CHECK(bound >= worst);
    CHECK(bound <= 1.3 * worst);
  }
}

TEST_CASE("a weighted median is that of the values written out as often as they weigh") {
  for (int seed = 0; seed < 300; ++seed) {
    workload::Random random(seed);
    std::vector<Weighted> values(1 + random.below(20));
    std::vector<double> all;
    for (Weighted& entry : values) {
      const std::size_t copies = (all.empty() ? 1 : 0) + random.below(4);
      entry = {static_cast<double>(random.below(12)), 0.1 * static_cast<double>(copies)};
      all.insert(all.end(), copies, entry.value);
    }
    std::ranges::sort(all);
    CHECK(weightedMedian(values) == (all[(all.size() - 1) / 2] + all[all.size() / 2]) / 2);
  }
}

}  // namespace lavex::testing
