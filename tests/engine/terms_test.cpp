#include <cmath>

#include "engine/core/money.h"
#include "engine/families/families.h"
#include "engine/position/quote.h"
#include "tests/engine/near.h"
#include "tools/bench/workload/random_markets.h"

namespace lavex::testing {
using namespace workload;

TEST_CASE("every value falls in exactly one bin") {
  const Answers linear{AnswerKind::numeric, 1, 16, 15};
  CHECK(linear.categoryOf(0.999) == 0);
  CHECK(linear.categoryOf(1) == 1);
  CHECK(linear.categoryOf(7) == 7);
  CHECK(linear.categoryOf(6.999) == 6);
  CHECK(linear.categoryOf(16) == 15);
  CHECK(linear.categoryOf(17) == 16);
  const Answers logarithmic{AnswerKind::numeric, 1, 16, 4, true};
  CHECK(logarithmic.categoryOf(8) == 4);
  CHECK(logarithmic.categoryOf(0) == 0);
  CHECK(logarithmic.categoryOf(-3) == 0);
  CHECK(Answers{AnswerKind::numeric, 0, 1, 10}.categoryOf(0.3) == 4);
  const Answers days{AnswerKind::date, 1.8e12, 1.8e12 + 200 * 864e5, 200};
  CHECK(days.categoryOf(1.8e12 + 150 * 864e5) == 151);
  CHECK(days.categoryOf(1.8e12 + 150 * 864e5 - 1) == 150);
  for (const Answers& awkward : {Answers{AnswerKind::numeric, -0.7, 13.1, 37},
                                 Answers{AnswerKind::numeric, 0.03, 7e5, 199, true}}) {
    for (int edge = 0; edge < awkward.bins; ++edge)
      CHECK(awkward.categoryOf(awkward.edge(edge)) == edge + 1);
  }
  CHECK(refusalOf([] { Answers{AnswerKind::ordered, 0, 0, 4}.categoryOf(1.5); }) == "outcome");
}

TEST_CASE("terms that break a rule are refused by field") {
  const auto refusalWith = [](const auto& change) {
    ModelTerms terms = evenTerms(3);
    change(terms);
    return refusalOf([&] { openState(terms); });
  };
  CHECK(refusalWith([](ModelTerms&) {}) == "not refused");
  CHECK(refusalWith([](ModelTerms& t) { t.indicators[1].forecast.overall = 1.0; }) ==
        "indicators[1].probability");
  CHECK(refusalWith([](ModelTerms& t) { t.indicators[2].forecast.loadings = {1}; }) ==
        "indicators[2].loading");
  CHECK(refusalWith([](ModelTerms& t) { t.indicators[2].forecast.loadings = {0.09}; }) ==
        "indicators");
  CHECK(refusalWith([](ModelTerms& t) { t = evenTerms(2001); }) == "indicators");
  CHECK(refusalWith([](ModelTerms& t) { t = evenTerms(200, Link::probit, 200); }) == "indicators");
  CHECK(refusalWith([](ModelTerms& t) { t.latent = ContinuousTerms{.sd = 0}; }) == "latent.sd");
  CHECK(refusalWith([](ModelTerms& t) {
          t.indicators[0].answers = {AnswerKind::numeric, 0, 9, 5, true};
        }) == "indicators[0].min");
  CHECK(refusalWith([](ModelTerms& t) {
          t.indicators[0] = {{AnswerKind::numeric, 1, 9, 5, true}, {Range{2, 0, 4}, {0.5}}};
        }) == "indicators[0].low");
}

TEST_CASE("a damaged state is refused, or is one that still prices") {
  Random random(6);
  const Packed whole =
      randomMarket(random, {.unresolved = 4, .resolved = 2, .binnedShare = 0.4})->pack();
  int refused = 0;
  for (int round = 0; round < casesOr(1000); ++round) {
    Packed packed = whole;
    if (round % 3 == 0)
      packed.integers[random.below(packed.integers.size())] = static_cast<int>(random.below(9)) - 2;
    if (round % 3 == 1)
      packed.reals[random.below(packed.reals.size())] =
          random.sign() * std::exp(random.uniform(-80, 80));
    if (round % 3 == 2) packed.reals.resize(random.below(packed.reals.size()));
    try {
      CHECK(quoteBet(unpackState(packed), 1, LatentMove{0.3, 1}).stake >= Money());
    } catch (const Refusal&) {
      ++refused;
    }
  }
  CHECK(refused > casesOr(1000) / 3);
}

TEST_CASE("money is exact to a millionth") {
  CHECK(Money::fromCredits(1.012345, "amount").micros() == 1'012'345);
  CHECK(Money::fromCredits(999'999'999.999999, "amount").text() == "999999999.999999");
  CHECK(Money::fromMicros(-1).text() == "-0.000001");
  CHECK(Money::fromMicros(120'000'000).text() == "120");
  CHECK(Money::roundedUp(0.0000011).micros() == 2);
  CHECK(Money::roundedDown(-0.0000011).micros() == -2);
  CHECK(refusalOf([] { Money::fromCredits(0.0000001, "amount"); }) == "amount");
  CHECK(refusalOf([] { Money::fromCredits(-1, "amount"); }) == "amount");
  CHECK_THROWS_AS(Money::fromMicros(INT64_MAX) + Money::fromMicros(1), std::logic_error);
}

}  // namespace lavex::testing
