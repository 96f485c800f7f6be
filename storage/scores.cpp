#include "storage/scores.h"

#include <fmt/core.h>

#include <algorithm>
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
// `accounts` is a condition on the column `account`, with `parameter` as $1.
std::vector<Standing> standingsWhere(sql::Connection& connection, Id currency,
                                     std::string_view accounts, Id parameter) {
  std::map<Id, ScoreSheet> sheets;
  for (ScoreSheet& found :
       selectAll<ScoreSheet>(connection,
                             fmt::format("SELECT record FROM score_sheets WHERE market IN"
                                         " (SELECT market FROM profits WHERE {}) AND currency = $2",
                                         accounts),
                             {parameter, currency})) {
    const Id market = found.market;
    sheets.emplace(market, std::move(found));
  }

  std::vector<Standing> found;
  std::vector<scoring::Entry> entries;
  const auto endAccount = [&] {
    if (!entries.empty()) found.push_back(standingOf(entries[0].card.account, entries));
    entries.clear();
  };
  connection.query(fmt::format("SELECT account, market, profit, coalesce(through, 0), record"
                               " FROM profits LEFT JOIN scorecards USING (account, market)"
                               " WHERE {} ORDER BY account, market",
                               accounts),
                   {parameter}, [&](const sql::Row& row) {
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

std::map<Id, Valuation> valuations(sql::Connection& connection, Id account, Id first, Id last) {
  std::map<Id, Valuation> found;
  connection.query(
      "SELECT market, valued, profit, paid_in, appraised, expected, worst, best, sale_cash,"
      " sellable, moves FROM profits WHERE account = $1 AND market BETWEEN $2 AND $3",
      {account, first, last}, [&](const sql::Row& row) {
        const auto money = [&](int column) { return Money::fromMicros(row.integer(column)); };
        Valuation one{Id(row.integer(0)), account, Seq(row.integer(1)), money(2), money(3)};
        if (row.integer(4) != 0) {
          one.appraisal = scoring::Appraisal{
              money(5), money(6), money(7), money(8), row.integer(9) != 0, row.integer(10)};
        }
        found.emplace(one.market, one);
      });
  return found;
}

TrackRecord trackRecord(sql::Connection& connection, Id account) {
  std::map<Id, Valuation> valued = valuations(connection, account, 0, Id::max());
  TrackRecord record;
  connection.query(
      "SELECT holdings.record, (SELECT phase FROM markets WHERE id = market),"
      " (SELECT currency FROM listings WHERE id = market) FROM holdings WHERE account = $1",
      {account}, [&](const sql::Row& row) {
        if (Id(row.integer(2)) != kCredits) return;
        const auto holding = decodeStored<Holding>(row.bytes(0));
        record.bets += holding.trades;
        record.markets += holding.trades > 0 ? 1 : 0;
        if (static_cast<Phase>(row.integer(1)) == Phase::settled) {
          record.settled -= holding.paidIn() + holding.subsidy;
        } else if (holding.trades > 0 && holding.subsidy == Money()) {
          // What a funder wins comes out of their own deposit, so it is no profit.
          const Valuation& last = valued[holding.market];
          const Money least =
              last.appraisal && last.describes(holding) ? last.appraisal->worst : Money();
          record.running += last.profit;
          record.lockedIn += std::max(Money(), least - holding.paidIn());
        }
      });
  return record;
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
  const scoring::Appraisal appraisal = valuation.appraisal.value_or(scoring::Appraisal());
  connection.run(
      "INSERT INTO profits VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)"
      " ON CONFLICT (account, market) DO UPDATE SET valued = $3, profit = $4, paid_in = $5,"
      " appraised = $6, expected = $7, worst = $8, best = $9, sale_cash = $10, sellable = $11,"
      " moves = $12 WHERE $3 > profits.valued",
      {valuation.account, valuation.market, valuation.valued, valuation.profit.micros(),
       valuation.paidIn.micros(), std::int64_t{valuation.appraisal.has_value()},
       appraisal.expected.micros(), appraisal.worst.micros(), appraisal.best.micros(),
       appraisal.saleCash.micros(), std::int64_t{appraisal.isSellable}, appraisal.moves});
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
      "INSERT INTO score_editions VALUES ($1, 1, 1) ON CONFLICT (currency) DO UPDATE SET"
      " valuations = score_editions.valuations + 1, resolutions = score_editions.resolutions +"
      " CASE WHEN $3 > coalesce((SELECT progress FROM score_sheets WHERE market = $2), 0)"
      " THEN 1 ELSE 0 END",
      {market.listing->currency, market.id, scoringProgress(market)});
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
  connection.query("SELECT resolutions, valuations FROM score_editions WHERE currency = $1",
                   {currency},
                   [&](const sql::Row& row) { found = {row.integer(0), row.integer(1)}; });
  return found;
}

std::vector<Standing> standings(sql::Connection& connection, Id currency) {
  if (currency == kCredits) return standingsWhere(connection, currency, "account > $1", 0);
  return standingsWhere(
      connection, currency,
      "account IN (SELECT account FROM members WHERE tournament = $1 AND removed = 0)", currency);
}

Standing standing(sql::Connection& connection, Id currency, Id account) {
  std::vector<Standing> found = standingsWhere(connection, currency, "account = $1", account);
  return found.empty() ? Standing{account} : std::move(found[0]);
}

}  // namespace lavex::scores
