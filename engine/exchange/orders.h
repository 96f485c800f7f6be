#pragma once

#include <vector>

#include "engine/exchange/desk.h"
#include "engine/exchange/pricing.h"

// Standing orders. After each change of a market, the oldest order that is triggered fills, then
// the oldest of the rest, and so on. Each fills at most once per change, so opposing orders
// cannot loop.
namespace lavex {

struct Fill {
  Id order = 0;
  Move move;
  Price price;
};

// Prices the fills that `market` triggers, in order, and moves it on past them.
std::vector<Fill> priceFills(Market& market);

// Whether the order is still open and the market where the fill was priced.
bool isCurrent(const Desk& desk, const Fill& fill);
void carryOut(const Desk& desk, const Fill& fill);

// Ends an open order whose time has come.
void expire(const Desk& desk, const Order& order);
// Ends the orders on closed questions, and all of them once the market is closed.
void endOrdersThatCannotFill(const Desk& desk, const Market& market);
void endOrdersOf(const Desk& desk, const Market& market, Id account);

}  // namespace lavex
