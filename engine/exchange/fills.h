#pragma once

#include <vector>

#include "engine/exchange/pricing.h"

// What standing orders do after a change of their market. The oldest order that is triggered fills,
// then the oldest of the rest, and so on. Each trades with the market maker at most once for one
// change, so orders cannot loop.
namespace lavex {

struct Fill {
  Id order = 0;
  Move move;
  Price price;
  // Whether the order ends with it.
  bool exhausts = false;
  // Set in each of two fills in which orders on one price trade with each other. The first buys YES
  // and the second as many NO, so the market does not move.
  Id counterOrder = 0;
};

// Prices the fills that `market` triggers, in order, and moves it on past them. `before` is its
// state before the trade that changed it, and null after any other change.
//
// Orders can pull against each other, so that a trade finds some of them already past their
// thresholds. Such an order only undoes what that trade did to it.
std::vector<Fill> priceFills(Market& market, const State* before = nullptr);

}  // namespace lavex
