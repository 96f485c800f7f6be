#include "tests/simulation/beliefs.h"

#include <fmt/core.h>

#include <numeric>
#include <utility>

namespace lavex::simulation {
namespace {

// How many of each a state's forecasts need.
struct Shape {
  std::size_t latents = 0;
  std::size_t scenarios = 0;
};

Shape shapeOf(const View& view) { return {view.latents.size(), view.scenarios.size()}; }

double randomProbability(Random& random) {
  if (random.chance(0.9)) return random.uniform(0.05, 0.95);
  const double tail = random.logUniform(1e-5, 0.05);
  return random.chance(0.5) ? tail : 1 - tail;
}

std::vector<double> randomWeights(Random& random, std::size_t count) {
  std::vector<double> weights(count);
  for (double& weight : weights) weight = random.logUniform(0.1, 1);
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= total;
  return weights;
}

Estimate randomEstimate(Random& random, const Answers& answers) {
  if (answers.isYesNo()) return randomProbability(random);
  if (answers.isChoice() || random.chance(0.2)) {
    Distribution chances = randomWeights(random, answers.categories());
    if (random.chance(0.2)) chances[1] += std::exchange(chances[0], 0);
    return chances;
  }
  const double middle = random.uniform(0, answers.categories() - 2);
  const double reach = random.uniform(0.4, 2);
  const double lopsidedness = random.chance(0.3) ? random.logUniform(0.2, 5) : 1;
  return Range{answers.valueAt(middle), answers.valueAt(middle - reach),
               answers.valueAt(middle + reach * lopsidedness)};
}

double pointOf(const Estimate& estimate) {
  if (const auto* chances = std::get_if<Distribution>(&estimate)) return chances->front();
  const auto* range = std::get_if<Range>(&estimate);
  return range != nullptr ? range->median : std::get<double>(estimate);
}

Forecast randomForecast(Random& random, const Answers& answers, Shape shape) {
  Forecast forecast;
  if (shape.scenarios == 0) forecast.overall = randomEstimate(random, answers);
  // One that all but tells the scenarios apart can be pushed against much further.
  const bool isTelling = shape.scenarios > 0 && answers.isYesNo() && random.chance(0.5);
  for (std::size_t i = 0; i < shape.scenarios; ++i) {
    const double rare = random.uniform(0.002, 0.03);
    const double telling = i % 2 == 0 ? rare : 1 - rare;
    forecast.byScenario.push_back(isTelling ? telling : randomEstimate(random, answers));
  }
  for (std::size_t i = 0; i < shape.latents; ++i) {
    const double strength = random.uniform(0.15, 0.95) / static_cast<double>(shape.latents);
    forecast.loadings.push_back(random.chance(0.7) ? strength : -strength);
  }
  return forecast;
}

IndicatorDraft draftOf(Random& random, const Answers& answers, Shape shape) {
  return {.terms = {.title = fmt::format("Question {}", random.below(1000)), .answers = answers},
          .forecast = randomForecast(random, answers, shape)};
}

Answers randomScale(Random& random) {
  return random.oneOf(std::array{Answers{AnswerKind::numeric, -3, 5, 2},
                                 Answers{AnswerKind::numeric, 1, 16, 2, true},
                                 Answers{AnswerKind::date, 1.9e12, 2.2e12, 2},
                                 Answers{AnswerKind::numeric, 0, 9, 3, false, true, true},
                                 Answers{AnswerKind::numeric, 0, 8, 2, false, true},
                                 Answers{.kind = AnswerKind::ordered, .bins = 4},
                                 Answers{.kind = AnswerKind::choice, .bins = 3},
                                 Answers{.kind = AnswerKind::choice, .bins = 4}});
}

LatentMove randomDrag(Random& random, const View& view, std::size_t factor) {
  const LatentView& latent = view.latents[factor];
  return {latent.mean + latent.sd * random.uniform(-1.2, 1.2),
          random.chance(0.5) ? latent.sd : latent.sd * random.logUniform(0.6, 1.6), factor};
}

// The fewest questions that two latents open with: three that follow each most.
void drawFactors(Random& random, CreateMarket& market) {
  market.latent =
      FactorTerms{{{0, 1}, {2035, 8}}, {random.chance(0.2) ? 0 : random.uniform(-0.8, 0.8)}};
  const double cross = random.chance(0.3) ? 0 : 0.2;
  for (std::size_t i = 0; i < 6; ++i) {
    const Answers answers = i == 0 && random.chance(0.3) ? randomScale(random) : Answers();
    std::vector<double>& loadings =
        market.indicators.emplace_back(draftOf(random, answers, {.latents = 2})).forecast.loadings;
    loadings[i % 2] = random.uniform(0.3, 0.75);
    loadings[1 - i % 2] = random.uniform(-1, 1) * cross;
  }
}

Move randomWholeMove(Random& random, const View& view, const Revision& revision) {
  if (view.scenarios.empty()) {
    if (view.latents.size() == 1) return randomDrag(random, view, 0);
    if (random.chance(0.3)) return CloudMove{.correlations = {random.uniform(-0.9, 0.9)}};
    LatentMove drag = randomDrag(random, view, random.below(2));
    drag.holdOthers = random.chance(0.5);
    return drag;
  }
  if (random.chance(0.8)) return WeightsMove{randomWeights(random, view.scenarios.size())};
  const std::size_t parent = random.below(view.scenarios.size());
  return ProposalMove{fmt::format("Scenario {}", random.below(1000)),
                      parent,
                      view.scenarios[parent].weight * random.uniform(0.05, 0.5),
                      {{revision.indicator, {.overall = revision.forecast.byScenario.front()}}}};
}

}  // namespace

CreateMarket randomMarket(Random& random, Kind kind) {
  CreateMarket market{.text = {.title = "A market"}, .liquidity = random.logUniform(0.01, 40)};
  if (kind == Kind::factors) {
    drawFactors(random, market);
    return market;
  }
  Shape shape{.latents = 1};
  if (kind == Kind::scenarios || kind == Kind::mixture) {
    shape = {.scenarios = 2 + random.below(2)};
    ScenarioTerms scenarios{{"Peace", "War", "Stalemate"}, randomWeights(random, shape.scenarios)};
    scenarios.names.resize(shape.scenarios);
    market.latent = scenarios;
  } else {
    market.latent = ContinuousTerms{random.uniform(-5, 2035), random.logUniform(0.1, 10),
                                    kind == Kind::logit ? Link::logit : Link::probit};
  }
  std::size_t count = kind == Kind::ordinary ? 1 : 3 + random.below(2);
  if (kind == Kind::wide) {
    count += 15;
    // The more is at stake, the longer a netting searches.
    market.liquidity = random.logUniform(0.01, 0.2);
  }
  for (std::size_t i = 0; i < count; ++i) {
    const bool isBinned = (kind == Kind::numeric || kind == Kind::mixture) && i + 2 < count;
    market.indicators.push_back(draftOf(random, isBinned ? randomScale(random) : Answers(), shape));
  }
  if (kind == Kind::ordinary) market.indicators.front().forecast.loadings = {0};
  return market;
}

IndicatorDraft randomIndicator(Random& random, const State& state) {
  const Answers answers = random.chance(0.2) ? randomScale(random) : Answers();
  return draftOf(random, answers, shapeOf(state.view(Detail::latent)));
}

Move randomMove(Random& random, const State& state, double liquidity) {
  const View view = state.view(Detail::latent);
  const auto revise = [&](std::size_t index) {
    return Revision{index, randomForecast(random, state.roster()[index].answers, shapeOf(view))};
  };
  std::size_t index = random.below(state.size());
  for (int draws = 1; draws < 6 && !state.roster()[index].isOpen(); ++draws) {
    index = random.below(state.size());
  }
  const Answers& answers = state.roster()[index].answers;
  const Estimate estimate = randomEstimate(random, answers);
  const bool movesWhole = view.draggable || !view.scenarios.empty() || random.chance(0.2);
  switch (random.below(movesWhole ? 14 : 10)) {
    case 6:
    case 7:
    case 8:
    case 9: {
      const auto categories = static_cast<std::size_t>(answers.categories());
      const std::size_t first = random.below(categories);
      const std::size_t last = answers.isYesNo() ? first : first + random.below(categories - first);
      return BuyMove{index, static_cast<Category>(first), static_cast<Category>(last),
                     Money::roundedUp(liquidity * random.logUniform(0.001, 5)),
                     answers.hasLevels() && random.chance(0.3)};
    }
    case 0:
    case 1:
      return NewsMove{index, estimate};
    case 2:
      return PriceMove{index, estimate};
    case 3:
      return CurveMove{index, pointOf(estimate), pointOf(randomEstimate(random, answers))};
    case 4:
      if (view.scenarios.empty())
        return ConditionalMove{index, {.from = view.latents.front().mean}, estimate};
      return ConditionalMove{index, {.scenario = random.below(view.scenarios.size())}, estimate};
    case 5: {
      StateMove move;
      for (std::size_t i = 0; i < state.size(); ++i) {
        if (state.roster()[i].isOpen() && random.chance(0.7)) move.indicators.push_back(revise(i));
      }
      return move;
    }
    default:
      return randomWholeMove(random, view, revise(index));
  }
}

Move pushAgainstAnswers(Random& random, const State& state, double liquidity) {
  if (state.family() == Family::scenarios && random.chance(0.4)) {
    const std::size_t count = state.view(Detail::latent).scenarios.size();
    const double rest = random.logUniform(0.002, 0.05);
    WeightsMove move{std::vector(count, rest)};
    move.weights[random.below(count)] = 1 - rest * static_cast<double>(count - 1);
    return move;
  }
  // The answer whose price owes the most to the provisional ones being left aside.
  BuyMove best{.amount = Money::roundedUp(liquidity * random.logUniform(0.5, 15))};
  double bestRatio = 0;
  for (std::size_t i = 0; i < state.size(); ++i) {
    if (!state.roster()[i].isOpen()) continue;
    const std::vector<double> prices = state.prices(i);
    const std::vector<double> givenFinals = state.prices(i, Evidence::finals);
    for (std::size_t c = 0; c < prices.size(); ++c) {
      const double ratio = givenFinals[c] / prices[c] * random.uniform(0.5, 1);
      if (!(ratio > bestRatio)) continue;
      bestRatio = ratio;
      best.indicator = i;
      best.first = best.last = static_cast<Category>(c);
    }
  }
  if (bestRatio > 3 || random.chance(0.3) || !state.roster()[best.indicator].answers.isYesNo()) {
    return best;
  }
  // Makes that question tell more, so that buying it is stronger evidence.
  const double rare = random.logUniform(1e-5, 0.01);
  if (random.chance(0.4)) return PriceMove{best.indicator, best.first == kYes ? rare : 1 - rare};
  return random.chance(0.5) ? CurveMove{best.indicator, rare, 1 - rare}
                            : CurveMove{best.indicator, 1 - rare, rare};
}

Resolution randomResolution(Random& random, const Answers& answers) {
  using enum Resolution::Kind;
  if (random.chance(0.25)) return {notApplicable};
  if (random.chance(0.15)) {
    std::vector<double> weights = randomWeights(random, answers.categories());
    if (random.chance(0.2)) weights.front() = 0;
    return {price, 0, settlementPriceOf(weights)};
  }
  if (answers.isYesNo()) return {random.chance(0.5) ? yes : no};
  if (answers.hasLevels()) return {value, static_cast<double>(random.below(answers.bins))};
  return {value, std::round(answers.valueAt(random.uniform(-1, answers.bins + 1)))};
}

}  // namespace lavex::simulation
