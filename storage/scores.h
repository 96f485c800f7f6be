#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "engine/scoring/standing.h"
#include "engine/scoring/worth.h"
#include "storage/sql/connection.h"

// The tables behind profiles and leaderboards.
namespace lavex::scores {

// Blank ones where none is stored.
scoring::Scorecard card(sql::Connection& connection, Id market, Id account);
scoring::ScoreSheet sheet(sql::Connection& connection, Id market);
// Over all of a tournament's markets.
Money tournamentProfit(sql::Connection& connection, Id tournament, Id account);

// A holding's profit after its market's event `valued`.
struct Valuation {
  Id market = 0;
  Id account = 0;
  Seq valued = 0;
  Money profit;
  Money paidIn;
  std::optional<scoring::Appraisal> appraisal;

  // Whether the holder has neither traded nor been paid since. Others may have traded.
  bool describes(const Holding& holding) const {
    return valued >= holding.lastTrade && paidIn == holding.paidIn();
  }
};

// An account's, in the markets from `first` to `last`, by market.
std::map<Id, Valuation> valuations(sql::Connection& connection, Id account, Id first, Id last);

// What an account has done with its credits.
struct TrackRecord {
  std::int64_t bets = 0;
  std::int64_t markets = 0;
  // These three are profits.
  Money settled;
  Money running;
  Money lockedIn;
};

TrackRecord trackRecord(sql::Connection& connection, Id account);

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
// In order of account, for those that have traded. A tournament's are those of its members.
std::vector<scoring::Standing> standings(sql::Connection& connection, Id currency);
scoring::Standing standing(sql::Connection& connection, Id currency, Id account);

}  // namespace lavex::scores
