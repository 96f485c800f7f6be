#pragma once

#include <cstdint>
#include <vector>

#include "engine/scoring/standing.h"
#include "storage/sql/connection.h"

// The tables behind profiles and leaderboards.
namespace lavex::scores {

// Blank ones where none is stored.
scoring::Scorecard card(sql::Connection& connection, Id market, Id account);
scoring::ScoreSheet sheet(sql::Connection& connection, Id market);

// Both keep a stored row that is further on, so servers need not agree on who scores a market.
void save(sql::Connection& connection, const scoring::Scorecard& card);
void save(sql::Connection& connection, const scoring::ScoreSheet& sheet, const Market& market);

// Whether the market has a final resolution, or its settlement, that its sheet lacks.
bool isBehind(sql::Connection& connection, const Market& market);
std::vector<Id> marketsBehind(sql::Connection& connection);

// Changes whenever any standing in this currency may have.
std::int64_t edition(sql::Connection& connection, Id currency);
// In order of account, for those that have traded in a market with a final resolution.
std::vector<scoring::Standing> standings(sql::Connection& connection, Id currency);
scoring::Standing standing(sql::Connection& connection, Id currency, Id account);

}  // namespace lavex::scores
