#pragma once

#include <optional>

#include "engine/position/position.h"
#include "engine/position/quote.h"
#include "tools/modelling/bot/opinion.h"

// Which bet makes a trader's wealth grow fastest, if its belief is right.
namespace lavex::bot {

struct Situation {
  StatePtr market;
  MarketMaker maker;
  // The bot's earlier bets here. Without them it would make the same bet again and again.
  Position position;
  Money balance;
};

struct Sizing {
  // The bankroll is this part of the balance and of what the position has cost.
  double kelly = 0.5;
  // The most to stake on this one bet.
  std::optional<Money> budget;
};

struct Decision {
  // `quote` is what the exchange makes of this move and this budget.
  Move move;
  Money budget;
  Quote quote;
  // What the bet adds to the bankroll's expected logarithm, and to its mean in credits.
  double growth = 0;
  double expectedProfit = 0;
};

double bankrollOf(const Situation& situation, const Sizing& sizing);

// What the next bet may stake. All the stakes together stay below the bankroll.
Money allowanceOf(const Situation& situation, const Sizing& sizing);

// Empty if no bet is worth making.
std::optional<Decision> decide(const Situation& situation, const Opinion& opinion,
                               const Sizing& sizing);

}  // namespace lavex::bot
