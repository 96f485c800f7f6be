#pragma once

#include <vector>

#include "engine/exchange/command_context.h"
#include "engine/exchange/fills.h"

// The life of a standing order. fills.h says when it trades.
namespace lavex {

// Whether the order is still open and the market where the fill was priced.
bool isCurrent(const CommandContext& context, const Fill& fill);
void execute(const CommandContext& context, const Fill& fill);

// Ends an open order whose time has come.
void expire(const CommandContext& context, const Order& order);
// Ends the orders on closed questions, and all of them once the market is closed.
void endOrdersThatCannotFill(const CommandContext& context, const Market& market);
void endOrdersOf(const CommandContext& context, const Market& market, Id account);

}  // namespace lavex
