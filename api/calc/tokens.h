#pragma once

#include <optional>
#include <string>
#include <vector>

#include "api/wire/subject.h"
#include "engine/exchange/pricing.h"
#include "engine/position/position.h"

// What clients of the stateless routes keep between calls. schema/calc.proto gives the format.
namespace lavex::api {

std::string stateToken(const Subject& subject);
Subject readStateToken(const json::Value& token);

// `sold` is 0 for a bet.
std::string recordToken(const Price& price, double sold);
// One account's records in one market, oldest first. They must lead up to `now`, if it is given.
Position readRecordTokens(const std::vector<json::Value>& tokens, const StatePtr& now = nullptr);

}  // namespace lavex::api
