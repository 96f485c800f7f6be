#include <doctest/doctest.h>

#include <algorithm>

#include "engine/numeric/normal.h"
#include "tests/learn/support.h"
#include "tools/modelling/learn/calibration.h"
#include "tools/modelling/learn/loadings.h"

namespace lavex::learn {
namespace {

TEST_CASE("logistic regression on one yes/no input gives each side's weighted frequency") {
  const std::vector<float> inputs{0, 0, 0, 0, 1, 1, 1, 1};
  const std::vector<float> outcomes{1, 0, 0, 0, 1, 1, 0, 0};
  const Sample sample{{inputs, 1}, outcomes, {1, 1, 1, 1, 1.5, 1.5, 0.5, 0.5}};
  const std::vector<double> fitted =
      logOddsOf(fitLogistic({sample, {{"penalty", 1e-9}}}).predictor, sample.inputs);
  CHECK(logistic(fitted.front()) == doctest::Approx(0.25).epsilon(1e-3));
  CHECK(logistic(fitted.back()) == doctest::Approx(0.75).epsilon(1e-3));
}

TEST_CASE("every family finds the rates of a rare outcome, and of rows with a missing input") {
  Random random(6);
  Examples examples = randomExamples(
      random, 6000, 1, [](std::span<const float> x) { return logOdds(x[0] > 0.5 ? 0.2 : 0.02); });
  for (float& input : examples.inputs.values) input = input > 0.5 ? NAN : std::round(input);
  const std::vector<float> rows{NAN, 0, -1};
  for (const ModelFamily& family : modelFamilies()) {
    CAPTURE(family.name);
    const std::vector<double> fitted =
        logOddsOf(usualFit(family.name, examples.sample({0, 6000})), {rows, 1});
    CHECK(std::abs(logistic(fitted[0]) - 0.2) < 0.03);
    CHECK(std::abs(logistic(fitted[1]) - 0.02) < 0.01);
    CHECK(std::abs(logistic(fitted[2]) - 0.02) < 0.01);
  }
}

TEST_CASE("with a half-life, every family follows a change that the older rows outnumber") {
  Random random(7);
  int row = 0;
  const Examples examples = randomExamples(
      random, 1000, 1, [&](std::span<const float> x) { return (++row > 750 ? 3 : -3) * x[0]; });
  const std::vector<float> high{0.7F};
  for (const ModelFamily& family : modelFamilies()) {
    CAPTURE(family.name);
    CHECK(logOddsOf(usualFit(family.name, examples.sample({0, 1000})), {high, 1})[0] < 0);
    CHECK(logOddsOf(usualFit(family.name, examples.sample({0, 1000}, 60)), {high, 1})[0] > 0);
  }
}

TEST_CASE("the simplest calibration that mends a fault is chosen") {
  Random random(8);
  constexpr std::size_t kRows = 8000;
  const auto chosenFor = [&](const std::function<double(double)>& truthAt) {
    const Examples examples = randomExamples(
        random, kRows, 1, [&](std::span<const float> x) { return truthAt(3 * x[0]); });
    std::vector<double> stated;
    stated.reserve(kRows);
    for (const float input : examples.inputs.values) stated.push_back(3 * input);
    return chooseCalibration(stated, examples, {0, kRows});
  };
  CHECK(chosenFor([](double x) { return x; }) == CalibrationMethod::none);
  CHECK(chosenFor([](double x) { return x / 3; }) == CalibrationMethod::temperature);
  CHECK(chosenFor([](double x) { return x - 2; }) == CalibrationMethod::platt);
  CHECK(chosenFor([](double x) { return x > 1 ? 2 : -2; }) == CalibrationMethod::isotonic);
}

TEST_CASE("planted loadings are recovered") {
  Random random(9);
  std::normal_distribution normal;
  const auto check = [&](const std::vector<double>& planted, std::size_t events) {
    std::vector<HeldOutForecast> forecasts;
    for (std::size_t event = 0; event < events; ++event) {
      const double latent = normal(random);
      for (std::size_t question = 0; question < planted.size(); ++question) {
        const double loading = planted[question];
        const double lead = uniform(random, -1, 1);
        const double error = loading * latent + std::sqrt(1 - loading * loading) * normal(random);
        forecasts.push_back(
            {event, question, std::erfc(-lead / std::sqrt(2)) / 2, lead + error > 0});
      }
    }
    const LoadingEstimates estimates = estimateLoadings(forecasts, planted.size());
    for (std::size_t question = 0; question < planted.size(); ++question)
      CHECK(std::abs(estimates.byQuestion[question] - planted[question]) < 0.05);
  };
  check({0.8, 0.7, 0.4, -0.6, 0.6}, 5000);
  check(std::vector(25, 0.6), 400);
  check(std::vector(10, 0.0), 300);
}

}  // namespace
}  // namespace lavex::learn
