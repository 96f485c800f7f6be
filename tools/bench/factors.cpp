#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "engine/families/families.h"
#include "tools/bench/slack.h"
#include "tools/bench/workload/random_factors.h"

namespace lavex::bench {
namespace {

using workload::FactorBet;

void measureFactorSlack(Report& report, const std::string& name, std::size_t factors,
                        const workload::MarketShape& shape, std::span<const FactorBet> kinds,
                        std::size_t count, std::optional<double> worstMax) {
  workload::Random random(29);
  Slack slack;
  for (std::size_t trial = 0; trial < (report.quick() ? 1 : count); ++trial) {
    const StatePtr state = workload::randomFactorMarket(
        random, factors, report.quick() ? workload::MarketShape{9} : shape);
    slack.add(random, state,
              workload::randomFactorMove(random, *state, kinds[trial % kinds.size()]));
  }
  slack.report(report, name, {}, worstMax);
}

// Over a shift, a narrowing and a widening. A cold quote meets a state with no tables yet.
double dragSeconds(const Report& report, const StatePtr& state, bool cold) {
  const std::array drags{LatentMove{0.4, 1}, LatentMove{-0.2, 0.8}, LatentMove{0.1, 1.2}};
  const Packed packed = state->pack();
  const double all = report.secondsPerCall([&] {
    for (const LatentMove& drag : drags)
      keep(quoteBet(cold ? unpackState(packed) : state, 100, drag));
  });
  return all / drags.size();
}

void measureFactors(Report& report) {
  using enum FactorBet;
  constexpr std::array kDrags{shift, held, narrow, widen, tilt, cloud};
  for (const FactorBet kind : {shift, held, narrow, widen, tilt, cloud, price, loadings}) {
    measureFactorSlack(report, fmt::format("2 latents × 50, {}", nameOf(kind)), 2, {50},
                       std::array{kind}, 12, kind <= cloud ? std::optional(1.25) : std::nullopt);
  }
  measureFactorSlack(report, "2 latents × 50, ten resolved, drags", 2, {40, 10}, kDrags, 24, {});
  measureFactorSlack(report, "3 latents × 20, drags", 3, {20}, kDrags, 6, {});

  const std::size_t size = report.quick() ? 13 : 50;
  workload::Random random(31);
  const StatePtr one = openState(workload::evenTerms(size));
  for (const std::size_t factors : {2, 3}) {
    const StatePtr state = workload::randomFactorMarket(
        random, factors, {factors == 2 ? size : std::min<std::size_t>(size, 30)});
    for (const bool cold : {true, false}) {
      report.add({.name = fmt::format("{} latents × {}: drag quote, {}", factors, state->size(),
                                      cold ? "cold" : "warm"),
                  .value = dragSeconds(report, state, cold),
                  .baselineName = fmt::format("one latent × {}", size),
                  .baseline = dragSeconds(report, one, cold),
                  .atMost = factors == 2 ? std::optional(200.0) : std::nullopt});
    }
  }
}

const Suite kFactorSuite("factors", "Several latents: stake ÷ worst case, and a drag's time",
                         measureFactors);

}  // namespace
}  // namespace lavex::bench
