#pragma once

#include <vector>

#include "engine/exchange/desk.h"
#include "engine/exchange/fills.h"

// The life of a standing order. fills.h says when it trades.
namespace lavex {

// Whether the order is still open and the market where the fill was priced.
bool isCurrent(const Desk& desk, const Fill& fill);
void carryOut(const Desk& desk, const Fill& fill);

// Ends an open order whose time has come.
void expire(const Desk& desk, const Order& order);
// Ends the orders on closed questions, and all of them once the market is closed.
void endOrdersThatCannotFill(const Desk& desk, const Market& market);
void endOrdersOf(const Desk& desk, const Market& market, Id account);

}  // namespace lavex
