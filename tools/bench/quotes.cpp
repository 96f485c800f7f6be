#include <fmt/core.h>

#include <array>
#include <utility>
#include <vector>

#include "engine/collateral/bounds/enumeration.h"
#include "engine/collateral/leg_loss.h"
#include "engine/collateral/loss_terms.h"
#include "engine/core/refusal.h"
#include "engine/families/continuous/continuous_state.h"
#include "engine/families/continuous/side.h"
#include "engine/families/families.h"
#include "engine/numeric/vector.h"
#include "tools/bench/bench.h"
#include "tools/bench/workload/random_markets.h"

namespace lavex::bench {
namespace {

using workload::BetKind;

StatePtr evenMarket(std::size_t size, std::size_t resolved = 0, Link link = Link::probit,
                    int bins = 0) {
  workload::Random random(7);
  return workload::resolveLast(random, openState(workload::evenTerms(size, link, bins)), resolved);
}

std::vector<Move> acceptedMoves(const StatePtr& state, BetKind kind, std::size_t count) {
  workload::Random random(11);
  std::vector<Move> moves;
  for (int tries = 0; moves.size() < count && tries < 500; ++tries) {
    try {
      Move move = workload::randomMove(random, *state, kind);
      keep(quoteBet(state, 1, move));
      moves.push_back(std::move(move));
    } catch (const Refusal&) {
      continue;
    }
  }
  return moves;
}

// The mean over a round of different moves. A cold quote meets a state with no tables yet.
double quoteSeconds(const Report& report, const StatePtr& state, BetKind kind, bool cold = false) {
  const std::vector<Move> moves = acceptedMoves(state, kind, kind == BetKind::state ? 4 : 16);
  const auto& parameters = continuous::ContinuousState::from(*state).parameters();
  const double round = report.secondsPerCall([&] {
    for (const Move& move : moves) {
      keep(quoteBet(cold ? std::make_shared<continuous::ContinuousState>(parameters) : state, 100,
                    move));
    }
  });
  return round / static_cast<double>(moves.size());
}

// One outcome's likelihood at every node that any outcome needs.
double gridLikelihoodSeconds(const Report& report, const StatePtr& state) {
  using namespace continuous;
  const Side side = Side::of(ContinuousState::from(*state).parameters(), {}, state->roster());
  const Grid grid = Grid::covering(side.support(), side.step());
  return report.secondsPerCall([&] {
    Integrand integrand = side.known;
    for (const Response& response : side.unknown) integrand.observe(response, kYes);
    keep(logSumExp(integrand.logDensity(grid.nodes())));
  });
}

void compare(Report& report, std::string name, double seconds, std::string baselineName,
             double baseline, std::optional<double> atMost) {
  report.add({.name = std::move(name),
              .value = seconds,
              .baselineName = std::move(baselineName),
              .baseline = baseline,
              .atMost = atMost});
}

void measureAgainstLikelihood(Report& report) {
  const StatePtr state = evenMarket(51);
  const double unit = gridLikelihoodSeconds(report, state);
  const auto add = [&](std::string name, double seconds, std::optional<double> atMost) {
    compare(report, std::move(name), seconds, "one likelihood", unit, atMost);
  };
  workload::Random random(5);
  const Outcome outcome = workload::randomOutcome(random, *state);
  add("51: one outcome's own nodes only",
      report.secondsPerCall([&] { keep(state->logProbability(outcome)); }), {});
  const StatePtr informed = evenMarket(51, 10);
  for (const BetKind kind : {BetKind::drag, BetKind::news, BetKind::price}) {
    add(fmt::format("51: {} quote, cold", nameOf(kind)), quoteSeconds(report, state, kind, true),
        5);
    add(fmt::format("51: {} quote, warm", nameOf(kind)), quoteSeconds(report, state, kind), 1);
    add(fmt::format("51, ten resolved: {} quote", nameOf(kind)),
        quoteSeconds(report, informed, kind), {});
  }
  add("51: state quote", quoteSeconds(report, state, BetKind::state), 500);
}

// Shares are out on each of the 51 questions.
void measureTilted(Report& report) {
  constexpr double kMicrosecondsMax = 20;
  workload::Random random(17);
  StatePtr state = evenMarket(51);
  for (std::size_t i = 0; i < state->size(); ++i) {
    const NewsMove news{i, workload::nudged(random, state->prices(i)[kYes], 1)};
    state = quoteBet(state, 100, news).after;
  }
  std::vector<Move> purchases;
  while (purchases.size() < 16) {
    const Category answer = random.chance(0.5) ? kYes : kNo;
    purchases.emplace_back(BuyMove{random.below(state->size()), answer, answer,
                                   Money::roundedDown(random.uniform(2, 20))});
  }
  const auto add = [&](std::string_view name, const std::vector<Move>& moves) {
    const double round = report.secondsPerCall([&] {
      for (const Move& move : moves) keep(quoteBet(state, 100, move));
    });
    report.add({.name = fmt::format("51, all tilted: {} quote, warm", name),
                .value = 1e6 * round / static_cast<double>(moves.size()),
                .unit = "µs",
                .atMost = kMicrosecondsMax});
  };
  add("share", purchases);
  add("drag", acceptedMoves(state, BetKind::drag, 16));
}

// A purchase of one of 20 answers beside one of YES, with shares out on every answer.
void measureChoice(Report& report) {
  constexpr int kAnswers = 20;
  const auto purchaseSeconds = [&](std::size_t others, const IndicatorTerms& terms) {
    const StatePtr opening = others == 0 ? openState({ContinuousTerms{}, {terms}})
                                         : evenMarket(others)->withIndicator(terms);
    const BuyMove move{others, 1, 1, Money::roundedDown(10)};
    StatePtr state = opening;
    const auto answers = static_cast<Category>(terms.answers.categories());
    for (Category answer = 1; answer < answers; ++answer) {
      state = quoteBet(state, 100, BuyMove{others, answer, answer, move.amount}).after;
    }
    return report.secondsPerCall([&] { keep(quoteBet(state, 100, move)); });
  };
  for (const std::size_t others : {0, 3, 50}) {
    const double loading = others == 0 ? 0 : 0.7;
    const IndicatorTerms choice{{.kind = AnswerKind::choice, .bins = kAnswers},
                                {Distribution(kAnswers, 1.0 / kAnswers), {loading}}};
    compare(report, fmt::format("{}: a purchase on a choice of 20", others + 1),
            purchaseSeconds(others, choice), "on a yes/no question",
            purchaseSeconds(others, {{}, {0.5, {loading}}}), 5);
  }
}

// Three small purchases to one drag, each from the state that the last one left.
void measureMixed(Report& report) {
  const StatePtr opening = evenMarket(51, 10);
  const View view = opening->view(Detail::prices);
  const LatentView& latent = view.latents[0];
  workload::Random random(13);
  std::vector<Move> moves;
  while (moves.size() < (report.quick() ? 40 : 400)) {
    const std::size_t i = workload::anyOpen(random, *opening);
    if (moves.size() % 4 != 0) {
      moves.emplace_back(NewsMove{i, workload::nudged(random, view.indicators[i].estimate, 0.3)});
    } else {
      moves.emplace_back(LatentMove{latent.mean + latent.sd * random.uniform(-0.3, 0.3),
                                    latent.sd * random.uniform(0.9, 1.1)});
    }
  }
  const double round = report.secondsPerCall([&] {
    StatePtr state = opening;
    for (const Move& move : moves) {
      state = quoteBet(state, 100, move).after;
      keep(state->view(Detail::prices));
    }
  });
  report.add({.name = "51, ten resolved: a purchase or drag with its prices",
              .value = round / static_cast<double>(moves.size())});
}

void measureAgainstEnumeration(Report& report) {
  const StatePtr state = evenMarket(16);
  for (const BetKind kind : {BetKind::shift, BetKind::drag}) {
    std::vector<Leg> legs;
    for (const Move& move : acceptedMoves(state, kind, 16))
      legs.push_back({state, quoteBet(state, 100, move).after});
    const LossTerms terms(std::array{legs[0]}, state->roster());
    const double round = report.secondsPerCall([&] {
      for (const Leg& leg : legs) keep(worstLossOf(leg, state->roster()));
    });
    report.add({.name = fmt::format("16: a {}'s stake", nameOf(kind)),
                .value = round / static_cast<double>(legs.size()),
                .baselineName = "enumeration",
                .baseline = report.secondsPerCall([&] { keep(enumerateMaximum(terms.terms())); }),
                .speedup = true,
                .atLeast = 100});
  }
}

void measureGrowth(Report& report) {
  const std::size_t large = report.quick() ? 60 : 500;
  compare(report, fmt::format("{}: drag quote", large),
          quoteSeconds(report, evenMarket(large), BetKind::drag), "at 50",
          quoteSeconds(report, evenMarket(50), BetKind::drag), 12);
  compare(report, fmt::format("{}, a fifth resolved: drag quote", large),
          quoteSeconds(report, evenMarket(large, large / 5), BetKind::drag), "at 50",
          quoteSeconds(report, evenMarket(50, 10), BetKind::drag), 35);
}

void measureSlowest(Report& report, std::string_view name, const StatePtr& state,
                    std::initializer_list<BetKind> kinds) {
  for (const BetKind kind : kinds) {
    double slowest = 0;
    for (const Move& move : acceptedMoves(state, kind, 4)) {
      const StatePtr cold = unpackState(state->pack());
      slowest = std::max(slowest, secondsOf([&] { keep(quoteBet(cold, 100, move)); }));
    }
    report.add({.name = fmt::format("{}: slowest cold {} quote", name, nameOf(kind)),
                .value = slowest,
                .atMost = 2});
  }
}

void measureLargest(Report& report) {
  using enum BetKind;
  const std::size_t size = report.quick() ? 20 : 2000;
  workload::Random random(3);
  measureSlowest(
      report, fmt::format("{} yes/no", size),
      workload::randomMarket(random, {.unresolved = size - size / 20, .resolved = size / 20}),
      {drag, news, price, curve, leap, state});
  // The weak ones stretch the nodes, and the strong ones crowd them.
  ModelTerms terms = workload::randomTerms(random, {.unresolved = size, .binnedShare = 1});
  for (std::size_t i = 0; i < size; ++i) {
    terms.indicators[i].forecast.loadings = {i % 2 == 0 ? 0.98 : random.uniform(0.02, 0.1)};
  }
  measureSlowest(report, fmt::format("{} unequal numbers", size), openState(terms),
                 {drag, news, price, state});
}

void measureFamilies(Report& report) {
  const std::size_t size = report.quick() ? 5 : 51;
  for (const BetKind kind : {BetKind::drag, BetKind::news, BetKind::price, BetKind::state}) {
    const double probit = quoteSeconds(report, evenMarket(size), kind);
    compare(report, fmt::format("{}, logit: {} quote", size, nameOf(kind)),
            quoteSeconds(report, evenMarket(size, 0, Link::logit), kind), "probit", probit, 3);
    compare(report, fmt::format("{}, 100 bins each: {} quote", size, nameOf(kind)),
            quoteSeconds(report, evenMarket(size, 0, Link::probit, 100), kind), "yes/no", probit,
            20);
  }
}

const Suite kQuoteSuite("quotes", "The engine's time for each kind of quote", [](Report& report) {
  measureAgainstLikelihood(report);
  measureTilted(report);
  measureChoice(report);
  measureMixed(report);
  measureAgainstEnumeration(report);
  measureGrowth(report);
  measureLargest(report);
  measureFamilies(report);
});

}  // namespace
}  // namespace lavex::bench
