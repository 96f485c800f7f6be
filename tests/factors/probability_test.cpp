#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "engine/analysis/conditional.h"
#include "tests/engine/near.h"
#include "tests/factors/conflict.h"
#include "tests/scenario/war.h"
#include "tools/bench/workload/random_factors.h"

namespace lavex::testing {
namespace {

using Triple = std::array<double, 3>;

double literalCdf(double t) { return std::erfc(-t / std::numbers::sqrt2) / 2; }

double literalQuantile(double probability) {
  double low = -10;
  double high = 10;
  for (int round = 0; round < 70; ++round)
    (literalCdf((low + high) / 2) < probability ? low : high) = (low + high) / 2;
  return low;
}

// Standardized latents with these means, sds and correlations, from independent normal numbers.
struct Spread {
  Triple means{};
  Triple sds{1, 1, 1};
  Triple correlations{};

  Triple at(const Triple& z) const {
    const auto [first, second, third] = correlations;
    const double rest = std::sqrt(1 - first * first);
    const double partial = (third - first * second) / rest;
    const Triple unit{
        z[0], first * z[0] + rest * z[1],
        second * z[0] + partial * z[1] + std::sqrt(1 - second * second - partial * partial) * z[2]};
    return {means[0] + sds[0] * unit[0], means[1] + sds[1] * unit[1], means[2] + sds[2] * unit[2]};
  }
};

Spread openingOf(const ModelTerms& terms) {
  Spread spread;
  std::ranges::copy(std::get<FactorTerms>(terms.latent).correlations, spread.correlations.begin());
  return spread;
}

// Each question has a standard normal value, loadings . y plus noise, and its answer is a stretch
// of that value.
struct Stretch {
  Triple loadings{};
  double noise = 0;
  double from = -1e9;
  double to = 1e9;
  double floor = 0;

  Stretch(const IndicatorTerms& terms, const Triple& r, Category category) {
    std::ranges::copy(terms.forecast.loadings, loadings.begin());
    const auto [a, b, c] = loadings;
    noise = std::sqrt(1 - a * a - b * b - c * c - 2 * (a * b * r[0] + a * c * r[1] + b * c * r[2]));
    if (terms.answers.isYesNo()) {
      (category == kYes ? from : to) = -literalQuantile(std::get<double>(*terms.forecast.overall));
      return;
    }
    const Range range = std::get<Range>(*terms.forecast.overall);
    const auto edge = [&](int index) {
      return (100.0 * index / terms.answers.bins - range.median) * 2 * literalQuantile(0.9) /
             (range.high - range.low);
    };
    if (category > 0) from = edge(category - 1);
    if (category <= terms.answers.bins) to = edge(category);
    floor = 0.01 / (terms.answers.bins + 2);
  }

