#include <array>
#include <fstream>
#include <nlohmann/json.hpp>

#include "engine/families/families.h"
#include "engine/position/position.h"
#include "engine/position/quote.h"
#include "tests/engine/near.h"

namespace lavex::testing {
namespace {

using nlohmann::json;
constexpr double kVectorTolerance = 1e-8;

Move moveIn(const json& step) {
  const std::string kind = step["kind"];
  if (kind == "latent") return LatentMove{step["mean"], step["sd"]};
  if (kind == "curve") return CurveMove{step["index"], step["low"], step["high"]};
  return PriceMove{step["index"], step["probability"].get<double>()};
}

void checkView(const State& state, const json& expected) {
  const View view = state.view(Detail::prices);
  CHECK_NEAR(view.latents[0].mean, expected["latent"][0], kVectorTolerance);
  CHECK_NEAR(view.latents[0].sd, expected["latent"][1], kVectorTolerance);
  REQUIRE(view.indicators.size() == expected["prices"].size());
  for (std::size_t i = 0; i < view.indicators.size(); ++i) {
    CHECK_NEAR(std::get<double>(view.indicators[i].estimate), expected["prices"][i],
               kVectorTolerance);
    CHECK_NEAR(view.indicators[i].loadings[0], expected["loadings"][i], kVectorTolerance);
  }
}

StatePtr playStep(const StatePtr& state, const json& step, const Outcome& outcome) {
  if (step["kind"] == "resolve") {
    return state->withStatus(step["index"], Status::final, outcome[step["index"]]);
  }
  if (step["kind"] == "add") {
    return state->withIndicator(
        {{}, {step["probability"].get<double>(), {step["loading"].get<double>()}}});
  }
  // At this liquidity a millionth of a credit is far below the tolerance.
  constexpr double kLiquidity = 1e4;
  const Quote quote = quoteBet(state, kLiquidity, moveIn(step));
  const std::array trades{Trade{{state, quote.after, 1}}};
  CHECK_NEAR(quote.stake.credits() / kLiquidity, step["stake"], kVectorTolerance);
  CHECK(quote.stake.credits() / kLiquidity >= step["stake"].get<double>());
  CHECK_NEAR(payoff(trades, outcome), step["payoff"], kVectorTolerance);
  return quote.after;
}

}  // namespace

TEST_CASE("every figure of the reference vectors is reproduced") {
  const json stories = json::parse(std::ifstream("tests/vectors.json"));
  REQUIRE(stories.size() == 3);
  for (const json& story : stories) {
    ModelTerms terms;
    for (const json& pair : story["indicators"]) {
      terms.indicators.push_back({{}, {pair[0].get<double>(), {pair[1].get<double>()}}});
    }
    Outcome outcome;
    for (const json& value : story["outcome"]) {
      outcome.push_back(value.is_null() ? kLeftOut : (value.get<bool>() ? kYes : kNo));
    }
    StatePtr state = openState(terms);
    CHECK_NEAR(liquidityDeposit(*state, 1e4).credits() / 1e4, story["subsidy"], kVectorTolerance);
    const auto points = state->signalToNoise().curves[0];
    for (const int z : {-2, 0, 2}) {
      const SignalPoint& point = points[40 + 10 * z];
      CHECK_NEAR(point.y, z, 1e-12);
      CHECK_NEAR(point.ratio, story["signalToNoiseAtZ"][std::to_string(z)], kVectorTolerance);
    }
    for (const json& step : story["steps"]) {
      INFO(step.dump());
      state = playStep(state, step, outcome);
      checkView(*state, step["after"]);
    }
  }
}

}  // namespace lavex::testing
