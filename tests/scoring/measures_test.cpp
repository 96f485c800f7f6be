// Properties of the measures. tests/cli/score.test.js holds their values against R's.
#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <random>

#include "engine/scoring/comparison.h"
#include "engine/scoring/recalibration.h"
#include "engine/scoring/rolling.h"
#include "tests/engine/near.h"

namespace lavex::scoring {
namespace {

// `stated(truth, event)` is what the forecaster says when the chance is `truth`.
template <class Stated>
Forecasts simulated(std::mt19937_64& random, int events, double truthMin, const Stated& stated) {
  std::uniform_real_distribution<double> uniform;
  Forecasts forecasts;
  for (int event = 0; event < events; ++event) {
    const double truth = std::lerp(truthMin, 0.99, uniform(random));
    forecasts.addYesNo(stated(truth, event), uniform(random) < truth ? 1 : 0);
  }
  return forecasts;
}

double honest(double truth, int /*event*/) { return truth; }

bool driftsTo(Drift way, const Forecasts& forecasts) {
  const std::vector<RollingPoint> points =
      rollingLoss(lossesOf(forecasts).brier, defaultWindow(forecasts.size()));
  return std::ranges::count(points, way, &RollingPoint::drift) > 0;
}

TEST_CASE("a yes/no event scores as its two options do") {
  for (const double outcome : {0.0, 0.5, 1.0}) {
    const std::array<Claim, 2> both{{{0.3, outcome, 0}, {0.7, 1 - outcome, 1}}};
    CHECK_NEAR(brierScore(Claims(both).first(1)), brierScore(both), 1e-15);
    CHECK_NEAR(logLoss(Claims(both).first(1)), logLoss(both), 1e-15);
  }
  CHECK_THROWS_AS(Forecasts().addYesNo(NAN, 1), Refusal);
}

TEST_CASE("recalibration finds a known overconfidence, and sees only the earlier events") {
  std::mt19937_64 random(1);
  const auto doubled = [](double p) { return p * p / (p * p + (1 - p) * (1 - p)); };
  const Forecasts forecasts = simulated(random, 40'000, 0.01, [&](double truth, int event) {
    return event < 30'000 ? doubled(truth) : truth;
  });
  const Recalibration fit = recalibrate(forecasts, 30'000);
  CHECK_NEAR(fit.temperature, 2, 0.06);
  CHECK_NEAR(fit.platt.slope, 0.5, 0.015);
  CHECK_NEAR(Isotonic::fit(forecasts.between(0, 30'000))(doubled(0.7)), 0.7, 0.04);
  for (const LaterScores& later : {fit.byPlatt, fit.byIsotonic, fit.byTemperature}) {
    CHECK(later.brier > fit.unchanged.brier);
  }
}

TEST_CASE("recalibration stays finite on forecasts that are constant, certain or perfect") {
  for (const auto& [ifYes, ifNo] : {std::pair(0.5, 0.5), {0.7, 0.7}, {1, 0}, {0, 1}, {0.6, 0.4}}) {
    Forecasts forecasts;
    for (int event = 0; event < 40; ++event)
      forecasts.addYesNo(event % 2 == 0 ? ifYes : ifNo, 1 - event % 2);
    const Recalibration fit = recalibrate(forecasts, 20);
    CHECK_NEAR(fit.byPlatt.brier, ifYes == ifNo ? 0.25 : 0, 1e-6);
    CHECK_NEAR(fit.byTemperature.brier, ifYes == ifNo ? 0.25 : 0, 1e-6);
    // A rising curve cannot turn a forecaster round.
    CHECK_NEAR(fit.byIsotonic.brier, ifYes <= ifNo ? 0.25 : 1.0 / (22 * 22), 1e-9);
    for (const LaterScores& later : {fit.byPlatt, fit.byIsotonic, fit.byTemperature}) {
      CHECK(std::isfinite(later.logLoss));
    }
  }
}

TEST_CASE("drift is flagged when a forecaster loses the knack, and seldom otherwise") {
  std::mt19937_64 random(2);
  for (const double truthMin : {0.01, 0.9}) {
    int alarms = 0;
    for (int round = 0; round < 300; ++round) {
      const Forecasts steady = simulated(random, 1000, truthMin, honest);
      alarms += driftsTo(Drift::worse, steady) || driftsTo(Drift::better, steady) ? 1 : 0;
    }
    CHECK(alarms <= 6);
  }
  const auto flipsAt = [&](bool late) {
    return simulated(random, 1000, 0.01,
                     [=](double p, int event) { return (event >= 700) == late ? 1 - p : p; });
  };
  CHECK(driftsTo(Drift::worse, flipsAt(true)));
  CHECK(driftsTo(Drift::better, flipsAt(false)));
}

TEST_CASE("correlated differences fool the t test more than the Diebold-Mariano test") {
  std::mt19937_64 random(3);
  std::normal_distribution<double> normal;
  int byT = 0;
  int byBoth = 0;
  for (int round = 0; round < 400; ++round) {
    Losses first{std::vector<double>(600), std::vector<double>(600)};
    Losses second = first;
    for (double last = 0; double& loss : second.brier) loss = last = 0.6 * last + normal(random);
    const Advantage advantage = compare(first, second).brier;
    byT += advantage.pairedT->pValue < kSignificance ? 1 : 0;
    byBoth += advantage.isSignificant() ? 1 : 0;
  }
  CHECK(byT > 100);
  CHECK(byBoth < 48);
}

TEST_CASE("a forecaster cannot be told from themselves") {
  std::mt19937_64 random(4);
  const Losses losses = lossesOf(simulated(random, 50, 0.01, honest));
  const Comparison same = compare(losses, losses);
  CHECK(same.brier.pairedT->pValue == 1);
  CHECK(same.logBayesFactor.total == 0);
}

TEST_CASE("values that move together in clusters widen an interval") {
  const std::array<double, 4> values{1, 1, 3, 3};
  const std::array<std::size_t, 2> pairs{2, 2};
  // Student's t has its 97.5% point at 3.182446 for three degrees of freedom.
  CHECK_NEAR(meanInterval(values)->high, 2 + 3.182446 / std::sqrt(3), 1e-6);
  CHECK_NEAR(meanInterval(values, pairs)->high, 2 + 3.182446, 1e-6);
}

}  // namespace
}  // namespace lavex::scoring
