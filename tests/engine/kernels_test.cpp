#include <hwy/targets.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>
#include <set>
#include <vector>

#include "engine/collateral/bounds/likelihoods.h"
#include "engine/collateral/loss_bounds.h"
#include "engine/families/factors/bounds/directions.h"
#include "engine/families/families.h"
#include "engine/numeric/knapsack.h"
#include "engine/numeric/link.h"
#include "engine/numeric/relaxation.h"
#include "engine/numeric/rows.h"
#include "engine/numeric/target.h"
#include "engine/numeric/vector.h"
#include "tests/engine/near.h"
#include "tests/engine/oracle.h"
#include "tools/bench/workload/random_markets.h"

// Every kernel, on every instruction set that this CPU can run, against long doubles and the C
// library.
namespace lavex::testing {
namespace {

using workload::Random;

// Runs `check` once on each set of kernels, and returns their names.
template <typename Check>
std::set<std::string_view> onEveryTarget(const Check& check) {
  struct Restore {
    Restore() = default;
    Restore(const Restore&) = delete;
    Restore& operator=(const Restore&) = delete;
    ~Restore() { hwy::SetSupportedTargetsForTest(0); }
  } const restore;
  std::set<std::string_view> names;
  for (std::int64_t left = hwy::SupportedTargets(); left != 0; left &= left - 1) {
    hwy::SetSupportedTargetsForTest(left);
    const std::string target(kernelTarget());
    CAPTURE(target);
    if (names.insert(kernelTarget()).second) check();
  }
  return names;
}

// Lengths that leave every possible part of a vector over.
template <typename Check>
void atEveryLength(const Check& check) {
  onEveryTarget([&] {
    Random random(1);
    for (std::size_t count = 1; count <= 43; ++count) {
      CAPTURE(count);
      check(random, count);
    }
  });
}

std::vector<double> valuesWithin(Random& random, std::size_t count, double size) {
  std::vector<double> values(count);
  for (double& value : values) value = random.uniform(-size, size);
  return values;
}

long double exactCdf(Link link, long double t) {
  return link == Link::logit ? 1 / (1 + std::exp(-t))
                             : std::erfc(-t / std::numbers::sqrt2_v<long double>) / 2;
}

long double exactDensity(Link link, long double t) {
  return link == Link::logit
             ? exactCdf(link, t) * exactCdf(link, -t)
             : std::exp(-t * t / 2) / std::sqrt(2 * std::numbers::pi_v<long double>);
}

long double exactLogSum(std::span<const double> logs) {
  long double sum = 0;
  for (const long double value : logs) sum += std::exp(value);
  return std::log(sum);
}

void checkLog(double actual, long double expected) {
  CHECK_NEAR(actual, expected, 1e-13 * (1 + std::abs(expected)));
}

// A far tail magnifies the rounding of its argument.
void checkRatio(double actual, long double expected) { CHECK_NEAR(actual / expected, 1, 1e-12); }

void checkLogCurves(Link link, std::span<const Line> lines, std::span<const double> nodes) {
  std::vector yes(nodes.size(), 1.0);
  std::vector no(nodes.size(), 2.0);
  addLogCurves(link, lines, nodes, yes, no);
  std::vector<double> odds(nodes.begin(), nodes.end());
  takeLogOdds(link, odds);
  for (std::size_t k = 0; k < nodes.size(); ++k) {
    long double sumYes = 1, sumNo = 2;
    for (const Line& line : lines) {
      sumYes += std::log(exactCdf(link, line.at(nodes[k])));
      sumNo += std::log(exactCdf(link, -line.at(nodes[k])));
    }
    checkLog(yes[k], sumYes);
    checkLog(no[k], sumNo);
    checkLog(odds[k], std::log(exactCdf(link, nodes[k]) / exactCdf(link, -nodes[k])));
  }
}

void checkCurves(Link link, std::span<const Line> lines, std::span<const double> nodes) {
  std::vector<double> probability(nodes.size());
  std::vector<double> density(nodes.size());
  evaluateCurve(link, lines[0], nodes, probability, density);
  for (std::size_t k = 0; k < nodes.size(); ++k) {
    checkRatio(probability[k], exactCdf(link, lines[0].at(nodes[k])));
    checkRatio(density[k], exactDensity(link, lines[0].at(nodes[k])));
  }
  std::vector<double> averages(lines.size());
  averageCurves(link, lines, nodes, probability, averages);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    long double sum = 0;
    for (std::size_t k = 0; k < nodes.size(); ++k) {
      sum += probability[k] * exactCdf(link, lines[i].at(nodes[k]));
    }
    checkRatio(averages[i], sum);
  }
}

}  // namespace

