#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/core/refusal.h"
#include "tools/bench/bench.h"
#include "tools/bench/lmsr.h"
#include "tools/bench/traders.h"
#include "tools/bench/workload/worst_case.h"

// How shares and drags sell among a simulated crowd, beside ordinary markets.
namespace lavex::bench {
namespace {

constexpr Money kHolderAmount = Money::fromMicros(20'000'000);
constexpr int kOtherTrades = 20;
// In millionths of a credit. Each of up to 21 trades rounds by one, which a price of 1% makes 100
// millionths of a share.
constexpr double kRoundingGapMax = 1000;

std::vector<double> countsOf(const Shares& shares) {
  std::vector<double> counts(shares.micros.size());
  for (std::size_t c = 0; c < counts.size(); ++c) counts[c] = shares.count(c);
  return counts;
}

// The holder's credits on one side of a judgement: the side that holds `answer`.
BuyMove backing(const Judgement& judgement, Category answer, const State& state) {
  const std::size_t i = judgement.indicator;
  const auto last = static_cast<Category>(state.roster()[i].answers.categories() - 1);
  return answer >= judgement.first
             ? BuyMove{i, judgement.first, last, kHolderAmount}
             : BuyMove{i, 0, static_cast<Category>(judgement.first - 1), kHolderAmount};
}

// As a holder gets it who sets no option.
Sale defaultSale(const Position& position, const TradedMarket& market,
                 std::optional<std::size_t> indicator = {}) {
  SaleTerms terms;
  terms.indicator = indicator;
  terms.minCash = Money();
  return quoteSale(position, market.now, market.maker, terms);
}

class CrowdTrials {
 public:
  CrowdTrials(Report& report, const TradedMarket& opening)
      : report_(report), opening_(opening), lives_(report.quick() ? 1 : 100) {}

  // Once the whole market is tilted, an LMSR opens at one question's prices. Both then take the
  // same purchases. The holder sells that question alone, or is paid while the others are open.
  void matchLmsr() const {
    double costGap = 0, saleGap = 0, payoutGap = 0;
    const auto widen = [](double& gap, double credits, double expected) {
      gap = std::max(gap, 1e6 * std::abs(credits - expected));
    };
    for (int life = 0; life < lives_; ++life) {
      auto [market, crowd] = begin(life);
      const Outcome outcome = crowd.learnOutcome();
      crowd.tradeIn(market, kOtherTrades);
      const Judgement own = crowd.judgement(*market.now);
      const std::size_t i = own.indicator;
      Position position;
      const Judgement aside = crowd.judgement(*market.now, (i + 1) % outcome.size());
      market.bet(backing(aside, kNo, *market.now), {}, &position);

      Lmsr lmsr(market.maker.liquidity, market.now->prices(i));
      const BuyMove move = backing(own, outcome[i], *market.now);
      const std::vector<double> expected = lmsr.buy(move);
      const Quote quote = market.bet(move, {}, &position);
      widen(costGap, quote.stake.credits(), lmsr.valueOf(countsOf(quote.shares.value())));
      for (int trade = 0; trade < kOtherTrades; ++trade) {
        const Judgement other = crowd.judgement(*market.now, i);
        if (const auto purchase = other.purchaseAt(lmsr.prices(), market.maker.liquidity)) {
          lmsr.buy(*purchase);
          market.bet(*purchase);
        }
      }
      widen(saleGap, defaultSale(position, market, i).cash.credits(), lmsr.valueOf(expected));
      const StatePtr answered = market.now->withStatus(i, Status::final, outcome[i]);
      widen(payoutGap, collectShares(position.shares, answered->roster()).credits(),
            expected[outcome[i]]);
    }
    addGap("cost, most from an LMSR's", costGap);
    addGap("sale, most from an LMSR's", saleGap);
    addGap("payout, most from an LMSR's", payoutGap);
  }

