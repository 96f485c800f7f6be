#include <array>
#include <cmath>

#include "engine/collateral/bounds/likelihoods.h"
#include "engine/collateral/bounds/rivals.h"
#include "engine/families/families.h"
#include "engine/position/quote.h"
#include "tests/engine/near.h"
#include "tests/engine/oracle.h"

namespace lavex::testing {
namespace {

ModelTerms numbersWith(const std::vector<double>& loadings, int bins) {
  ModelTerms terms;
  for (const double loading : loadings) {
    terms.indicators.push_back(
        {{AnswerKind::numeric, 0, 1, bins}, {Range{0.5, 0.3, 0.7}, {loading}}});
  }
  return terms;
}

// The greatest loss over the outcomes in which all the questions fall in one bin.
double worstUnanimousLoss(const State& before, const State& after) {
  double worst = 0;
  for (int bin = 0; bin < before.roster()[0].answers.categories(); ++bin) {
    const Outcome outcome(before.size(), static_cast<Category>(bin));
    worst = std::max(worst, before.logScore(outcome) - after.logScore(outcome));
  }
  return worst;
}

}  // namespace

TEST_CASE("rivals give up on nodes too many to pair") {
  const Mixture mixture(2500, std::array{3});
  CHECK(std::isinf(boundByRivals(mixture, mixture).bound));
}

TEST_CASE("a far narrowing drag with closed numbers gets a stake") {
  StatePtr state = openState(numbersWith(std::vector(6, 0.15), 10));
  state = quoteBet(state, 1, LatentMove{0, 40}).after;
  for (const std::size_t i : {0, 1}) state = state->withStatus(i, Status::closed, kLeftOut);
  const Quote quote = quoteBet(state, 1, LatentMove{0, 0.2});
  CHECK(quote.stake.credits() >= worstUnanimousLoss(*state, *quote.after));
}

TEST_CASE("the floor keeps the stake of a far narrowing drag near its worst case") {
  for (const int count : {12, 30, 100}) {
    CAPTURE(count);
    const StatePtr state = openState(numbersWith(std::vector(count, 0.9), 40));
    const Quote quote = quoteBet(state, 1, LatentMove{0, 0.05});
    const double worst = worstUnanimousLoss(*state, *quote.after);
    CHECK(quote.stake.credits() >= worst);
    CHECK(quote.stake.credits() <= 1.2 * worst);
  }
}

TEST_CASE("one weak number widens the nodes little, and they still hold every outcome") {
  std::vector loadings(40, 0.9);
  const auto tableOf = [](const ModelTerms& terms) {
    const StatePtr state = openState(terms);
    return state->joint(state->roster());
  };
  const std::size_t usual = tableOf(numbersWith(loadings, 10)).nodes();
  loadings.back() = 0.01;
  const ModelTerms terms = numbersWith(loadings, 10);
  const Mixture mixture = tableOf(terms);
  CHECK(mixture.nodes() <= usual * 3 / 2);
  for (const int bin : {0, 1, 5, 11}) {
    const Outcome outcome(loadings.size(), static_cast<Category>(bin));
    CHECK_NEAR(logProbabilities(mixture, outcome)[0], oracleLogProbability(terms, outcome), 1e-9);
  }
}

}  // namespace lavex::testing
