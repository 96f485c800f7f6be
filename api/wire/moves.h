#pragma once

#include <optional>

#include "api/json/writer.h"
#include "api/wire/subject.h"
#include "engine/exchange/pricing.h"

// The JSON of a bet and of its answer.
namespace lavex::api {

Condition readCondition(const json::Value& value, const Subject& subject);
Move readMove(const json::Value& value, const Subject& subject);
// `move`, `maxStake`, `minShares` and `budget`.
PlaceBet readBet(const json::Value& body, const Subject& subject);
std::optional<Detail> readDetail(const json::Value& holder);

// What a client wants to be shown of a bet.
struct Showing {
  // Empty: each indicator's estimate alone.
  std::optional<Detail> detail;
  bool slip = false;
};

Showing readShowing(const json::Value& body);
void writePricedBet(json::Writer& out, const Price& price, const Showing& showing);
void writePricedSale(json::Writer& out, const Price& price, const Subject& subject,
                     std::optional<Detail> detail);
// `fraction`, `questionId`, `only` and `minCash`.
Sell readSale(const json::Value& body, const Subject& subject);

}  // namespace lavex::api
