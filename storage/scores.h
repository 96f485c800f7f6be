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
// As last worked out, or 0.
Money profit(sql::Connection& connection, Id market, Id account);
// Over all of a tournament's markets.
Money tournamentProfit(sql::Connection& connection, Id tournament, Id account);

// A holding's profit after its market's event `valued`.
struct Valuation {
  Id market = 0;
  Id account = 0;
  Seq valued = 0;
  Money profit;
};

// Each keeps a stored row that is further on, so servers need not agree on who scores a market.
void save(sql::Connection& connection, const scoring::Scorecard& card);
void save(sql::Connection& connection, const Valuation& valuation);
void save(sql::Connection& connection, const scoring::ScoreSheet& sheet, const Market& market);

// What has happened in a market since its sheet was saved.
enum class Lag : std::uint8_t { none, trading, resolution };

Lag lagOf(sql::Connection& connection, const Market& market);
std::vector<Id> marketsBehind(sql::Connection& connection);

// Counts that rise whenever the standings in a currency may have changed.
struct Edition {
  std::int64_t resolutions = 0;
  std::int64_t valuations = 0;
};

Edition edition(sql::Connection& connection, Id currency);
// In order of account, for those that have traded.
std::vector<scoring::Standing> standings(sql::Connection& connection, Id currency);
scoring::Standing standing(sql::Connection& connection, Id currency, Id account);

}  // namespace lavex::scores