  double chance(const Triple& y) const {
    const double mean = loadings[0] * y[0] + loadings[1] * y[1] + loadings[2] * y[2];
    if (floor == 0) return literalCdf((to > 1e8 ? mean - from : to - mean) / noise);
    return floor + 0.99 * (literalCdf((to - mean) / noise) - literalCdf((from - mean) / noise));
  }
};

// A plain square grid, with none of the engine's numerics.
double gridLogProbability(const ModelTerms& terms, const Spread& spread, const Outcome& outcome,
                          double step) {
  std::vector<Stretch> stretches;
  for (std::size_t i = 0; i < outcome.size(); ++i) {
    if (outcome[i] != kLeftOut)
      stretches.emplace_back(terms.indicators[i], openingOf(terms).correlations, outcome[i]);
  }
  const int reach = static_cast<int>(10 / step);
  const int depth = std::get<FactorTerms>(terms.latent).factors.size() == 3 ? reach : 0;
  long double sum = 0;
  long double total = 0;
  for (int i = -reach; i <= reach; ++i) {
    for (int j = -reach; j <= reach; ++j) {
      for (int k = -depth; k <= depth; ++k) {
        if (i * i + j * j + k * k > reach * reach) continue;
        long double weight = std::exp(-step * step * (i * i + j * j + k * k) / 2);
        total += weight;
        const Triple y = spread.at({i * step, j * step, k * step});
        for (const Stretch& stretch : stretches) weight *= stretch.chance(y);
        sum += weight;
      }
    }
  }
  return static_cast<double>(std::log(sum / total));
}

TEST_CASE("log probabilities match a plain grid, with shifted means and a correlation of 0.8") {
  workload::Random random(21);
  const ModelTerms terms = twoFactorTerms(0.8);
  const StatePtr state = openState(terms);
  const StatePtr dragged = moved(state, CloudMove{{1.5, 2027}, {0.7, 12}, {-0.3}});
  for (int trial = 0; trial < 6; ++trial) {
    const Outcome outcome = workload::randomOutcome(random, *state, 0.1);
    CHECK_NEAR(state->logProbability(outcome),
               gridLogProbability(terms, openingOf(terms), outcome, 0.1), 1e-10);
    CHECK_NEAR(dragged->logProbability(outcome),
               gridLogProbability(terms, {{1.5, -1}, {0.7, 1.5, 1}, {-0.3}}, outcome, 0.1), 1e-10);
  }
}

TEST_CASE("so do those of larger markets, and of three latents") {
  workload::Random random(22);
  for (const auto& [factors, size, step] :
       {std::tuple(2, 50U, 0.08), {2, 150U, 0.06}, {3, 10U, 0.25}}) {
    const ModelTerms terms = workload::randomFactorTerms(
        random, factors, {.unresolved = size, .binnedShare = 0.04, .bins = 5});
    const StatePtr state = openState(terms);
    Outcome allYes(size, kYes);
    for (const Outcome& outcome : {workload::randomOutcome(random, *state, 0.1), allYes}) {
      CHECK_NEAR(state->logProbability(outcome),
                 gridLogProbability(terms, openingOf(terms), outcome, step), 1e-9);
    }
  }
}

TEST_CASE("a market shows what it opened with") {
  const ModelTerms terms = twoFactorTerms(0.4);
  const View view = openState(terms)->view(Detail::full);
  CHECK_NEAR(view.latents[1].mean, 2035, 1e-10);
  CHECK_NEAR(view.latents[1].sd, 8, 1e-10);
  CHECK_NEAR(view.correlations.at(0), 0.4, 1e-12);
  CHECK_NEAR(view.latents[1].density[40].density, 1 / (8 * std::sqrt(2 * std::numbers::pi)), 1e-6);
  for (std::size_t i = 0; i < 7; ++i) {
    CHECK_NEAR(std::get<double>(view.indicators[i].estimate),
               std::get<double>(*terms.indicators[i].forecast.overall), 1e-12);
    CHECK_NEAR(view.indicators[i].loadings[1], terms.indicators[i].forecast.loadings[1], 1e-12);
  }
  CHECK_NEAR(std::get<Range>(view.indicators[7].estimate).high, 80, 1e-9);
}

TEST_CASE("prices are conditional on the evidence, steep questions included") {
  ModelTerms terms = twoFactorTerms(0.5);
  terms.indicators[2] = loaded(0.7, {0.6, 0.53});
  const StatePtr state =
      openState(terms)->withStatus(0, Status::final, kYes)->withStatus(7, Status::provisional, 1);
  Outcome evidence(8, kLeftOut);
  evidence[0] = kYes;
  evidence[7] = 1;
  for (std::size_t i = 1; i < 7; ++i) {
    Outcome withYes = evidence;
    withYes[i] = kYes;
    CHECK_NEAR(priceOf(state, i),
               std::exp(state->logProbability(withYes) - state->logProbability(evidence)), 1e-8);
  }
}

TEST_CASE("given one latent, a question on the other follows by their correlation") {
  ModelTerms terms = twoFactorTerms(0.8);
  terms.indicators[4] = loaded(0.5, {0, 0.75});
  const ConditionalView view = viewGiven(*openState(terms), {.from = 0});
  CHECK_NEAR(view.probability, 0.5, 1e-6);
  CHECK_NEAR(view.latents.at(1).mean, 2035 + 8 * 0.8 * std::sqrt(2 / std::numbers::pi), 1e-4);
  CHECK_NEAR(std::get<double>(view.given[4]), 0.5 + std::asin(0.8 * 0.75) / std::numbers::pi, 1e-6);
  CHECK_NEAR(viewGiven(*openState(terms), {.from = 2027, .to = 2043, .factor = 1}).probability,
             std::erf(1 / std::numbers::sqrt2), 1e-6);
}

TEST_CASE("terms that cannot be priced or told apart are refused") {
  const auto refusal = [](const auto& change) {
    ModelTerms terms = twoFactorTerms(0.5);
    change(std::get<FactorTerms>(terms.latent), terms.indicators);
    return refusalOf([&] { openState(terms); });
  };
  CHECK(refusal([](auto& latent, auto&) { latent.factors.resize(4); }) == "latent.factors");
  CHECK(refusal([](auto& latent, auto&) { latent.factors[1].sd = 0; }) == "latent.factors[1].sd");
  CHECK(refusal([](auto& latent, auto&) { latent.correlations = {0.99}; }) ==
        "latent.correlations[0]");
  CHECK(refusal([](auto& latent, auto&) { latent = {{{}, {}, {}}, {0.9, 0.9, -0.9}}; }) ==
        "latent.correlations");
  CHECK(refusal([](auto&, auto& all) { all[2] = loaded(0.5, {0.5}); }) == "indicators[2].loadings");
  CHECK(refusal([](auto&, auto& all) { all[2] = loaded(0.5, {0.6, 0.6}); }) ==
        "indicators[2].loadings");
  CHECK(refusal([](auto&, auto& all) { all.resize(6); }) == "indicators");
  CHECK(refusal([](auto&, auto& all) {
          all.assign(3, loaded(0.5, {0.41, 0.4}));
          all.resize(6, loaded(0.5, {0.4, 0.41}));
        }) == "indicators");
  CHECK(refusal([](auto&, auto& all) { all.resize(2000, loaded(0.5, {0.7, 0})); }) == "tooSharp");
}

TEST_CASE("a packed state comes back exactly, and a damaged one is refused or harmless") {
  const Packed packed = moved(openState(twoFactorTerms(0.3)), LatentMove{0.4, 0.9})
                            ->withStatus(1, Status::provisional, kNo)
                            ->pack();
  CHECK(unpackState(packed)->pack() == packed);
  for (std::size_t at = 0; at < packed.reals.size(); ++at) {
    for (const double value : {0.0, -1e20, 1e20, std::nan("")}) {
      Packed damaged = packed;
      damaged.reals[at] = value;
      refusalOf([&] { CHECK(std::isfinite(priceOf(unpackState(damaged), 0))); });
    }
  }
}

}  // namespace
}  // namespace lavex::testing
