#include "storage/scores.h"

#include <map>

#include "storage/rows.h"

namespace lavex::scores {
namespace {

using scoring::Scorecard;
using scoring::ScoreSheet;
using scoring::Standing;

std::int64_t scoringProgress(const Market& market) {
  return market.finalVersion.value() + (market.phase == Phase::settled ? 1 : 0);
}

Lag lagBehind(const Market& market, std::int64_t progress, Seq valued) {
  if (progress < scoringProgress(market)) return Lag::resolution;
  return market.trades > 0 && valued < market.lastEvent ? Lag::trading : Lag::none;
}

// Reads one account's cards at a time, so that memory follows the accounts and not their forecasts.
std::vector<Standing> standingsBetween(sql::Connection& connection, Id currency, Id first,
                                       Id last) {
  std::map<Id, ScoreSheet> sheets;
  for (ScoreSheet& found :
       selectAll<ScoreSheet>(connection,
                             "SELECT record FROM score_sheets WHERE currency = $1 AND market IN"
                             " (SELECT market FROM profits WHERE account BETWEEN $2 AND $3)",
                             {currency, first, last})) {
    const Id market = found.market;
    sheets.emplace(market, std::move(found));
  }

  std::vector<Standing> found;
  std::vector<scoring::Entry> entries;
  const auto endAccount = [&] {
    if (!entries.empty()) found.push_back(standingOf(entries[0].card.account, entries));
    entries.clear();
  };
  connection.query(
      "SELECT account, market, profit, coalesce(through, 0), record"
      " FROM profits LEFT JOIN scorecards USING (account, market)"
      " WHERE account BETWEEN $1 AND $2 ORDER BY account, market",
      {first, last}, [&](const sql::Row& row) {
        const Id account(row.integer(0));
        const Id market(row.integer(1));
        const auto sheet = sheets.find(market);
        if (sheet == sheets.end()) return;
        if (!entries.empty() && entries[0].card.account != account) endAccount();
        entries.push_back({&sheet->second,
                           row.integer(3) == 0 ? Scorecard{market, account}
                                               : decodeStored<Scorecard>(row.bytes(4)),
                           Money::fromMicros(row.integer(2))});
      });
  endAccount();
  return found;
}

}  // namespace

Scorecard card(sql::Connection& connection, Id market, Id account) {
  return selectOne<Scorecard>(connection,
                              "SELECT record FROM scorecards WHERE account = $1 AND market = $2",
                              {account, market})
      .value_or(Scorecard{market, account});
}

ScoreSheet sheet(sql::Connection& connection, Id market) {
  return selectOne<ScoreSheet>(connection, "SELECT record FROM score_sheets WHERE market = $1",
                               {market})
      .value_or(ScoreSheet{market});
}

Money profit(sql::Connection& connection, Id market, Id account) {
  return Money::fromMicros(connection.integer(
      "SELECT profit FROM profits WHERE account = $1 AND market = $2", {account, market}));
}

Money tournamentProfit(sql::Connection& connection, Id tournament, Id account) {
  Money total;
  connection.query(
      "SELECT holdings.record, coalesce(profit, 0) FROM listings JOIN holdings ON market = id"
      " LEFT JOIN profits USING (account, market)"
      " WHERE currency > 0 AND currency = $1 AND account = $2",
      {tournament, account}, [&](const sql::Row& row) {
        const auto held = decodeStored<Holding>(row.bytes(0));
        total += held.settled ? -held.paidIn() : Money::fromMicros(row.integer(1));
      });
  return total;
}

void save(sql::Connection& connection, const Valuation& valuation) {
  connection.run(
      "INSERT INTO profits (account, market, valued, profit) VALUES ($1, $2, $3, $4)"
      " ON CONFLICT (account, market) DO UPDATE SET valued = excluded.valued,"
      " profit = excluded.profit WHERE excluded.valued > profits.valued",
      {valuation.account, valuation.market, valuation.valued, valuation.profit.micros()});
}

void save(sql::Connection& connection, const Scorecard& card) {
  connection.run(
      "INSERT INTO scorecards (account, market, through, record) VALUES ($1, $2, $3, $4)"
      " ON CONFLICT (account, market) DO UPDATE SET through = excluded.through,"
      " record = excluded.record WHERE excluded.through >= scorecards.through",
      {card.account, card.market, card.through, sql::Bytes{encode(card)}});
}

void save(sql::Connection& connection, const ScoreSheet& sheet, const Market& market) {
  connection.run(
      "INSERT INTO score_sheets (market, currency, progress, settled, record, valued)"
      " VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (market) DO UPDATE SET"
      " progress = excluded.progress, settled = excluded.settled, record = excluded.record,"
      " valued = excluded.valued WHERE excluded.valued > score_sheets.valued",
      {market.id, market.listing->currency, scoringProgress(market), std::int64_t{sheet.settled},
       sql::Bytes{encode(sheet)}, market.lastEvent});
}

Lag lagOf(sql::Connection& connection, const Market& market) {
  Lag lag = lagBehind(market, 0, 0);
  connection.query(
      "SELECT progress, valued FROM score_sheets WHERE market = $1", {market.id},
      [&](const sql::Row& row) { lag = lagBehind(market, row.integer(0), Seq(row.integer(1))); });
  return lag;
}

std::vector<Id> marketsBehind(sql::Connection& connection) {
  std::vector<Id> behind;
  connection.query(
      "SELECT markets.record, coalesce(progress, 0), coalesce(valued, 0) FROM markets"
      " LEFT JOIN score_sheets ON score_sheets.market = markets.id"
      " WHERE coalesce(score_sheets.settled, 0) = 0",
      {}, [&](const sql::Row& row) {
        const auto market = decodeStored<Market>(row.bytes(0));
        if (lagBehind(market, row.integer(1), Seq(row.integer(2))) != Lag::none) {
          behind.push_back(market.id);
        }
      });
  return behind;
}

Edition edition(sql::Connection& connection, Id currency) {
  Edition found;
  connection.query(
      "SELECT CAST(coalesce(sum(progress), 0) AS BIGINT), CAST(coalesce(sum(valued), 0) AS BIGINT)"
      " FROM score_sheets WHERE currency = $1",
      {currency}, [&](const sql::Row& row) { found = {row.integer(0), row.integer(1)}; });
  return found;
}

std::vector<Standing> standings(sql::Connection& connection, Id currency) {
  return standingsBetween(connection, currency, 0, Id::max());
}

Standing standing(sql::Connection& connection, Id currency, Id account) {
  std::vector<Standing> found = standingsBetween(connection, currency, account, account);
  return found.empty() ? Standing{account} : std::move(found[0]);
}

}  // namespace lavex::scores
