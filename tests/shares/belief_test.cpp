#include <algorithm>
#include <cmath>
#include <numbers>

#include "engine/numeric/normal.h"
#include "tests/engine/near.h"
#include "tests/shares/markets.h"

namespace lavex::testing {
namespace {

using workload::Random;

// Tilts from tiny to hundreds, and a contested market, under each model and history.
template <typename Check>
void forEachTiltedMarket(const Check& check) {
  constexpr std::array kSizes{1e-9, 1.0, 8.0, 60.0, 700.0, 0.0};
  for (int seed = 0; seed < casesOr(24); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const StatePtr opened = openMixed(random, kModels[seed % 4]);
    const double size = kSizes[seed / 4 % 6];
    const StatePtr state = size > 0 ? tiltedAtRandom(random, opened, size)
                                    : tiltedAtRandom(random, contested(random, opened, 25), 1);
    check(withHistory(state, seed + seed / 4 + seed / 24), random);
  }
}

// What the market maker's margin allows each integral, and the rounding of a large tilt.
double payoffAccuracy(double logZ) { return 2e-11 + 1e-14 * std::abs(logZ); }

double priceShown(const State& state, std::size_t i) {
  return std::get<double>(state.view(Detail::prices).indicators[i].estimate);
}

TEST_CASE("log Z and the prices are those of the tilted model, under each kind of evidence") {
  forEachTiltedMarket([](const StatePtr& state, Random&) {
    const Reference reference(*state);
    for (const Evidence evidence : {Evidence::all, Evidence::finals}) {
      const double logZ = reference.logZ(evidence);
      CHECK_NEAR(state->logZ(evidence), logZ, payoffAccuracy(logZ));
      for (std::size_t i = 0; i < state->size(); ++i) {
        if (reference.answersIn(evidence)[i] != kLeftOut) continue;
        const std::vector<double> prices = state->prices(i, evidence);
        const std::vector<double> expected = reference.prices(i, evidence);
        for (std::size_t c = 0; c < prices.size(); ++c) {
          CHECK_NEAR(prices[c], expected[c], 1e-12 + 1e-7 * expected[c]);
        }
      }
    }
    const View view = state->view(Detail::full);
    CHECK_NEAR(std::get<double>(view.indicators[1].estimate), reference.prices(1)[kYes], 1e-8);
    CHECK_NEAR(view.indicators[kDate].categories[2], reference.prices(kDate)[2], 1e-8);
  });
}

TEST_CASE("log Z is the sum of Q over the outcomes, each integrated by itself") {
  for (const Model model : {Model::probit, Model::logit, Model::scenarios}) {
    Random random(1);
    StatePtr state = withHistory(tiltedAtRandom(random, openMixed(random, model), 30), 2);
    state = state->withStatus(kDate, Status::final, 1)->withStatus(0, Status::closed);
    double total = 0;
    for (const Outcome& outcome : Enumeration(*state).outcomes) {
      if (outcome.back() == kYes) total += std::exp(state->logScore(outcome));
    }
    CHECK_NEAR(total, 1, 2e-11);
  }
}

TEST_CASE("log Z depends on the state alone, and not on the way to it") {
  for (int seed = 0; seed < casesOr(4); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Model model = kModels[seed % 4];
    const StatePtr opened = openMixed(random, model);
    StatePtr state = opened;
    std::vector<Step> steps;
    for (int trade = 0; trade < (model == Model::factors ? 20 : 600); ++trade) {
      const std::size_t i = random.below(kAlwaysOpen);
      const Answers& answers = state->roster()[i].answers;
      const View view = state->view(Detail::prices);
      const Estimate estimate = opened->view(Detail::prices).indicators[i].estimate;
      Move move = NewsMove{i, nearby(random, answers, estimate)};
      if (trade % 5 == 0) move = PriceMove{i, nearby(random, answers, estimate)};
      if (trade % 5 == 1 && !view.latents.empty()) {
        const LatentView latent = opened->view(Detail::latent).latents[0];
        move = LatentMove{latent.mean + random.uniform(-0.3, 0.3) * latent.sd, latent.sd};
      }
      steps.push_back(buysShares(move) ? quoteBet(state, 100, move).step
                                       : state->plan(move, 1).step);
      state = state->apply(steps.back());
      if (trade % 10 != 9) continue;
      CHECK_NEAR(state->logZ(), unpackState(state->pack())->logZ(), payoffAccuracy(state->logZ()));
    }
    CHECK(opened->applyAll(steps)->pack() == state->pack());
    CHECK_NEAR(state->logZ(), Reference(*state).logZ(), payoffAccuracy(state->logZ()));
  }
}

TEST_CASE("log Z after a drag does not depend on the wider and narrower ones quoted before") {
  forEachTiltedMarket([](const StatePtr& state, Random& random) {
    if (state->family() != Family::continuous) return;
    const LatentView latent = state->view(Detail::latent).latents[0];
    for (const double stretch : {2.0, 0.3, 1.5, 0.5, 1.0}) {
      const LatentMove drag{latent.mean + random.uniform(-2, 2) * latent.sd, stretch * latent.sd};
      const StatePtr after = state->plan(drag, 1).after;
      const StatePtr afresh = unpackState(after->pack());
      CHECK_NEAR(after->logZ(), afresh->logZ(), payoffAccuracy(afresh->logZ()));
      CHECK_NEAR(after->prices(0)[kYes], afresh->prices(0)[kYes], 1e-10);
    }
  });
}

// Alike long shots, whose YES shares are all bought: either none comes true, or all do.
struct LongShots {
  static constexpr std::size_t kCount = 6;
  static constexpr double kLoading = 0.9, kThreshold = -4.5;