  // The holder backs the answer that the crowd is learning. Each question also has an LMSR of its
  // own, in which the same people act on the same judgements.
  void sellAmongOthers() const {
    int negative = 0, lmsrNegative = 0, profitable = 0, lmsrProfitable = 0;
    for (int life = 0; life < lives_; ++life) {
      auto [market, crowd] = begin(life);
      const Outcome outcome = crowd.learnOutcome();
      const double liquidity = market.maker.liquidity;
      std::vector<Lmsr> lmsrs;
      lmsrs.reserve(outcome.size());
      for (std::size_t i = 0; i < outcome.size(); ++i) {
        lmsrs.emplace_back(liquidity, market.now->prices(i));
      }
      const Judgement own = crowd.judgement(*market.now);
      const BuyMove move = backing(own, outcome[own.indicator], *market.now);
      Position position;
      market.bet(move, {}, &position);
      const std::vector<double> held = lmsrs[own.indicator].buy(move);

      const std::size_t trades = kOtherTrades + 4 * outcome.size();
      for (std::size_t trade = 1; trade <= trades; ++trade) {
        if (crowd.dragsNext()) {
          crowd.dragIn(market);
        } else {
          const Judgement other = crowd.judgement(*market.now);
          other.buyIn(market);
          Lmsr& lmsr = lmsrs[other.indicator];
          if (const auto purchase = other.purchaseAt(lmsr.prices(), liquidity)) lmsr.buy(*purchase);
        }
        if (trade != kOtherTrades) continue;
        negative += quoteSale(position, market.now, market.maker, 1).cash < Money();
        lmsrNegative += lmsrs[own.indicator].valueOf(held) < 0;
      }
      profitable += defaultSale(position, market).cash > kHolderAmount;
      lmsrProfitable += lmsrs[own.indicator].valueOf(held) > kHolderAmount.credits();
    }
    addCount("winners who sell at a profit", profitable, lives_);
    addCount("  in an LMSR", lmsrProfitable, lives_);
    addCount("negative cash after 20 trades", negative, lives_, 0);
    addCount("  in an LMSR", lmsrNegative, lives_);
  }

  // Another question closes, in turn without an answer, with a provisional one, with a final one
  // and as N/A. A holding's value is what an LMSR at the same prices would pay for it.
  void sellAfterClosing() const {
    int failed = 0, surcharged = 0;
    for (int life = 0; life < lives_; ++life) {
      auto [market, crowd] = begin(life);
      const Outcome outcome = crowd.learnOutcome();
      const Judgement own = crowd.judgement(*market.now);
      const Category side = crowd.random().chance(0.5) ? own.first : kNo;
      Position position;
      const Quote quote = market.bet(backing(own, side, *market.now), {}, &position);
      crowd.tradeIn(market, kOtherTrades / 2);
      const std::size_t closed =
          (own.indicator + 1 + crowd.random().below(outcome.size() - 1)) % outcome.size();
      constexpr std::array kEnds{Status::closed, Status::provisional, Status::final, Status::final};
      market.now = market.now->withStatus(closed, kEnds[life % 4],
                                          life % 4 == 3 ? kLeftOut : outcome[closed]);
      crowd.tradeIn(market, kOtherTrades / 2);
      const double value = Lmsr(market.maker.liquidity, market.now->prices(own.indicator))
                               .valueOf(countsOf(quote.shares.value()));
      try {
        const Sale sale = defaultSale(position, market);
        if (sale.cash.credits() >= value / 2) continue;
        ++failed;
        surcharged += chargeFor(market.maker, *market.now, *sale.after).excess > 0;
      } catch (const Refusal&) {
        ++failed;
      }
    }
    addCount("after a close, refused or under half", failed, lives_, 0);
    if (failed > 0) addCount("  of those, cut by a surcharge", surcharged, failed);
  }

