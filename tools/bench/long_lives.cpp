#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/core/refusal.h"
#include "tools/bench/bench.h"
#include "tools/bench/traders.h"

// Those who drag and those who buy disagree for a long time, so the model and the tilts drift
// apart.
namespace lavex::bench {
namespace {

constexpr double kCrowdBias = 0.5;
constexpr double kProbeShift = 0.2;
constexpr int kProbes = 100;

// Judged by the display, and not by what the quote says of itself.
bool hasLanded(const Move& drag, const View& after) {
  constexpr double kMissMax = 1e-4;
  if (const auto* shift = std::get_if<WeightsMove>(&drag)) {
    return std::ranges::equal(shift->weights, after.scenarios,
                              [](double weight, const ScenarioView& scenario) {
                                return std::abs(weight - scenario.weight) <= kMissMax;
                              });
  }
  const auto& asked = std::get<LatentMove>(drag);
  const LatentView& shown = after.latents[asked.factor];
  return std::hypot(shown.mean - asked.mean, shown.sd - asked.sd) <= kMissMax * asked.sd;
}

class LongLife {
 public:
  LongLife(Report& report, const TradedMarket& opening)
      : report_(report), fresh_(opening), market_(opening), crowd_(*opening.now, 1, kCrowdBias) {}

  void run(int trades, int probes) {
    const double freshStake = probe(fresh_).stake.credits();
    int landed = 0;
    double stakeMax = 0;
    for (int round = 0; round < probes; ++round) {
      for (int made = 0; made < trades / probes;) made += trade();
      const Quote quote = probe(market_);
      landed += hasLanded(dragOf(market_), quote.after->view(Detail::latent));
      stakeMax = std::max(stakeMax, quote.stake.credits());
    }
    add({.name = "trades refused", .value = refused_, .unit = outOf(trades), .atMost = 0});
    add({.name = "drags that stopped short", .value = short_, .unit = outOf(drags_), .atMost = 0});
    add({.name = "test drags that landed",
         .value = static_cast<double>(landed),
         .unit = outOf(probes),
         .atLeast = probes});
    compare("a drag's stake at the end", probe(market_).stake.credits(), freshStake, "credits");
    compare("a drag's stake at its highest", stakeMax, freshStake, "credits");
    compare("a drag's quote", secondsFor(market_, dragOf(market_)),
            secondsFor(fresh_, dragOf(fresh_)));
    const BuyMove purchase{0, 0, 0, Money::fromMicros(10'000'000)};
    compare("a purchase's quote", secondsFor(market_, purchase), secondsFor(fresh_, purchase));
    reportDrift();
  }

 private:
  static std::string outOf(int total) { return fmt::format("of {}", total); }

  static Move dragOf(const TradedMarket& market) {
    return dragBy(market.now->view(Detail::latent), kProbeShift);
  }

  static Quote probe(const TradedMarket& market) {
    return quoteBet(market.now, market.maker, dragOf(market));
  }

  // False if the buyer agreed with the price.
  bool trade() {
    try {
      if (!crowd_.dragsNext()) return crowd_.judgement(*market_.now).buyIn(market_);
      ++drags_;
      short_ += crowd_.dragIn(market_).shortfall != Shortfall::none;
    } catch (const Refusal&) {
      ++refused_;
    }
    return true;
  }

  double secondsFor(const TradedMarket& market, const Move& move) const {
    return report_.secondsPerCall([&] { keep(quoteBet(market.now, market.maker, move)); });
  }

  // Nobody in the crowd bets on a loading or a correlation.
  void reportDrift() const {
    const View before = fresh_.now->view(Detail::prices);
    const View after = market_.now->view(Detail::prices);
    double tiltMax = 0;
    std::vector<double> drifts;
    for (std::size_t i = 0; i < before.indicators.size(); ++i) {
      if (const Tilt* tilt = market_.now->tilts().of(i)) tiltMax = std::max(tiltMax, tilt->range());
      const std::vector<double>& loadings = before.indicators[i].loadings;
      for (std::size_t d = 0; d < loadings.size(); ++d) {
        drifts.push_back(std::abs(after.indicators[i].loadings[d] - loadings[d]));
      }
    }
    add({.name = "the largest tilt", .value = tiltMax, .unit = ""});
    if (drifts.empty()) return;
    std::ranges::sort(drifts);
    add({.name = "the median drift of a loading", .value = drifts[drifts.size() / 2], .unit = ""});
    add({.name = "the largest drift of a loading", .value = drifts.back(), .unit = ""});
    for (std::size_t pair = 0; pair < before.correlations.size(); ++pair) {
      add({.name = fmt::format("the correlation that was {:.2f}", before.correlations[pair]),
           .value = after.correlations[pair],
           .unit = ""});
    }
  }

  void compare(std::string name, double value, double fresh, std::string unit = "s") const {
    add({.name = std::move(name),
         .value = value,
         .unit = std::move(unit),
         .baselineName = "a fresh market's",
         .baseline = fresh,
         .atMost = 3});
  }

  void add(Figure figure) const {
    figure.name = fmt::format("{}: {}", fresh_.name, figure.name);
    report_.add(figure);
  }

  Report& report_;
  const TradedMarket& fresh_;
  TradedMarket market_;
  Crowd crowd_;
  int drags_ = 0;
  double short_ = 0;
  double refused_ = 0;
};

const Suite kLongLifeSuite(
    "long-lives", "Markets after 20,000 trades by a biased crowd", [](Report& report) {
      for (const TradedMarket& market : crowdMarkets()) {
        LongLife(report, market).run(report.quick() ? 40 : 20'000, report.quick() ? 2 : kProbes);
      }
    });

}  // namespace
}  // namespace lavex::bench
