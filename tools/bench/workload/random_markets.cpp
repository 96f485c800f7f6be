#include "tools/bench/workload/random_markets.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/core/refusal.h"
#include "engine/families/families.h"
#include "engine/numeric/normal.h"

namespace lavex::workload {
namespace {

template <typename LogChance>
int draw(Random& random, int count, const LogChance& logChance) {
  double left = random.uniform(0, 1);
  int index = 0;
  while (index + 1 < count && (left -= std::exp(logChance(index))) > 0) ++index;
  return index;
}

double nudgedPrice(Random& random, double price, double logOddsMax) {
  const double from = logOdds(std::clamp(price, 1e-6, 1 - 1e-6));
  const double by = random.sign() * random.uniform(0.05, 1) * logOddsMax;
  return logistic(std::clamp(std::abs(from + by) < 13 ? from + by : from - by, -13.0, 13.0));
}

CurveMove randomCurve(Random& random, std::size_t indicator, const IndicatorView& view) {
  const auto handle = [&](const Estimate& estimate) {
    const Estimate moved = nudged(random, estimate, 1.5);
    const Range* range = std::get_if<Range>(&moved);
    return range != nullptr ? range->median : std::get<double>(moved);
  };
  return {indicator, handle(view.conditional[0]), handle(view.conditional[1])};
}

StateMove randomRevisions(Random& random, const std::vector<std::size_t>& open, const View& view) {
  const double size = random.uniform(0.1, 1);
  StateMove move;
  for (const std::size_t i : open) {
    const double loading = view.indicators[i].loadings[0] + random.uniform(-0.1, 0.1) * size;
    Revision revision{i, {.loadings = {std::clamp(loading, -0.98, 0.98)}}};
    const Estimate& estimate = view.indicators[i].estimate;
    const double* price = std::get_if<double>(&estimate);
    // With evidence, a price near a limit may have no room to move.
    if (price == nullptr || std::abs(logOdds(*price)) < 8) {
      revision.forecast.overall = nudged(random, estimate, size);
    } else {
      revision.forecast.overall = logistic(std::clamp(0.9 * logOdds(*price), -9.0, 9.0));
    }
    move.indicators.push_back(std::move(revision));
  }
  return move;
}

}  // namespace

std::size_t anyOpen(Random& random, const State& state) {
  std::size_t i = random.below(state.size());
  while (!state.roster()[i].isOpen()) i = random.below(state.size());
  return i;
}

Move firstTaken(const State& state, const std::function<Move()>& trial) {
  for (int tries = 1;; ++tries) {
    try {
      Move move = trial();
      if (!buysShares(move)) state.plan(move, 1);
      return move;
    } catch (const Refusal&) {
      if (tries == 50) throw;
    }
  }
}

Estimate nudged(Random& random, const Estimate& estimate, double size) {
  const Range* range = std::get_if<Range>(&estimate);
  if (range == nullptr) return nudgedPrice(random, std::get<double>(estimate), size);
  const double half = (range->high - range->low) / 2;
  const double median = range->median + random.uniform(-0.4, 0.4) * size * half;
  const double stretch = std::exp(random.uniform(-0.15, 0.15) * size);
  return Range{median, median - half * stretch, median + half * stretch};
}

ModelTerms randomTerms(Random& random, const MarketShape& shape) {
  ModelTerms terms{ContinuousTerms{.link = shape.link}};
  const double strongest = random.uniform(0.5, 0.97);
  const double negativeShare = random.uniform(0, 0.5);
  for (std::size_t i = 0; i < shape.unresolved + shape.resolved; ++i) {
    const double size = random.uniform(i < 3 ? 0.3 : 0.05, strongest);
    IndicatorTerms indicator{
        .forecast = {.loadings = {random.chance(negativeShare) ? -size : size}}};
    if (random.chance(shape.binnedShare)) {
      indicator.answers = {AnswerKind::numeric, 0, 100, shape.bins};
      const double median = random.uniform(25, 75);
      const double half = random.uniform(8, 30);
      indicator.forecast.overall = Range{median, median - half, median + half};
    } else {
      indicator.forecast.overall =
          logistic(random.sign() * random.uniform(0, random.chance(1.0 / 6) ? 13.8 : 3));
    }
    terms.indicators.push_back(std::move(indicator));
  }
  return terms;
}

StatePtr randomMarket(Random& random, const MarketShape& shape) {
  return resolveLast(random, openState(randomTerms(random, shape)), shape.resolved);
}

ModelTerms evenTerms(std::size_t indicators, Link link, int bins) {
  ModelTerms terms{ContinuousTerms{.link = link}};
  for (std::size_t i = 0; i < indicators; ++i) {
    // The golden ratio spreads the prices evenly in any order.
    const double place = std::fmod(0.3 + 0.6180339887 * static_cast<double>(i), 1.0);
    terms.indicators.push_back({{}, {logistic(9.2 * (place - 0.5)), {0.8}}});
    if (bins == 0) continue;
    const double median = 30 + 40 * place;
    terms.indicators.back() = {{AnswerKind::numeric, 0, 100, bins},
                               {Range{median, median - 20, median + 20}, {0.8}}};
  }
  return terms;
}

StatePtr resolveLast(Random& random, StatePtr state, std::size_t count) {
  if (count == 0) return state;
  const Mixture belief = state->posterior({}, Fineness::oneIndicator);
  const int node =
      draw(random, static_cast<int>(belief.nodes()), [&](int k) { return belief.logWeights[k]; });
  for (std::size_t i = state->size() - count; i < state->size(); ++i) {
    const int value =
        draw(random, belief.categories(i), [&](int c) { return belief.row(i, c)[node]; });
    state = state->withStatus(i, Status::final,
                              random.chance(0.1) ? kLeftOut : static_cast<Category>(value));
  }
  return state;
}

std::string_view nameOf(BetKind kind) {
  constexpr std::array kNames{"shift", "narrow", "price", "widen", "news",
                              "curve", "drag",   "state", "leap"};
  return kNames[static_cast<std::size_t>(kind)];
}

Move randomMove(Random& random, const State& state, BetKind kind) {
  const View view = state.view(kind == BetKind::curve ? Detail::full : Detail::prices);
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < state.size(); ++i) {
    if (state.roster()[i].isOpen()) open.push_back(i);
  }
  const std::size_t i = open[random.below(open.size())];
  const double mean = view.latents[0].mean;
  const double sd = view.latents[0].sd;
  const double shift = sd * random.sign() * random.uniform(0.02, 0.8);
  const double stretch = std::exp(random.uniform(0.02, 0.4));
  switch (kind) {
    case BetKind::shift:
      return LatentMove{mean + shift, sd};
    case BetKind::narrow:
      return LatentMove{mean, sd / stretch};
    case BetKind::widen:
      return LatentMove{mean, sd * stretch};
    case BetKind::drag:
      return LatentMove{mean + shift, sd * std::pow(stretch, random.sign())};
    case BetKind::leap:
      return LatentMove{mean + 4 * shift, sd * std::pow(stretch, 2 * random.sign())};
    case BetKind::price:
      return PriceMove{i, nudged(random, view.indicators[i].estimate, 2)};
    case BetKind::news:
      return NewsMove{i, nudged(random, view.indicators[i].estimate, 2)};
    case BetKind::curve:
      return randomCurve(random, i, view.indicators[i]);
    case BetKind::state:
      break;
  }
  return randomRevisions(random, open, view);
}

Quote randomBet(Random& random, const StatePtr& state, BetKind kind, double liquidity) {
  for (int tries = 1;; ++tries) {
    try {
      return quoteBet(state, liquidity, randomMove(random, *state, kind));
    } catch (const Refusal&) {
      if (tries == 50) throw;
    }
  }
}

Outcome randomOutcome(Random& random, const State& state, double leftOutShare) {
  Outcome outcome;
  for (const Indicator& indicator : state.roster()) {
    const auto any = static_cast<Category>(random.below(indicator.answers.categories()));
    outcome.push_back(indicator.isDetermined() ? indicator.value
                                               : (random.chance(leftOutShare) ? kLeftOut : any));
  }
  return outcome;
}

}  // namespace lavex::workload
