#pragma once

#include <optional>

#include "api/wire/subject.h"

// A market that a client keeps for itself.
namespace lavex::api {

// From the field `state`, or else from `indicators` and `latent`.
Subject readOwnMarket(const json::Value& body);
// Applies the fields `add` and `changes`. Returns the deposit for the additions at this liquidity.
Money changeOwnMarket(const json::Value& body, Subject& subject, std::optional<double> liquidity);
// One outcome for each indicator, in order or by id. Any further ones do not count.
Outcome readOutcomes(const json::Value& outcomes, const Subject& subject);

}  // namespace lavex::api
