#include <algorithm>
#include <cmath>

#include "engine/model/limits.h"
#include "engine/position/quote.h"
#include "tests/engine/near.h"
#include "tests/scenario/war.h"

namespace lavex::testing {
namespace {

ScenarioView scenarioAt(const StatePtr& state, std::size_t k) {
  return state->view(Detail::latent).scenarios.at(k);
}

// The market's curves, with the scenarios in another order.
StateMove reordered(const StatePtr& state, const std::vector<std::size_t>& order) {
  const View view = state->view(Detail::full);
  StateMove move;
  for (const std::size_t k : order) move.weights.push_back(view.scenarios[k].weight);
  for (std::size_t i = 0; i < state->size(); ++i) {
    Forecast& forecast = move.indicators.emplace_back(Revision{i}).forecast;
    for (const std::size_t k : order)
      forecast.byScenario.push_back(view.indicators[i].conditional[k]);
  }
  return move;
}

const ProposalMove kStalemate{"stalemate", 1, 0.15, {{0, {0.3}}, {2, {0.99}}}};

TEST_CASE("a proposal takes its weight from its parent, and is shown under its own name") {
  const StatePtr state = openState(warTerms());
  const StatePtr after = moved(state, kStalemate);
  CHECK(scenarioAt(after, 3).name == "stalemate");
  CHECK(!scenarioAt(after, 3).foldedInto);
  CHECK_NEAR(weightOf(after, 3), 0.15, 1e-14);
  CHECK_NEAR(weightOf(after, 1), 0.35, 1e-14);
  CHECK_NEAR(priceOf(after, 0), priceOf(state, 0) + 0.15 * (0.3 - 0.6), 1e-14);
  CHECK_NEAR(priceOf(after, 1), priceOf(state, 1), 1e-14);
  CHECK(after->signalToNoise().contrasts.size() == 6);

  // Past half of the parent's, the rest comes from everyone.
  const StatePtr large = moved(state, ProposalMove{"rout", 0, 0.55, {{1, {0.2}}}});
  CHECK_NEAR(weightOf(large, 3), 0.55, 1e-14);
  CHECK_NEAR(weightOf(large, 1), 0.25, 1e-14);

  CHECK(refusalOf([&] { moved(after, kStalemate); }) == "name");
  CHECK(refusalOf([&] { moved(state, ProposalMove{"x", 3, 0.1}); }) == "parent");
  CHECK(refusalOf([&] { moved(state, ProposalMove{"x", 0, 1}); }) == "weight");
}

TEST_CASE("a split that costs nothing shows nothing") {
  const StatePtr state = openState(warTerms())->withStatus(1, Status::final, kNo);
  const Quote free = quoteBet(state, 100, ProposalMove{"copy", 1, 0.2});
  // The bound and the charge each round up.
  CHECK(free.stake <= Money::fromMicros(2));
  const Quote tiny = quoteBet(state, 100, ProposalMove{"long shot", 1, 0.019, {{0, {0.01}}}});
  for (const Quote& quote : {free, tiny}) {
    CHECK(scenarioAt(quote.after, 3).foldedInto == 1);
    CHECK_NEAR(weightOf(quote.after, 1), weightOf(state, 1), 1e-14);
    CHECK(quote.after->signalToNoise().contrasts.size() == 3);
  }
  // A copy of another scenario is shown inside that one, whatever its parent.
  const ProposalMove imitation{
      "victory again",
      1,
      0.1,
      {{0, {0.95}}, {1, {0.05}}, {2, {0.4}}, {3, {0.7}}, {4, {Range{75, 65, 85}}}}};
  CHECK(scenarioAt(moved(openState(warTerms()), imitation), 3).foldedInto == 2);
}

TEST_CASE("bets speak of the shown scenarios, or of all of them") {
  const StatePtr state =
      moved(openState(warTerms()), ProposalMove{"long shot", 1, 0.01, {{0, {0.01}}}});
  const StatePtr shownOnly = moved(state, WeightsMove{{0.5, 0.25, 0.25}});
  CHECK_NEAR(weightOf(shownOnly, 1), 0.25, 1e-14);
  CHECK_NEAR(weightOf(shownOnly, 3), 0.005, 1e-14);
  const StatePtr backed = moved(state, WeightsMove{{0.2, 0.5, 0.3, 0.1}});
  CHECK(!scenarioAt(backed, 3).foldedInto);
  CHECK_NEAR(weightOf(backed, 1), 0.4, 1e-14);
  CHECK(refusalOf([&] { moved(state, WeightsMove{{0.2, 0.5, 0.3, 0.6}}); }) == "weights[1]");
  CHECK(quoteBet(state, 100, reordered(state, {0, 1, 2, 3})).stake <= Money::fromMicros(1));

  const StatePtr given = moved(state, ConditionalMove{0, {.scenario = 1}, 0.7});
  CHECK_NEAR(std::get<double>(given->view(Detail::full).indicators[0].conditional[1]), 0.7, 1e-12);
  CHECK_NEAR(priceOf(state->withIndicator(byScenario({0.1, 0.2, 0.3})), 5), 0.02 + 0.1 + 0.09,
             1e-14);
}

TEST_CASE("names cannot be swapped, rotated or taken over") {
  const StatePtr state = openState(warTerms());
  CHECK(refusalOf([&] { moved(state, reordered(state, {2, 1, 0})); }) == "scenariosSwapped");
  CHECK(refusalOf([&] { moved(state, reordered(state, {1, 2, 0})); }) == "scenariosSwapped");
  CHECK(refusalOf([&] { moved(state, ProposalMove{"usurper", 1, 0.45}); }) == "scenariosSwapped");

  const StatePtr halves = moved(state, ProposalMove{"usurper", 1, 0.25});
  CHECK(refusalOf([&] { moved(halves, WeightsMove{{0.2, 0.5, 0.3, 0.4999}}); }) ==
        "scenariosSwapped");
  CHECK(refusalOf([&] { moved(halves, WeightsMove{{0.1, 0.8, 0.1}}); }) == "not refused");

  const StatePtr four = moved(state, kStalemate);
  CHECK(refusalOf([&] { moved(four, reordered(four, {0, 3, 2, 1})); }) == "scenariosSwapped");
}

TEST_CASE("filling the list does not block it: folded scenarios are recycled first") {
  StatePtr state = moved(openState(warTerms()), kStalemate);
  for (int spam = 0; spam < 40; ++spam) {
    state = moved(state, ProposalMove{"spam " + std::to_string(spam), 0, 1e-4, {{0, {0.9}}}});
  }
  REQUIRE(state->view(Detail::latent).scenarios.size() == kScenariosMax);
  CHECK(scenarioAt(state, 3).name == "stalemate");
  const Quote quote = quoteBet(state, 100, ProposalMove{"truce", 2, 0.1, {{3, {0.5}}}});
  const std::vector<ScenarioView> scenarios = quote.after->view(Detail::latent).scenarios;
  CHECK(!std::ranges::find(scenarios, "truce", &ScenarioView::name)->foldedInto);
  CHECK(std::ranges::count(scenarios, "stalemate", &ScenarioView::name) == 1);
  CHECK_NEAR(weightOf(quote.after, 0), 0.2, 1e-12);
  CHECK(quote.stake.credits() < 12);
}

TEST_CASE("with none folded, a proposed scenario still makes way, but never a founding one") {
  ScenarioTerms latent;
  ModelTerms terms;
  for (std::size_t k = 0; k < kScenariosMax; ++k) {
    latent.names.push_back(std::to_string(k));
    latent.weights.push_back(1.0 / kScenariosMax);
  }
  terms = {latent, std::vector<IndicatorTerms>(kScenariosMax, {.forecast = {0.5}})};
  CHECK(refusalOf([&] { moved(openState(terms), ProposalMove{"more", 0, 0.03}); }) ==
        "scenariosFull");

  terms.latent = ScenarioTerms{{"a", "b"}, {0.9, 0.1}};
  StatePtr state = openState(terms);
  for (std::size_t i = 0; i < kScenariosMax; ++i) {
    const std::string name = "question " + std::to_string(i);
    state = moved(state, ProposalMove{name, 0, 0.03, {{i, {0.8}}}});
    const std::vector<ScenarioView> scenarios = state->view(Detail::latent).scenarios;
    CHECK(std::ranges::count(scenarios, name, &ScenarioView::name) == 1);
    CHECK(scenarios[1].name == "b");
  }
}

}  // namespace
}  // namespace lavex::testing
