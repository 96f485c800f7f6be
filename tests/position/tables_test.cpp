// The netting bounds on tables made to leave them almost no slack. In whole markets, one
// allowance's slack can hide an error in another.
#include <algorithm>
#include <numeric>

#include "engine/collateral/bounds/product.h"
#include "engine/collateral/bounds/shared_cells.h"
#include "engine/families/continuous/bounds/leg_table.h"
#include "engine/families/continuous/continuous_state.h"
#include "engine/numeric/vector.h"
#include "tests/position/holders.h"

namespace lavex::testing {
using namespace workload;
namespace {

// A normal prior, with answers and a log ratio that are straight lines. Every posterior is then
// normal, and every loss has a closed form.
struct NormalLeg {
  static constexpr std::size_t kNodes = 64;
  static constexpr std::size_t kQuestions = 3;
  // The weights' line, then those of each question's two answers.
  using Lines = std::array<Line, 1 + 2 * kQuestions>;

  double sd = 1;
  Lines base{};
  Lines ratio{};
  std::array<int, kQuestions> changed{};
  LegTable::Mean mean = LegTable::Mean::exponential;

  NormalLeg(Random& random, double sd)
      : sd(sd), mean(static_cast<LegTable::Mean>(random.below(2))) {
    for (Line& line : base) line = {random.uniform(-2, 2) / (sd * sd)};
    ratio[0] = {random.uniform(-0.3, 0.3), random.uniform(-1, 1)};
    for (std::size_t i = 0; i < kQuestions; ++i) {
      changed[i] = random.chance(0.4) ? 2 : 0;
      for (int answer = 0; answer < changed[i]; ++answer) {
        ratio[1 + 2 * i + answer] = {random.uniform(-0.1, 0.1), random.uniform(-1, 1)};
      }
    }
  }

  static Mixture tabulate(const Lines& lines, std::span<const int> categories, double precision) {
    Mixture table(kNodes, categories);
    for (std::size_t k = 0; k < kNodes; ++k) {
      const double node = static_cast<double>(k) - kNodes / 2.0;
      table.logWeights[k] = lines[0].at(node) - precision * node * node / 2;
      for (std::size_t i = 0; i < kQuestions; ++i) {
        for (int answer = 0; answer < categories[i]; ++answer) {
          table.rows(i)[answer * kNodes + k] = lines[1 + 2 * i + answer].at(node);
        }
      }
    }
    return table;
  }

  LegTable table() const {
    return {.base = tabulate(base, std::array{2, 2, 2}, 1 / (sd * sd)),
            .ratio = tabulate(ratio, changed, 0),
            .mean = mean,
            .isCoarse = sd < 1.2};
  }