TEST_CASE("each instruction set that the CPU has gets kernels of its own") {
  std::size_t expected = 1;
  for (const std::int64_t target : {HWY_AVX2, HWY_AVX3}) {
    expected += (hwy::SupportedTargets() & target) != 0 ? 1 : 0;
  }
  CHECK(onEveryTarget([] {}).size() >= expected);
}

TEST_CASE("array kernels match the C library") {
  atEveryLength([](Random& random, std::size_t count) {
    const std::vector<double> x = valuesWithin(random, count, 600);
    const std::vector<double> y = valuesWithin(random, count, 1);
    std::vector<double> powers(count);
    exponentiate(x, 0, powers);
    std::vector<double> logs = powers;
    takeLogs(logs);
    std::vector<double> scaled = y;
    addScaled(scaled, 3, x);
    long double product = 0;
    for (std::size_t k = 0; k < count; ++k) {
      checkRatio(powers[k], std::exp(static_cast<long double>(x[k])));
      checkLog(logs[k], x[k]);
      checkLog(scaled[k], y[k] + 3.0L * x[k]);
      product += static_cast<long double>(x[k]) * y[k];
    }
    CHECK_NEAR(dot(x, y), product, 1e-11);
    for (int power = 0; const double sum : powerSums(x, y, 0.25)) {
      long double exact = 0;
      for (std::size_t k = 0; k < count; ++k) exact += x[k] * std::pow(y[k] - 0.25L, power);
      CHECK_NEAR(sum, exact, 1e-11);
      ++power;
    }
    CHECK(maximum(x) == std::ranges::max(x));
    checkLog(logSumExp(x), exactLogSum(x));
    checkLog(logSumExp(y), exactLogSum(y));
    checkLog(logSumExpOfRows(std::array{x.data(), y.data(), x.data(), x.data()}, logs),
             exactLogSum(scaled));
  });
}

TEST_CASE("the kernels for tilted questions match the C library") {
  atEveryLength([](Random& random, std::size_t count) {
    const Link link = count % 2 == 0 ? Link::probit : Link::logit;
    const std::vector<double> nodes = valuesWithin(random, count, 8);
    std::vector<double> weights(count);
    for (double& weight : weights) weight = random.uniform(0, 1);
    // Together their factors would underflow.
    std::vector<TiltedLine> tiltedLines;
    for (const double range : {1e-9, 1.0, 40.0, kTiltRangeMax, kTiltRangeMax, 250.0, 3.0, 290.0}) {
      const Line line{random.uniform(-3, 3), random.uniform(-9, 9)};
      tiltedLines.push_back(random.chance(0.5) ? TiltedLine{line, std::exp(-range), 1}
                                               : TiltedLine{line, 1, std::exp(-range)});
    }
    std::vector sums(count, 1.0);
    addLogTiltFactors(link, tiltedLines, nodes, -1, sums);
    std::vector expected(count, 1.0L);
    for (const TiltedLine& tilted : tiltedLines) {
      long double noPart = 0, yesPart = 0;
      for (std::size_t k = 0; k < count; ++k) {
        const long double no = tilted.no * exactCdf(link, -tilted.line.at(nodes[k]));
        const long double yes = tilted.yes * exactCdf(link, tilted.line.at(nodes[k]));
        expected[k] -= std::log(no + yes);
        noPart += weights[k] * no / (no + yes);
        yesPart += weights[k] * yes / (no + yes);
      }
      const std::array<double, 2> parts = averageTilted(link, tilted, nodes, weights);
      CHECK_NEAR(parts[kNo], noPart, 1e-170 + 1e-12 * noPart);
      CHECK_NEAR(parts[kYes], yesPart, 1e-170 + 1e-12 * yesPart);
    }
    for (std::size_t k = 0; k < count; ++k) checkLog(sums[k], expected[k]);
  });
}

TEST_CASE("the matrix product matches a plain one") {
  atEveryLength([](Random& random, std::size_t columns) {
    const std::size_t rows = 1 + random.below(18);
    const std::size_t inner = 1 + random.below(5);
    const std::vector<double> left = valuesWithin(random, rows * inner, 1);
    const std::vector<double> right = valuesWithin(random, inner * columns, 1);
    std::vector<double> product(rows * columns);
    multiply(left, right, inner, product);
    for (std::size_t at = 0; at < product.size(); ++at) {
      long double sum = 0;
      for (std::size_t k = 0; k < inner; ++k) {
        sum += left[at / columns * inner + k] * right[k * columns + at % columns];
      }
      checkLog(product[at], sum);
    }
  });
}

