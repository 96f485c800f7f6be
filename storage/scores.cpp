#include "storage/scores.h"

#include <limits>
#include <map>

#include "storage/rows.h"

namespace lavex::scores {
namespace {

using scoring::Scorecard;
using scoring::ScoreSheet;
using scoring::Standing;

std::int64_t scoringProgress(const Market& market) {
  return market.finalVersion + (market.phase == Phase::settled ? 1 : 0);
}

// Reads one account's cards at a time, so that memory follows the accounts and not their forecasts.
std::vector<Standing> standingsBetween(sql::Connection& connection, Id currency, Id first,
                                       Id last) {
  std::map<Id, ScoreSheet> sheets;
  for (ScoreSheet& found :
       selectAll<ScoreSheet>(connection,
                             "SELECT record FROM score_sheets WHERE currency = $1 AND market IN"
                             " (SELECT market FROM scorecards WHERE account BETWEEN $2 AND $3)",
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
      "SELECT scorecards.account, scorecards.market, scorecards.record, holdings.record"
      " FROM scorecards JOIN holdings USING (market, account)"
      " WHERE scorecards.account BETWEEN $1 AND $2 ORDER BY scorecards.account, scorecards.market",
      {first, last}, [&](const sql::Row& row) {
        const auto sheet = sheets.find(row.integer(1));
        if (sheet == sheets.end()) return;
        if (!entries.empty() && entries[0].card.account != row.integer(0)) endAccount();
        entries.push_back({&sheet->second, decodeStored<Scorecard>(row.bytes(2)),
                           decodeStored<Holding>(row.bytes(3)).paidIn()});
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

void save(sql::Connection& connection, const Scorecard& card) {
  connection.run(
      "INSERT INTO scorecards (account, market, through, record) VALUES ($1, $2, $3, $4)"
      " ON CONFLICT (account, market) DO UPDATE SET through = excluded.through,"
      " record = excluded.record WHERE excluded.through > scorecards.through",
      {card.account, card.market, card.through, sql::Bytes{encode(card)}});
}

void save(sql::Connection& connection, const ScoreSheet& sheet, const Market& market) {
  connection.run(
      "INSERT INTO score_sheets (market, currency, progress, settled, record)"
      " VALUES ($1, $2, $3, $4, $5) ON CONFLICT (market) DO UPDATE SET"
      " progress = excluded.progress, settled = excluded.settled, record = excluded.record"
      " WHERE excluded.progress > score_sheets.progress",
      {market.id, market.listing->currency, scoringProgress(market), std::int64_t{sheet.settled},
       sql::Bytes{encode(sheet)}});
}

bool isBehind(sql::Connection& connection, const Market& market) {
  return connection.integer("SELECT progress FROM score_sheets WHERE market = $1", {market.id}) <
         scoringProgress(market);
}

std::vector<Id> marketsBehind(sql::Connection& connection) {
  std::vector<Id> behind;
  connection.query(
      "SELECT markets.record, score_sheets.progress FROM markets LEFT JOIN score_sheets"
      " ON score_sheets.market = markets.id WHERE coalesce(score_sheets.settled, 0) = 0",
      {}, [&](const sql::Row& row) {
        const auto market = decodeStored<Market>(row.bytes(0));
        if (row.integer(1) < scoringProgress(market)) behind.push_back(market.id);
      });
  return behind;
}

std::int64_t edition(sql::Connection& connection, Id currency) {
  return connection.integer(
      "SELECT CAST(sum(progress) AS BIGINT) FROM score_sheets WHERE currency = $1", {currency});
}

std::vector<Standing> standings(sql::Connection& connection, Id currency) {
  return standingsBetween(connection, currency, 0, std::numeric_limits<Id>::max());
}

Standing standing(sql::Connection& connection, Id currency, Id account) {
  std::vector<Standing> found = standingsBetween(connection, currency, account, account);
  return found.empty() ? Standing{account} : std::move(found[0]);
}

}  // namespace lavex::scores