  // The outcome has a bit for each question.
  double loss(int outcome) const {
    double tilt = base[0].slope;
    Line sum = ratio[0];
    for (std::size_t i = 0; i < kQuestions; ++i, outcome /= 2) {
      const std::size_t place = 1 + 2 * i + outcome % 2;
      tilt += base[place].slope;
      sum = {sum.slope + ratio[place].slope, sum.intercept + ratio[place].intercept};
    }
    const double spread = mean == LegTable::Mean::exponential ? sum.slope * sd : 0;
    return sum.at(tilt * sd * sd) + spread * spread / 2;
  }
};

std::vector<double> randomValues(Random& random, std::size_t count, double size) {
  std::vector<double> values(count);
  for (double& value : values) value = random.uniform(-size, size);
  return values;
}

// The greatest log(Z0 Z2 / (Z1 Z3)) where each step is at one of its limits.
double worstCorner(const Slopes& slopes, const LogRatios& ratios) {
  double worst = -HUGE_VAL;
  for (unsigned highs = 0; highs < 1U << slopes.lo.size(); ++highs) {
    std::vector<double> logs{0};
    for (std::size_t k = 0; k < slopes.lo.size(); ++k) {
      logs.push_back(logs.back() + ((highs >> k & 1) != 0 ? slopes.hi : slopes.lo)[k]);
    }
    const auto logTotal = [&](std::vector<double> ratio) {
      addScaled(ratio, 1, logs);
      return logSumExp(ratio);
    };
    worst = std::max(worst, logTotal(ratios.firstBefore) - logTotal(ratios.firstAfter) +
                                logTotal(ratios.secondBefore) - logSumExp(logs));
  }
  return worst;
}

std::vector<double> logsOf(const Mixture& table, const Outcome& outcome) {
  std::vector<double> logs = table.logWeights;
  for (std::size_t i = 0; i < table.indicators(); ++i) {
    if (outcome[i] != kLeftOut && table.categories(i) > 0) {
      addScaled(logs, 1, table.row(i, outcome[i]));
    }
  }
  return logs;
}

// The least by which a coarse table's chords clear the true log ratio, once the tails are paid for.
double clearanceOf(const continuous::LegPiece& piece, const continuous::Span& span,
                   const State& before) {
  constexpr std::size_t kNodes = 32, kFinePerGap = 8;
  std::vector<int> categories(before.size());
  std::ranges::transform(piece.before.side.unknown, categories.begin(),
                         &continuous::Response::categories);
  const LegTable coarse = piece.tabulateCoarsely(span, kNodes, categories).table;
  if (std::isinf(coarse.ratio.logWeights[0])) return HUGE_VAL;
  const LegTable fine = piece.tabulate(span, (kNodes - 1) * kFinePerGap + 1, categories);
  const double logStep = std::log(span.width() / static_cast<double>(fine.base.nodes() - 1));
  double least = HUGE_VAL;
  forEachOutcome(before.roster(), [&](const Outcome& outcome) {
    const std::vector<double> ends = logsOf(coarse.ratio, outcome);
    const std::vector<double> ratio = logsOf(fine.ratio, outcome);
    std::vector<double> logs = logsOf(fine.base, outcome);
    if (piece.mean == LegTable::Mean::exponential) addScaled(logs, 1, ratio);
    const double spill = before.logProbability(outcome) - logStep - logSumExp(logs);
    for (std::size_t k = 0; k + 1 < ratio.size(); ++k) {
      const std::size_t gap = k / kFinePerGap;
      const double along = static_cast<double>(k % kFinePerGap) / kFinePerGap;
      least = std::min(least, std::lerp(ends[gap], ends[gap + 1], along) - ratio[k] - spill);
    }
  });
  return least;
}

}  // namespace

TEST_CASE("shared cells are never below a closed form, on fine nodes or coarse ones") {
  std::vector<double> fineSlacks;
  for (int seed = 0; seed < casesOr(600); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const bool isFine = seed % 2 == 0;
    std::vector<NormalLeg> legs;
    for (std::size_t left = 1 + random.below(2); left > 0; --left) {
      legs.emplace_back(random, isFine ? random.uniform(1.5, 2.5) : random.uniform(0.1, 1));
    }
    SharedCells cells(legs[0].table().base, 1 + random.below(12), std::array{0.5, 1.0, 2.0});
    for (const NormalLeg& leg : legs) cells.add(leg.table());
    double worst = -HUGE_VAL;
    for (int outcome = 0; outcome < 8; ++outcome) {
      const auto add = [outcome](double sum, const auto& leg) { return sum + leg.loss(outcome); };
      worst = std::max(worst, std::accumulate(legs.begin(), legs.end(), 0.0, add));
    }
    CHECK(cells.bound() >= worst - 1e-11);
    if (isFine && legs.size() == 1) fineSlacks.push_back(cells.bound() - worst);
  }
  std::ranges::sort(fineSlacks);
  CHECK(fineSlacks[fineSlacks.size() / 2] <= 0.15);
}

TEST_CASE("a coarse table allows for the bend between its nodes, and for the tails beyond them") {
  using continuous::LegEnd;
  for (int seed = 0; seed < casesOr(400); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const StatePtr before =
        randomMarket(random, {.resolved = random.below(3), .link = static_cast<Link>(seed % 2)});
    const auto kind = static_cast<BetKind>(seed % 9);
    if (kind == BetKind::news) continue;
    const StatePtr after = randomBet(random, before, kind, 1).after;
    const auto endOf = [&](const State& state, bool inOwnFrame) {
      const continuous::Parameters& parameters =
          continuous::ContinuousState::from(state).parameters();
      return LegEnd::of(parameters, inOwnFrame ? parameters.frame : continuous::Frame{},
                        before->roster());
    };
    const LegEnd from = endOf(*before, false);
    const LegEnd to = endOf(*after, random.chance(0.7));
    continuous::Span span = from.side.support();
    if (random.chance(0.5)) span.from += random.uniform(0.1, 0.4) * span.width();
    if (random.chance(0.5)) span.to -= random.uniform(0.1, 0.4) * span.width();
    const auto mean = static_cast<LegTable::Mean>(random.below(2));
    CHECK(clearanceOf({from, to, mean}, span, *before) >= -1e-9);
  }
}

TEST_CASE("a product's bound is never below a corner of its cone, and closes in as that shrinks") {
  std::vector<double> slacks;
  for (int seed = 0; seed < casesOr(600); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const std::size_t nodes = 2 + random.below(6);
    const double width = std::exp(random.uniform(-4, 1));
    Slopes slopes{randomValues(random, nodes - 1, 2)};
    for (const double step : slopes.lo) slopes.hi.push_back(step + random.uniform(0, width));
    LogRatios ratios{randomValues(random, nodes, 1), randomValues(random, nodes, 1)};
    // The second leg nearly undoes the first.
    ratios.secondBefore = randomValues(random, nodes, 0.1);
    addScaled(ratios.secondBefore, 1, ratios.firstAfter);
    addScaled(ratios.secondBefore, -1, ratios.firstBefore);
    const double slack = boundProduct(slopes, ratios, HUGE_VAL) - worstCorner(slopes, ratios);
    CHECK(slack >= -1e-12);
    slacks.push_back(slack / (width * width));
  }
  std::ranges::sort(slacks);
  CHECK(slacks[slacks.size() / 2] <= 0.02);
}

TEST_CASE("rounding does not wear a product's bound down, however often it is tightened") {
  for (int seed = 0; seed < casesOr(100); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    // A constant that the first leg's states share changes nothing but the rounding.
    const double shared = random.sign() * std::exp(random.uniform(8, 13));
    const std::vector<double> steps = randomValues(random, 5, 2);
    const Slopes slopes{steps, steps};
    LogRatios ratios{randomValues(random, 6, 1), randomValues(random, 6, 1),
                     randomValues(random, 6, 1)};
    const double exact = worstCorner(slopes, ratios);
    for (double& value : ratios.firstBefore) value += shared;
    for (double& value : ratios.firstAfter) value += shared;
    double bound = HUGE_VAL;
    for (int round = 0; round < 30; ++round) bound = boundProduct(slopes, ratios, bound);
    CHECK(bound >= exact);
    CHECK(bound <= exact + 1e-3);
  }
}

}  // namespace lavex::testing
