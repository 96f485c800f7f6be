#include <cmath>
#include <fstream>
#include <numbers>

#include "engine/collateral/bounds/likelihoods.h"
#include "engine/families/families.h"
#include "engine/numeric/normal.h"
#include "tests/engine/near.h"
#include "tests/engine/oracle.h"
#include "tools/bench/workload/random_markets.h"

namespace lavex::testing {
using namespace workload;
namespace {

constexpr const char* kLsatPath = "../shared/data/latent/lsat6.csv";

void checkAgainstOracle(const ModelTerms& terms, const Outcome& outcome) {
  CHECK_NEAR(openState(terms)->logProbability(outcome), oracleLogProbability(terms, outcome), 1e-9);
}

}  // namespace

TEST_CASE("log probabilities match a fine integration, for each link and mix of indicators") {
  for (int seed = 0; seed < casesOr(60); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const ModelTerms terms =
        randomTerms(random, {.unresolved = 3 + random.below(seed < 6 ? 120 : 15),
                             .link = seed % 2 == 0 ? Link::probit : Link::logit,
                             .binnedShare = seed % 3 / 2.0,
                             .bins = 1 + static_cast<int>(random.below(120))});
    checkAgainstOracle(terms, randomOutcome(random, *openState(terms), 0.1));
  }
}

TEST_CASE("log probabilities hold for 2,000 indicators with loadings up to 0.99") {
  Random random(1);
  for (const double weakest : {0.99, 0.01}) {
    ModelTerms terms;
    for (int i = 0; i < 2000; ++i) {
      terms.indicators.push_back(
          {{}, {logistic(random.uniform(-13.8, 5)), {random.uniform(weakest, 0.99)}}});
    }
    checkAgainstOracle(terms, randomOutcome(random, *openState(terms)));
    checkAgainstOracle(terms, Outcome(2000, kYes));
  }
}

TEST_CASE("log and ordered axes match a fine integration") {
  const ModelTerms terms{
      ContinuousTerms{},
      {{{AnswerKind::numeric, 1, 1000, 17, true}, {Range{40, 8, 200}, {0.99}}},
       {{AnswerKind::ordered, 0, 0, 5}, {Range{2.2, 1.2, 3.2}, {-0.7}}},
       {{AnswerKind::date, 1.8e12, 2.2e12, 7}, {Range{2.1e12, 1.9e12, 2.3e12}, {0.4}}}}};
  const StatePtr state = openState(terms);
  double total = 0;
  forEachOutcome(state->roster(),
                 [&](const Outcome& x) { total += std::exp(state->logProbability(x)); });
  CHECK_NEAR(total, 1, 1e-11);
  Random random(2);
  for (int round = 0; round < 20; ++round) checkAgainstOracle(terms, randomOutcome(random, *state));
}

TEST_CASE("many outcomes at once score as they do one by one") {
  Random random(3);
  const StatePtr state =
      randomMarket(random, {.unresolved = 30, .resolved = 3, .binnedShare = 0.1});
  for (const double naShare : {0.0, 0.2}) {
    Outcome all;
    for (int row = 0; row < 600; ++row) {
      const Outcome outcome = randomOutcome(random, *state, naShare);
      all.insert(all.end(), outcome.begin(), outcome.end());
    }
    const std::vector<double> logs = logProbabilities(state->joint(state->roster()), all);
    REQUIRE(logs.size() == 600);
    for (std::size_t row = 0; row < logs.size(); ++row) {
      CHECK_NEAR(logs[row], state->logProbability(std::span(all).subspan(row * 33, 33)), 1e-10);
    }
  }
}

TEST_CASE("LSAT6 has its published probit log-likelihood" *
          doctest::skip(!std::ifstream(kLsatPath))) {
  ModelTerms terms;
  for (const auto& [slope, threshold] : {std::pair(.4169, -1.5520),
                                         {.4333, -.5999},
                                         {.5373, -.1512},
                                         {.4044, -.7723},
                                         {.3587, -1.1966}}) {
    const double norm = std::hypot(1, slope);
    terms.indicators.push_back({{}, {normalCdf(-threshold / norm), {slope / norm}}});
  }
  const StatePtr state = openState(terms);
  std::ifstream file(kLsatPath);
  std::string line;
  std::getline(file, line);
  double logLikelihood = 0;
  while (std::getline(file, line)) {
    Outcome outcome;
    for (int item = 0; item < 5; ++item) outcome.push_back(line[2 * item] == '1' ? kYes : kNo);
    logLikelihood += std::stod(line.substr(10)) * state->logProbability(outcome);
  }
  CHECK_NEAR(logLikelihood, -2466.685, 5e-4);
}

}  // namespace lavex::testing
