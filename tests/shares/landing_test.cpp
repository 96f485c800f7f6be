#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/model/limits.h"
#include "engine/numeric/normal.h"
#include "tests/engine/near.h"
#include "tests/shares/markets.h"

namespace lavex::testing {
namespace {

using workload::Random;

// Between two estimates: in log-odds, or in the wanted range's widths.
double gapBetween(const Answers& answers, const Estimate& shown, const Estimate& wanted) {
  if (answers.isYesNo()) {
    return std::abs(logOdds(std::get<double>(shown)) - logOdds(std::get<double>(wanted)));
  }
  const auto placed = [&](const Estimate& estimate) {
    const auto [median, low, high] = std::get<Range>(estimate);
    return std::pair(answers.positionOf(median),
                     answers.positionOf(high) - answers.positionOf(low));
  };
  const auto [median, width] = placed(shown);
  const auto [wantedMedian, wantedWidth] = placed(wanted);
  return std::hypot(median - wantedMedian, width - wantedWidth) / wantedWidth;
}

// How far what a state displays is from what a move asked for.
class Miss {
 public:
  Miss(const State& before, const State& after)
      : before_(before), after_(after), view_(after.view(Detail::full)) {}

  double operator()(const LatentMove& move) const {
    const LatentView& latent = view_.latents[move.factor];
    return std::hypot(latent.mean - move.mean, latent.sd - move.sd) / move.sd;
  }
  double operator()(const CloudMove& move) const {
    return (*this)(LatentMove{move.means[0], move.sds[0], 0}) +
           (*this)(LatentMove{move.means[1], move.sds[1], 1}) +
           std::abs(view_.correlations[0] - move.correlations[0]);
  }
  double operator()(const PriceMove& move) const {
    return gap(move.indicator, view_.indicators[move.indicator].estimate, move.estimate);
  }
  double operator()(const CurveMove& move) const {
    const Answers& answers = after_.roster()[move.indicator].answers;
    const auto at = [&](const Estimate& shown, double wanted) {
      if (answers.isYesNo()) return gap(move.indicator, shown, wanted);
      return std::abs(answers.positionOf(std::get<Range>(shown).median) -
                      answers.positionOf(wanted));
    };
    const std::vector<Estimate>& handles = view_.indicators[move.indicator].conditional;
    return at(handles[0], move.low) + at(handles[1], move.high);
  }
  double operator()(const ConditionalMove& move) const {
    const std::size_t i = move.indicator;
    if (move.given.scenario) {
      return gap(i, view_.indicators[i].conditional[*move.given.scenario], move.estimate);
    }
    const ConditionalView parts = viewGiven(after_, move.given);
    // The analysis reads an untilted number's range off its bins, and so only roughly.
    if (!after_.roster()[i].answers.isYesNo()) {
      return after_.tilts().of(i) == nullptr ? 0 : gap(i, parts.given[i], move.estimate);
    }
    return gap(i, parts.given[i], move.estimate) +
           gap(i, parts.otherwise[i], viewGiven(before_, move.given).otherwise[i]);
  }
  double operator()(const StateMove& move) const {
    double sum = (*this)(WeightsMove{move.weights});
    for (const auto& [i, forecast] : move.indicators) {
      const IndicatorView& shown = view_.indicators[i];
      if (forecast.overall) sum += gap(i, shown.estimate, *forecast.overall);
      for (std::size_t f = 0; f < forecast.loadings.size(); ++f) {
        sum += std::abs(shown.loadings[f] - forecast.loadings[f]);
      }
      for (std::size_t k = 0; k < forecast.byScenario.size(); ++k) {
        sum += gap(i, shown.conditional[k], forecast.byScenario[k]);
      }
    }
    return sum;
  }
  double operator()(const WeightsMove& move) const {
    double sum = 0;
    for (std::size_t k = 0; k < move.weights.size(); ++k) {
      sum += std::abs(view_.scenarios[k].weight - move.weights[k]);
    }
    return sum;
  }
  double operator()(const ProposalMove& move) const {
    double sum = std::abs(view_.scenarios.back().weight - move.weight);
    for (const auto& [i, forecast] : move.indicators) {
      sum += gap(i, view_.indicators[i].conditional.back(), *forecast.overall);
    }
    return sum;
  }
  double operator()(const NewsMove& /*move*/) const { throw std::logic_error("a purchase"); }
  double operator()(const BuyMove& /*move*/) const { throw std::logic_error("a purchase"); }

 private:
  double gap(std::size_t i, const Estimate& shown, const Estimate& wanted) const {
    return gapBetween(after_.roster()[i].answers, shown, wanted);
  }