  // Undone exactly, a drag has no risk left. So all its stake comes back but the two charges.
  void sellDragAfterShares() const {
    double gap = 0;
    for (int life = 0; life < lives_; ++life) {
      auto [market, crowd] = begin(life);
      crowd.tradeIn(market, kOtherTrades);
      Position position;
      const Quote drag = crowd.dragIn(market, &position);
      for (int trade = 0; trade < kOtherTrades; ++trade) {
        crowd.judgement(*market.now).buyIn(market);
      }
      const Sale sale = quoteSale(position, market.now, market.maker, 1);
      const Money kept = drag.stake - drag.charge - sale.charge - sale.cash;
      gap = std::max(gap, 1e6 * std::abs(kept.credits()));
    }
    add({.name = "a drag after shares, most kept back", .value = gap, .unit = "µcr", .atMost = 2});
  }

  // After each of the holder's drags, someone else drags and someone buys. The holder then insists
  // on undoing them all. Where that needs cash, the sale counts as freeing none of the best.
  void sellDrags(int bets, int lives) const {
    int negative = 0;
    double soldMin = 1;
    std::vector<double> ofStakes, ofBest;
    for (int life = 0; life < lives; ++life) {
      auto [market, crowd] = begin(life);
      Position position;
      for (int bet = 0; bet < bets; ++bet) {
        crowd.dragIn(market, &position);
        crowd.dragIn(market);
        crowd.judgement(*market.now).buyIn(market);
      }
      const Money stakes = position.paidIn;
      const Sale sale = quoteSale(position, market.now, market.maker, 1);
      ofStakes.push_back(sale.cash.credits() / stakes.credits());
      if (sale.cash < Money()) {
        ++negative;
        ofBest.push_back(0);
        soldMin = std::min(soldMin, defaultSale(position, market).sold);
        continue;
      }
      position.add(market.now, market.maker.liquidity, sale);
      std::vector<Leg> legs;
      double best = stakes.credits();
      for (const Trade& trade : position.trades) {
        legs.push_back(trade.leg);
        best -= trade.charge.value().credits();
      }
      best -= workload::worstLossFound(crowd.random(), legs, market.now->roster());
      ensure(sale.cash.credits() <= best + 1e-6, "no sale frees cash that could be lost");
      if (best > 0.01) ofBest.push_back(sale.cash.credits() / best);
    }
    const std::string name = fmt::format("{} drags, ", bets);
    addCount(name + "negative cash", negative, lives, 0);
    if (negative > 0)
      add({.name = name + "least part sold by default", .value = soldMin, .unit = "×"});
    add({.name = name + "median cash ÷ stakes", .value = medianOf(ofStakes), .unit = "×"});
    if (ofBest.empty()) return;
    add({.name = name + "median cash ÷ the best",
         .value = medianOf(ofBest),
         .unit = "×",
         .atLeast = 0.9});
  }

 private:
  static double medianOf(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
  }

  std::pair<TradedMarket, Crowd> begin(int life) const {
    return {opening_, Crowd(*opening_.now, life + 1)};
  }

  void add(Figure figure) const {
    figure.name = fmt::format("{}: {}", opening_.name, figure.name);
    report_.add(figure);
  }

  void addGap(std::string name, double micros) const {
    add({.name = std::move(name), .value = micros, .unit = "µcr", .atMost = kRoundingGapMax});
  }

  void addCount(std::string name, int count, int total, std::optional<double> atMost = {}) const {
    add({.name = std::move(name),
         .value = static_cast<double>(count),
         .unit = fmt::format("of {}", total),
         .atMost = atMost});
  }

  Report& report_;
  const TradedMarket& opening_;
  int lives_;
};

const Suite kCrowdSuite(
    "crowd", "Sales among a simulated crowd, beside an LMSR (µcr are millionths of a credit)",
    [](Report& report) {
      for (const TradedMarket& market : crowdMarkets()) {
        const CrowdTrials trials(report, market);
        trials.matchLmsr();
        trials.sellAmongOthers();
        trials.sellAfterClosing();
        trials.sellDragAfterShares();
        trials.sellDrags(10, report.quick() ? 1 : 21);
        if (!report.quick()) trials.sellDrags(100, 5);
      }
    });

}  // namespace
}  // namespace lavex::bench
