#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "api/wire/subject.h"
#include "engine/exchange/pricing.h"
#include "engine/position/position.h"

// What clients of the stateless routes keep between calls. schema/calc.proto gives the format.
namespace lavex::api {

// For a market that a client has just opened.
std::int64_t originOf(const Subject& subject);

std::string stateToken(const Subject& subject);
Subject readStateToken(const json::Value& token);

// `subject` has the version after the trade. `sold` is 0 for a bet, and a sale gives the checksum
// of the position that it `netted`.
std::string recordToken(const Subject& subject, const Price& price, double sold,
                        std::optional<std::int64_t> netted = {});

struct KeptPosition {
  Position position;
  // The market as its last trade left it. It has no state if there was none.
  Subject last;
  // Of all its records, in their order.
  std::int64_t checksum = 0;
};

// One account's records in one market, oldest first. They must lead up to `now`, if it is given.
KeptPosition readRecordTokens(const std::vector<json::Value>& tokens, const Subject* now = nullptr);

}  // namespace lavex::api
