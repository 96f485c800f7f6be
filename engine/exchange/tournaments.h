#pragma once

#include <string_view>

#include "engine/exchange/command_context.h"

// Where a tournament's markets differ from the rest.
namespace lavex {

// A listing by the actor, in the currency of a tournament that they organise or in credits.
Listing newListing(const CommandContext& context, Id currency);

// Refuses unless the market's funder, its creator or its tournament, can deposit this.
void requireDeposit(const CommandContext& context, const Listing& listing, Money deposit);

// Refuses unless the actor may trade in the market now, and can put `cost` at risk there.
void requireCover(const CommandContext& context, const Market& market, Money cost,
                  std::string_view purpose);

// Whether a bet for points with this worst case is to be netted with the holding's earlier trades.
// That takes time, so a long position is netted only where the bet would pass the cap otherwise.
bool netsBet(const Market& market, const Holding& holding, Money worstLoss);

// Closes what is still open in its markets, and ends it.
void endTournament(const CommandContext& context, const Tournament& tournament);

}  // namespace lavex
