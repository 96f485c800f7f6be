#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "engine/exchange/command_context.h"

// What is worth telling someone who is not looking at a market: its main questions, and large
// moves.
namespace lavex {

// The indicators to show first: those still open, then the heaviest in the market's total, then the
// earliest.
std::vector<std::size_t> mainIndicators(const Market& market);

// The forecast of one question, without the cost of a whole view. Empty if the state lacks the
// question, or has its answer.
std::optional<Estimate> forecastOf(const State& state, std::size_t indicator);

// The open question that has moved most since `before`, an earlier state of the market, if that is
// a large move.
std::optional<ForecastMoved> largeMove(const Market& market, const State& before);

// Until then, the market's followers are told of no further move.
Time quietUntil(const Market& market);

// Tells the market's followers, unless they have just been told of a move.
void announceMove(const CommandContext& context, Id market, const ForecastMoved& moved);

}  // namespace lavex
