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

struct KeptPosition {
  // Takes out the shares of the final questions of `roster`, and adds what they pay to `due`.
  void collect(const Roster& roster);

  Position position;
  // For each of its trades, the place of its record.
  std::vector<std::size_t> places;
  // All that it has paid, less all that it has taken out.
  Money paidIn;
  // What it is owed for complete sets, and for the indicators that collect() has taken out.
  Money due;
  std::vector<std::int64_t> collected;
  // The market at its last trade. It has no state if there was none.
  Subject last;
  // The checksum of all its records, in their order.
  std::int64_t checksum = 0;
};

// `subject` has the version after the trade. A sale gives the position that it was `from`, and pays
// what that is due.
std::string recordToken(const Subject& subject, const Price& price,
                        const KeptPosition* from = nullptr);

// A position on the exchange, oldest first: as many of its newest legs as fit, then one record of
// its shares and of all that it has paid in.
std::vector<std::string> recordTokens(const Subject& now, const Position& position, Money paidIn);

// One account's records in one market, oldest first. They must lead up to `now`, if it is given.
KeptPosition readRecordTokens(const std::vector<json::Value>& tokens, const Subject* now = nullptr);

}  // namespace lavex::api