  const State& before_;
  const State& after_;
  View view_;
};

std::vector<Move> scenarioMoves(Random& random, const State& state, const View& view,
                                std::size_t i) {
  const auto within = [&](std::size_t k) {
    return nearby(random, state.roster()[i].answers, view.indicators[i].conditional[k]);
  };
  std::vector<double> weights{random.uniform(1, 3), random.uniform(1, 3), random.uniform(1, 3)};
  const double total = std::reduce(weights.begin(), weights.end());
  for (double& weight : weights) weight /= total;
  return {WeightsMove{weights}, ConditionalMove{i, {.scenario = 1}, within(1)},
          StateMove{{{i, {.byScenario = {within(0), within(1), within(2)}}}}, weights},
          ProposalMove{"d", 1, 0.1, {{i, {within(1)}}, {(i + 1) % 4, {0.01}}}}};
}

// One of each kind that the family has. Those about a question are about `i`.
std::vector<Move> movesOn(Random& random, const State& state, std::size_t i) {
  const View view = state.view(Detail::full);
  const Answers& answers = state.roster()[i].answers;
  const IndicatorView& shown = view.indicators[i];
  const PriceMove price{i, nearby(random, answers, shown.estimate)};
  if (view.latents.empty()) {
    std::vector<Move> moves = scenarioMoves(random, state, view, i);
    moves.emplace_back(price);
    return moves;
  }
  const auto dragOf = [&](std::size_t f) {
    return LatentMove{view.latents[f].mean + random.uniform(-0.7, 0.7) * view.latents[f].sd,
                      view.latents[f].sd * random.uniform(0.75, 1.3), f};
  };
  const Condition high{.from = view.latents[0].mean + view.latents[0].sd / 2};
  std::vector<double> loadings = shown.loadings;
  for (double& loading : loadings) loading *= random.uniform(0.7, 1.05);
  const std::size_t other = (i + 1) % 4;
  std::vector<Move> moves{
      price, dragOf(view.latents.size() - 1),
      ConditionalMove{i, high, nearby(random, answers, viewGiven(state, high).given[i])},
      StateMove{{{i, {nearby(random, answers, shown.estimate), loadings}},
                 {other, {nearby(random, {}, view.indicators[other].estimate)}}}}};
  if (view.latents.size() > 1) {
    const LatentMove first = dragOf(0), second = dragOf(1);
    moves.emplace_back(CloudMove{
        {first.mean, second.mean}, {first.sd, second.sd}, {view.correlations[0] * 0.8 - 0.1}});
    return moves;
  }
  const auto handle = [&](const Estimate& estimate) {
    const Estimate moved = nearby(random, answers, estimate);
    return answers.isYesNo() ? std::get<double>(moved) : std::get<Range>(moved).median;
  };
  moves.emplace_back(CurveMove{i, handle(shown.conditional[0]), handle(shown.conditional[1])});
  return moves;
}

bool hasLoadingAtLimit(const State& state) {
  const View view = state.view(Detail::prices);
  for (const IndicatorView& shown : view.indicators) {
    for (const double loading : shown.loadings) {
      if (std::abs(loading) >= kLoadingMax) return true;
    }
  }
  return false;
}

// Of the moves that the market takes, the share that land. It refuses some as past a limit. Once a
// loading is at its limit, that holds moves back, so one that says it fell short is not counted.
template <typename Tilting>
double landingRate(Model model, int cases, const Tilting& tilting) {
  int tried = 0, made = 0, heldBack = 0, landed = 0;
  for (int seed = 0; seed < casesOr(cases); ++seed) {
    Random random(seed);
    const StatePtr state = withHistory(tilting(random, openMixed(random, model)), seed);
    for (const Move& move : movesOn(random, *state, (2 * seed + 1) % kAlwaysOpen)) {
      INFO("model ", static_cast<int>(model), ", seed ", seed, ", move ", move.index());
      ++tried;
      std::optional<Plan> plan;
      const std::string refusal = refusalOf([&] { plan = state->plan(move, 1); });
      CHECK(refusal != "damagedRecord");
      if (!plan) continue;
      ++made;
      const Packed packed = plan->after->pack();
      CHECK(unpackState(state->pack())->apply(plan->step)->pack() == packed);
      CHECK(unpackState(packed)->pack() == packed);
      CHECK(plan->after->tilts().isSharedWith(state->tilts()));
      heldBack += !plan->lands && hasLoadingAtLimit(*state);
      if (!plan->lands) continue;
      CHECK_NEAR(std::visit(Miss(*state, *plan->after), move), 0, 2e-4);
      ++landed;
    }
  }
  CHECK(made > 0.8 * tried);
  CHECK(heldBack <= 0.15 * made);
  return static_cast<double>(landed) / (made - heldBack);
}

TEST_CASE("every parameter move lands what is displayed, or says that it did not") {
  for (const Model model : kModels) {
    CAPTURE(static_cast<int>(model));
    const int cases = model == Model::factors ? 7 : 21;
    const auto rateAt = [&](double size) {
      return landingRate(model, cases, [size](Random& random, const StatePtr& state) {
        return tiltedAtRandom(random, state, size);
      });
    };
    CHECK(rateAt(1e-7) >= 0.95);
    CHECK(rateAt(2) >= 0.95);
    // Nearly all of a number's price is in one bin here, which cannot show every range.
    CHECK(rateAt(12) >= 0.7);
    for (const bool byDrags : {false, true}) {
      CHECK(landingRate(model, cases, [byDrags](Random& random, const StatePtr& state) {
              return contested(random, state, 10, byDrags);
            }) >= 0.9);
    }
  }
}

TEST_CASE("a drag that every price's limit holds back says so") {
  for (const Model model : {Model::probit, Model::logit, Model::factors}) {
    Random random(1);
    const StatePtr opened = openMixed(random, model);
    for (const StatePtr& state : {opened, tilted(opened, 0, {0, 1})}) {
      const LatentView latent = state->view(Detail::latent).latents[0];
      const Plan plan = state->plan(LatentMove{latent.mean + 40 * latent.sd, latent.sd}, 1);
      CHECK(!plan.lands);
      const double reached = plan.after->view(Detail::latent).latents[0].mean;
      CHECK(reached > latent.mean + 3 * latent.sd);
      CHECK(reached < latent.mean + 39 * latent.sd);
    }
  }
}

TEST_CASE("a tiny drag has a tiny stake, though shares have taken a loading past its limit") {
  for (const Model model : {Model::probit, Model::factors}) {
    Random random(1);
    std::vector<double> loadings{0.99};
    if (model == Model::factors) loadings.push_back(0);
    StatePtr state = openMixed(random, model)->withIndicator({.forecast = {0.5, loadings}});
    const double openingSd = state->view(Detail::latent).latents[0].sd;
    // Shares in both tails widen the belief. 6% wider takes a loading of 0.99 past 0.991.
    state = tilted(tilted(state, kDate, {2, 0, 0, 0, 2}), kLevels, {2, 0, 0, 2});
    const View view = state->view(Detail::prices);
    const auto [mean, sd, density] = view.latents[0];
    REQUIRE(sd > 1.06 * openingSd);
    CHECK(view.indicators.back().loadings[0] == doctest::Approx(0.99));
    CHECK(quoteBet(state, 100, LatentMove{mean + 1e-5 * sd, sd}).stake.credits() < 0.1);
  }
}

TEST_CASE("a move's stake covers every outcome under tilts, and a budget buys a part of it") {
  int quoted = 0;
  for (int seed = 0; seed < casesOr(12); ++seed) {
    Random random(seed);
    StatePtr state = openMixed(random, kModels[seed % 4]);
    state = seed / 4 % 3 == 0 ? contested(random, state, 15) : tiltedAtRandom(random, state, 2);
    state = withHistory(state, 1 + seed / 4 % 3)->withStatus(kNumber, Status::final, 2);
    const MarketMaker maker(100, fundingOf(*state, 100).backing);
    const std::vector<double> from = Enumeration(*state).logs;
    const double logZ = Reference(*state).logZ();
    for (const Move& move :
         movesOn(random, *state, std::array{kDate, std::size_t{1}, kLevels}[seed % 3])) {
      INFO("seed ", seed, ", move ", move.index());
      std::optional<Quote> whole;
      const std::string refusal = refusalOf([&] { whole = quoteBet(state, maker, move); });
      CHECK(refusal != "damagedRecord");
      if (!whole) continue;
      ++quoted;
      const Money budget = Money::roundedUp(whole->stake.credits() / 3);
      const Quote part = quoteBet(state, maker, move, budget);
      CHECK(part.stake <= budget);
      CHECK(part.stake.credits() >= 0.99 * budget.credits());
      CHECK(part.reach < 1);
      CHECK(state->apply(part.step)->pack() == part.after->pack());
      for (const Quote& quote : {*whole, part}) {
        const double charge = 100 * (Reference(*quote.after).logZ() - logZ);
        CHECK_NEAR((quote.charge - quote.surcharge).credits(), charge, 3e-6);
        const std::vector<double> to = Enumeration(*quote.after).logs;
        double worst = -1e300;
        for (std::size_t at = 0; at < from.size(); ++at) worst = std::max(worst, from[at] - to[at]);
        CHECK((quote.stake - quote.charge).credits() >= 100 * worst);
      }
      if (const auto* drag = std::get_if<LatentMove>(&move)) {
        const LatentView now = state->view(Detail::latent).latents[drag->factor];
        const LatentView reached = part.after->view(Detail::latent).latents[drag->factor];
        CHECK_NEAR(std::pow(now.sd / reached.sd, 2),
                   std::lerp(1, std::pow(now.sd / drag->sd, 2), part.reach), 1e-4);
      }
    }
  }
  CHECK(quoted >= 4 * casesOr(12));
}

}  // namespace
}  // namespace lavex::testing