  static std::vector<IndicatorTerms> terms(const std::vector<double>& loadings) {
    return {kCount, {.forecast = {normalCdf(kThreshold), loadings}}};
  }

  // On a plain grid, with the C library.
  explicit LongShots(double tilt) : tilt(tilt) {
    double first = 0, second = 0;
    for (int k = -1200; k <= 1600; ++k) {
      const double z = k / 100.0;
      const double mass = weight(z) / 100;
      total += mass;
      first += mass * z;
      second += mass * z * z;
    }
    mean = first / total;
    sd = std::sqrt(second / total - mean * mean);
  }

  double weight(double z) const {
    const double t = (kLoading * z + kThreshold) / std::sqrt(2 * (1 - kLoading * kLoading));
    return std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi) *
           std::pow((std::erfc(t) + std::exp(tilt) * std::erfc(-t)) / 2, kCount);
  }

  void checkDensity(const LatentView& latent, double tolerance) const {
    for (const auto& [y, density] : latent.density) {
      const double z = mean + sd * (y - latent.mean) / latent.sd;
      CHECK_NEAR(density * latent.sd, sd * weight(z) / total, tolerance);
    }
  }

  double tilt;
  double total = 0;
  double mean = 0;
  double sd = 0;
};

TEST_CASE("the density is drawn as it is, with two humps or far from the prior") {
  for (const double tilt : {2.6, 100.0}) {
    CAPTURE(tilt);
    const LongShots expected(tilt);
    ModelTerms pair{FactorTerms{{{}, {}}}, LongShots::terms({LongShots::kLoading, 0})};
    pair.indicators.resize(LongShots::kCount + 3, {.forecast = {0.5, {0, 0.5}}});
    for (StatePtr state :
         {openState({{}, LongShots::terms({LongShots::kLoading})}), openState(pair)}) {
      for (std::size_t i = 0; i < LongShots::kCount; ++i) state = tilted(state, i, {0, tilt});
      CHECK_NEAR(state->logZ(), std::log(expected.total), payoffAccuracy(state->logZ()));
      const LatentView latent = state->view(Detail::full).latents[0];
      expected.checkDensity(latent, state->family() == Family::factors ? 1e-5 : 1e-9);
      int humps = 0;
      for (std::size_t k = 1; k + 1 < latent.density.size(); ++k) {
        const double here = latent.density[k].density;
        humps += here * latent.sd > 0.05 && here > latent.density[k - 1].density &&
                 here > latent.density[k + 1].density;
      }
      CHECK(humps == (tilt < 10 ? 2 : 1));
    }
    CHECK((tilt < 10 || expected.mean > 5));
  }
}

TEST_CASE("three latents are integrated under tilts too") {
  Random random(2);
  ModelTerms terms{FactorTerms{{{}, {}, {}}, {0.3, -0.2, 0.1}}};
  for (std::size_t i = 0; i < 9; ++i) {
    std::vector<double> loadings(3, 0.1);
    loadings[i % 3] = 0.5;
    terms.indicators.push_back({.forecast = {random.uniform(0.1, 0.9), loadings}});
  }
  for (const double size : {2.0, 400.0}) {
    const StatePtr state = withHistory(tiltedAtRandom(random, openState(terms), size), 2);
    const Reference reference(*state);
    CHECK_NEAR(state->logZ(), reference.logZ(), payoffAccuracy(state->logZ()));
    CHECK_NEAR(priceShown(*state, 1), reference.prices(1)[kYes], 1e-8);
  }
}

TEST_CASE("what-ifs, totals and the posterior's nodes are those of the tilted model") {
  forEachTiltedMarket([](const StatePtr& state, Random&) {
    const double tolerance = state->family() == Family::factors ? 1e-5 : 1e-8;
    const Reference reference(*state);
    Outcome outcome = reference.answersIn(Evidence::all);
    const double logZ = reference.logZ();

    std::vector<std::int64_t> weights(state->size());
    weights[0] = 1;
    weights[kLevels] = 2;
    const TotalDistribution total = weightedTotal(*state, weights);
    REQUIRE(total.probabilities.size() == 8);
    for (int sum = 0; sum < 8; ++sum) {
      outcome[0] = static_cast<Category>(sum % 2);
      outcome[kLevels] = static_cast<Category>(sum / 2);
      CHECK_NEAR(total.probabilities[sum], std::exp(reference.logSum(outcome) - logZ), tolerance);
    }

    const StatePtr supposed = supposing(*state, {{{0, kYes}, {kLevels, 3}}});
    const double logSupposed = reference.logSum(outcome);
    outcome[1] = kYes;
    CHECK_NEAR(priceShown(*supposed, 1), std::exp(reference.logSum(outcome) - logSupposed), 1e-8);

    const View view = state->view(Detail::prices);
    const Condition given =
        view.latents.empty() ? Condition{.scenario = 1} : Condition{.from = view.latents[0].mean};
    const ConditionalView parts = viewGiven(*state, given);
    const auto yesIn = [](const std::vector<Estimate>& side, std::size_t i) {
      return side.empty() ? 0 : std::get<double>(side[i]);
    };
    for (const std::size_t i : {std::size_t{1}, state->size() - 1}) {
      CHECK_NEAR(std::lerp(yesIn(parts.otherwise, i), yesIn(parts.given, i), parts.probability),
                 std::get<double>(view.indicators[i].estimate), 10 * tolerance);
    }
    const std::vector<LatentView> latents = viewGiven(*state, {}).latents;
    for (std::size_t f = 0; f < latents.size(); ++f) {
      CHECK_NEAR(latents[f].mean, view.latents[f].mean, 10 * tolerance * latents[f].sd);
      CHECK_NEAR(latents[f].sd / view.latents[f].sd, 1, 10 * tolerance);
    }
  });
}

TEST_CASE("the slip of a purchase or a move in a tilted market matches enumeration") {
  for (int seed = 0; seed < casesOr(8); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    StatePtr state = tiltedAtRandom(random, openMixed(random, kModels[seed % 4]), 2);
    state = withHistory(state, 1)->withStatus(kNumber, Status::final, 2);
    state = state->withStatus(kDate, Status::final, 1);
    const Move move = seed / 4 % 2 == 0
                          ? Move(BuyMove{kLevels, 2, 3, Money::fromMicros(20'000'000)})
                          : Move(PriceMove{1, 0.8});
    const StatePtr after = quoteBet(state, 100, move).after;
    const std::vector<double> from = Enumeration(*state).logs;
    const std::vector<double> to = Enumeration(*after).logs;
    const double logZFrom = Reference(*state).logZ(), logZTo = Reference(*after).logZ();
    Slip expected;
    for (std::size_t at = 0; at < from.size(); ++at) {
      const double payoff = 100 * (to[at] - logZTo - from[at] + logZFrom);
      expected.expectedLoss -= std::exp(from[at] - logZFrom) * payoff;
      expected.expectedProfit += std::exp(to[at] - logZTo) * payoff;
      expected.lossChance += payoff < 0 ? std::exp(to[at] - logZTo) : 0;
    }
    const Slip slip = slipOf({state, after, 100});
    CHECK_NEAR(slip.expectedLoss, expected.expectedLoss, 1e-3);
    CHECK_NEAR(slip.expectedProfit, expected.expectedProfit, 1e-3);
    CHECK_NEAR(slip.lossChance, expected.lossChance, 1e-5);
  }
}

// The displayed latents' means and sds, as the posterior's nodes before the answer foresee them.
std::vector<LatentView> latentsGiven(const State& state, std::size_t i, Category answer) {
  const Mixture nodes = state.posterior({}, Fineness::allIndicators);
  std::vector<LatentView> latents;
  for (const std::vector<double>& values : nodes.latents) {
    double total = 0, first = 0, second = 0;
    for (std::size_t k = 0; k < nodes.nodes(); ++k) {
      const double mass =
          std::exp(nodes.logWeights[k] + (answer == kLeftOut ? 0 : nodes.row(i, answer)[k]));
      total += mass;
      first += mass * (values[k] - values[0]);
      second += mass * std::pow(values[k] - values[0], 2);
    }
    latents.push_back(
        {values[0] + first / total, std::sqrt(second / total - std::pow(first / total, 2))});
  }
  return latents;
}

TEST_CASE("closing, answering or adding a question does not move the scale") {
  for (int seed = 0; seed < casesOr(6); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Model model = std::array{Model::probit, Model::logit, Model::factors}[seed % 3];
    StatePtr state = openMixed(random, model);
    // The questions no longer agree on the scale, so it matters which of them have a say.
    for (std::size_t i = 0; i < 4; ++i) {
      state = state->plan(PriceMove{i, random.uniform(0.1, 0.9)}, 1).after;
    }
    if (seed % 2 == 0) state = tiltedAtRandom(random, state, 2);
    const double tolerance = model == Model::factors ? 1e-4 : 1e-8;
    for (std::size_t i = 0; i < kAlwaysOpen + 4; ++i) {
      CAPTURE(i);
      const bool adds = i >= kAlwaysOpen + 2;
      const Category answer = adds || i % 3 == 0 ? kLeftOut : Category{1};
      const std::vector<LatentView> expected = latentsGiven(*state, i, answer);
      std::vector<double> loadings(expected.size());
      loadings[0] = 0.6;
      const StatePtr next =
          adds ? state->withIndicator({.forecast = {0.3, loadings}})
               : state->withStatus(i, answer == kLeftOut ? Status::closed : Status::final, answer);
      state = unpackState(next->pack());
      const View view = state->view(Detail::prices);
      for (std::size_t f = 0; f < expected.size(); ++f) {
        CHECK_NEAR(view.latents[f].mean, expected[f].mean, tolerance * expected[f].sd);
        CHECK_NEAR(view.latents[f].sd / expected[f].sd, 1, tolerance);
      }
      if (!adds) continue;
      CHECK_NEAR(std::get<double>(view.indicators[i].estimate), 0.3, 1e-7);
      CHECK_NEAR(view.indicators[i].loadings[0], 0.6, 1e-7);
    }
  }
}

}  // namespace
}  // namespace lavex::testing
