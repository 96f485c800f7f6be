#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/position/position.h"
#include "tools/bench/workload/random_markets.h"

// Simulated people, and the markets that they trade.
namespace lavex::bench {

// A market, with what the exchange would keep beside its state.
struct TradedMarket {
  std::string name;
  StatePtr now;
  MarketMaker maker;

  // Makes the bet, and books it if there is a position.
  Quote bet(const Move& move, std::optional<Money> budget = {}, Position* position = nullptr);
};

// The examples, and 51 states: those of 2016 where ../shared/data has them, and else invented ones.
std::vector<TradedMarket> crowdMarkets();

// One person's probability that a question's answer is the category `first` or a later one.
struct Judgement {
  std::size_t indicator = 0;
  Category first = kYes;
  double probability = 0.5;
  Money budget;

  // Buys the cheap side until its price is that probability, or the budget is spent.
  std::optional<BuyMove> purchaseAt(std::span<const double> prices, double liquidity) const;
  // Makes that purchase. False if the price is right already.
  bool buyIn(TradedMarket& market) const;
};

// People whose opinions scatter around a market's opening. Their budgets are 2 to 20 credits.
class Crowd {
 public:
  // Those who drag think the latents `bias` sds higher than at the opening. Those who buy think the
  // opposite, by as much in log-odds.
  Crowd(const State& opening, std::uint64_t seed, double bias = 0);

  workload::Random& random() { return random_; }
  // Draws an outcome from the opening, towards which the buyers lean from now on.
  const Outcome& learnOutcome();

  // Of a random question, if none is given.
  Judgement judgement(const State& now, std::optional<std::size_t> indicator = {});
  // In a scenario market, a move of the weights.
  Quote dragIn(TradedMarket& market, Position* position = nullptr);
  // One trade in four is a drag, and the others are purchases.
  bool dragsNext() { return random_.chance(0.25); }
  void tradeIn(TradedMarket& market, int trades);

 private:
  Money budget() { return Money::roundedDown(random_.uniform(2, 20)); }

  workload::Random random_;
  StatePtr opening_;
  View view_;
  double bias_;
  // For each question: its opening prices, and 1 or -1 as it rises or falls with the latents.
  std::vector<std::vector<double>> prices_;
  std::vector<double> directions_;
  Outcome outcome_;
};

// The first latent moved by this many sds, or the later scenarios' odds raised by as much.
Move dragBy(const View& view, double shift);

}  // namespace lavex::bench