TEST_CASE("curve kernels match the C library, far into the tails") {
  atEveryLength([](Random& random, std::size_t count) {
    std::vector<Line> lines(44 - count);
    for (Line& line : lines) line = {random.uniform(-3, 3), random.uniform(-5, 5)};
    for (const Link link : {Link::probit, Link::logit}) {
      checkLogCurves(link, lines, valuesWithin(random, count, count % 2 == 0 ? 3 : 40));
      checkCurves(link, lines, valuesWithin(random, count, 6));
    }
  });
}

TEST_CASE("floored bins match the C library, in and out of their reach") {
  atEveryLength([](Random& random, std::size_t count) {
    const FlooredBins bins{{random.uniform(-3, 3), random.uniform(-5, 25)},
                           std::exp(random.uniform(-3, 3)),
                           count == 20 ? 202 : 3 + static_cast<int>(random.below(20)),
                           0.01};
    std::vector<double> nodes = valuesWithin(random, count, 20);
    if (count % 2 == 0) std::ranges::sort(nodes);
    std::vector<double> rows(bins.categories * count);
    fillLogBins(bins, nodes, rows);
    const auto atLeast = [&](int c, double node) -> long double {
      if (c == 0 || c == bins.categories) return c == 0 ? 1 : 0;
      return exactCdf(Link::probit, bins.line.at(node) - bins.sharpness * (c - 1));
    };
    for (std::size_t at = 0; at < rows.size(); ++at) {
      const int c = static_cast<int>(at / count);
      const long double mass = atLeast(c, nodes[at % count]) - atLeast(c + 1, nodes[at % count]);
      CHECK_NEAR(rows[at], std::log(0.01L / bins.categories + 0.99L * mass), 4e-12);
    }
  });
}

TEST_CASE("row scans match plain loops") {
  atEveryLength([](Random& random, std::size_t count) {
    const std::vector<double> table = valuesWithin(random, 4 * count, 100);
    const Rows rows = Rows::of(table, count);
    const Bulk bulk = bulkOf(rows[0], 30);
    const double top = std::ranges::max(rows[0]);
    const auto isWeighty = [&](double value) { return value >= top - 30; };
    CHECK(table[bulk.peak] == top);
    CHECK((isWeighty(table[bulk.first]) && isWeighty(table[bulk.last])));
    CHECK(std::ranges::none_of(rows[0].first(bulk.first), isWeighty));
    CHECK(std::ranges::none_of(rows[0].subspan(bulk.last + 1), isWeighty));
    checkLog(bulk.logSum, exactLogSum(rows[0].subspan(bulk.first, bulk.last - bulk.first + 1)));

    const Rows above{table.data(), 2, count, count};
    const Rows below{rows[2].data(), 2, count, count};
    std::vector<double> lo(count - 1), hi(count - 1), differences(count);
    addStepLimits(above, -1, lo, hi);
    addLargestDifferences(above, below, differences);
    for (std::size_t k = 0; k < count; ++k) {
      CHECK(differences[k] == std::max(rows[0][k] - rows[2][k], rows[1][k] - rows[3][k]));
      if (k + 1 == count) break;
      const auto [least, most] =
          std::minmax({rows[0][k + 1] - rows[0][k], rows[1][k + 1] - rows[1][k]});
      CHECK((lo[k] == -least && hi[k] == -most));
    }
  });
}

TEST_CASE("knapsack bounds match enumeration") {
  atEveryLength([](Random& random, std::size_t count) {
    const std::vector<double> table = valuesWithin(random, 12 * count, 1);
    const Rows rows = Rows::of(table, count);
    std::array<KnapsackChoice, 6> choices;
    for (std::size_t c = 0; c < 6; ++c)
      choices[c] = {rows[c].data(), rows[c + 6].data(), 1.0 * (c % 2)};
    std::vector<double> bounds(count), unconstrained(count);
    const std::array<std::uint32_t, 3> ends{2, 4, 6};
    boundKnapsacks(choices, ends, 2, bounds);
    boundKnapsacks(choices, ends, -HUGE_VAL, unconstrained);
    for (std::size_t k = 0; k < count; ++k) {
      double best = -HUGE_VAL, bestFitting = -HUGE_VAL;
      for (unsigned pick = 0; pick < 8; ++pick) {
        double worth = 0;
        for (std::size_t slot = 0; slot < 3; ++slot) {
          const KnapsackChoice& choice = choices[2 * slot + (pick >> slot & 1)];
          worth += choice.plus[k] - choice.minus[k];
        }
        best = std::max(best, worth);
        if (std::popcount(pick) >= 2) bestFitting = std::max(bestFitting, worth);
      }
      CHECK_NEAR(unconstrained[k], best, 1e-14);
      // With sizes of 0 and 1, the dual has no gap.
      CHECK_NEAR(bounds[k], bestFitting, 1e-9);
    }
  });
}

