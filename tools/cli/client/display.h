#pragma once

#include <span>
#include <string>

#include "engine/position/price_impact.h"
#include "tools/cli/client/shown_market.h"

// Markets and trades as text for people.
namespace lavex::client {

// Credits without needless zeros.
std::string credits(double amount);

// "mean 0.5, sd 1", or the same for each factor, or each scenario's weight.
std::string latentText(const View& view, std::span<const std::string> factorNames = {});

// A number, a date or a level's name.
std::string valueText(double value, const QuestionTerms& question);
std::string outcomeText(const Resolution& outcome, const QuestionTerms& question);

// "10 credits move a price from 50% to 70%"
std::string impactText(const PriceImpact& impact);

void printMarket(const ShownMarket& market);

// The prices at which a market with these questions would open.
void printOpening(const View& view, std::span<const std::string> factorNames,
                  std::span<const QuestionTerms> questions);

// The latent and the prices that moved most, before and after a trade.
void printChanges(const ShownMarket& before, const View& after);

// The same from the server's answer to a bet, then its cost and what its shares win. `indicator` is
// the question whose shares it buys, if it buys any.
void printBet(const ShownMarket& before, std::size_t indicator, const Reply& bet, bool dryRun);

}  // namespace lavex::client
