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
std::string recordToken(const Subject& subject, const Price& price, double sold);

struct KeptPosition {
  Position position;
  // The market as its last trade left it. It has no state if there was none.
  Subject last;
};

// One account's records in one market, oldest first. They must lead up to `now`, if it is given.
KeptPosition readRecordTokens(const std::vector<json::Value>& tokens,
                              const StatePtr& now = nullptr);

}  // namespace lavex::api