TEST_CASE("relaxed picks match enumeration") {
  constexpr std::size_t kNodes = 2 * kRelaxedNodes;
  Random random(5);
  const std::vector<double> worths = valuesWithin(random, 5 * kNodes, 1);
  const std::vector<double> sizes = valuesWithin(random, 5, 1);
  const std::array slots{RelaxedSlot{std::span(worths).first(2 * kNodes), 0},
                         RelaxedSlot{std::span(worths).last(3 * kNodes), 2}};
  onEveryTarget([&] {
    std::vector<double> most(kNodes), least(kNodes);
    relaxPicks(slots, sizes, 0.7, most, least);
    for (std::size_t k = 0; k < kNodes; ++k) {
      const auto net = [&](std::size_t c) { return worths[c * kNodes + k] - 0.7 * sizes[c]; };
      std::set<double> sums;
      for (const double first : {net(0), net(1)}) {
        for (const double second : {net(2), net(3), net(4)}) sums.insert(first + second);
      }
      CHECK_NEAR(most[k], *sums.rbegin(), 1e-14);
      CHECK_NEAR(least[k], *sums.begin(), 1e-14);
    }
  });
}

TEST_CASE("the best directions are unit vectors, and nearly as good as the best of a search") {
  using factors::PerNode;
  using factors::Vector;
  for (const std::size_t axes : {2, 3}) {
    CAPTURE(axes);
    Random random(5);
    const auto anyVector = [&] {
      Vector vector{};
      for (std::size_t axis = 0; axis < axes; ++axis) vector[axis] = random.uniform(-1, 1);
      return vector;
    };
    std::vector<Vector> slopes(12);
    std::ranges::generate(slopes, anyVector);
    std::vector<PerNode> halfWidths(slopes.size());
    for (PerNode& widths : halfWidths) {
      std::ranges::generate(widths, [&] { return random.uniform(0.1, 1); });
    }
    std::array<PerNode, factors::kAxes> pulls{};
    for (std::size_t axis = 0; axis < axes; ++axis) {
      std::ranges::generate(pulls[axis], [&] { return random.uniform(-5, 5); });
    }
    const auto meritOf = [&](const Vector& direction, std::size_t node) {
      double resistance = 0;
      for (std::size_t i = 0; i < slopes.size(); ++i)
        resistance += halfWidths[i][node] * std::abs(inner(slopes[i], direction));
      return inner(Vector{pulls[0][node], pulls[1][node], pulls[2][node]}, direction) / resistance;
    };
    PerNode searched{};
    for (int trial = 0; trial < 5000; ++trial) {
      const Vector direction = anyVector();
      for (std::size_t node = 0; node < searched.size(); ++node)
        searched[node] = std::max(searched[node], meritOf(direction, node));
    }
    onEveryTarget([&] {
      const auto found = factors::bestDirections(pulls, slopes, halfWidths);
      for (std::size_t node = 0; node < searched.size(); ++node) {
        const Vector direction{found[0][node], found[1][node], found[2][node]};
        CHECK_NEAR(norm(direction), 1, 1e-12);
        CHECK((direction[2] == 0) == (axes == 2));
        CHECK(meritOf(direction, node) > 0.95 * searched[node]);
      }
    });
  }
}

TEST_CASE("probabilities and stakes are the same on every instruction set") {
  Random random(4);
  const ModelTerms terms = workload::randomTerms(random, {.unresolved = 20, .binnedShare = 0.1});
  const StatePtr state = openState(terms);
  Outcome outcomes;
  std::vector<double> expected;
  for (int round = 0; round < 5; ++round) {
    const Outcome outcome = workload::randomOutcome(random, *state, 0.1);
    expected.push_back(oracleLogProbability(terms, outcome));
    outcomes.insert(outcomes.end(), outcome.begin(), outcome.end());
  }
  const StatePtr small = workload::randomMarket(random, {.unresolved = 7, .resolved = 2});
  const Quote quote = workload::randomBet(random, small, workload::BetKind::state, 1);
  const std::array legs{Leg{small, quote.after}};
  const double worst = bruteForceLoss(legs, small->roster());
  onEveryTarget([&] {
    const std::vector<double> logs = logProbabilities(state->joint(state->roster()), outcomes);
    for (std::size_t j = 0; j < logs.size(); ++j) CHECK_NEAR(logs[j], expected[j], 1e-9);
    CHECK_NEAR(lossBound(legs, small->roster()), worst, 1e-9);
    CHECK(small->apply(quote.step)->pack() == quote.after->pack());
  });
}

}  // namespace lavex::testing
