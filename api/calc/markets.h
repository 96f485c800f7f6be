#pragma once

#include <optional>

#include "api/wire/subject.h"

// A market that a client keeps for itself.
namespace lavex::api {

// From the field `state`, or else from `indicators` and `latent`.
Subject readOwnMarket(const json::Value& body);
// The field `liquidity`, or else the market's own, which may be 0. It refuses a lower one.
double readLiquidity(const json::Value& body, const Subject& subject);
// The same for a trade, which needs one. A market that the same request opens is taken to be
// funded, as its deposit takes far longer to work out than a quote.
double readTradingLiquidity(const json::Value& body, Subject& subject);
// Brings the market to this liquidity. Returns the deposit, unless it is funded already.
std::optional<Money> fund(Subject& subject, double liquidity);
// Applies the fields `add` and `changes`. Returns the deposit for the additions.
Money changeOwnMarket(const json::Value& body, Subject& subject);
// The market's indicators, each final with its entry in `outcomes`, a list or an object by id. Any
// further entries do not count.
Roster readFinalRoster(const json::Value& outcomes, const Subject& subject);

}  // namespace lavex::api
