#include "storage/audit.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "storage/database.h"
#include "storage/migrations.h"
#include "storage/rows.h"
#include "storage/store.h"
#include "storage/tables.h"

namespace lavex {
namespace {

constexpr std::size_t kReplayedEventsMax = 2000;
constexpr std::int64_t kFaultsPerTableMax = 5;

// The tables that follow from the log.
constexpr auto kReplayedTables = std::to_array<std::string_view>(
    {"accounts",  "admin_log", "claims",        "comments",       "credentials",
     "events",    "holdings",  "listings",      "market_follows", "market_topics",
     "markets",   "members",   "orders",        "proposals",      "question_events",
     "questions", "snapshots", "topic_follows", "tournaments",    "wallets"});

std::string keyText(const std::vector<sql::Value>& key) {
  std::string text;
  for (const sql::Value& value : key) {
    if (const auto* number = std::get_if<std::int64_t>(&value)) text += fmt::format(" {}", *number);
    if (const auto* blob = std::get_if<sql::Bytes>(&value)) text += fmt::format(" {}", blob->bytes);
    if (const auto* words = std::get_if<std::string_view>(&value))
      text += fmt::format(" {}", *words);
  }
  return text;
}

void compareTable(sql::Connection& stored, sql::Connection& replayed, TableShape table,
                  Audit& found) {
  // Neither secrets nor another Unicode release's folding of words follow from the log.
  std::erase(table.columns, "secret");
  std::erase(table.columns, "words");
  const std::size_t width = table.columns.size();
  const std::string lookUp =
      fmt::format("SELECT {} FROM {} WHERE ({}) = ({})", columnList(table, width), table.name,
                  columnList(table, table.keySize), placeholders(table.keySize));
  std::int64_t rows = 0;
  std::int64_t wrongRows = 0;
  scanTable(stored, table, [&](const sql::Row& row) {
    ++rows;
    const std::vector<sql::Value> key = valuesOf(row, table.keySize);
    bool isSame = false;
    replayed.query(lookUp, std::span(key), [&](const sql::Row& expected) {
      isSame = valuesOf(expected, width) == valuesOf(row, width);
    });
    if (!isSame && ++wrongRows <= kFaultsPerTableMax) {
      found.faults.push_back(
          fmt::format("{}: the row{} does not follow from the log", table.name, keyText(key)));
    }
  });
  const std::int64_t expectedRows = replayed.integer("SELECT count(*) FROM " + table.name);
  if (rows != expectedRows) {
    found.faults.push_back(
        fmt::format("{} has {} rows, and the log gives {}", table.name, rows, expectedRows));
  }
}

// Whether the whole log could be replayed.
bool replay(Queries& queries, Store& store, const std::function<void(Seq, Seq)>& progress,
            Audit& found) {
  for (Seq done = 0; done < found.events;) {
    store.begin();
    try {
      for (Event& event : queries.eventsAfter(done, kReplayedEventsMax)) {
        store.books().apply(std::move(event));
        ++done;
      }
    } catch (const std::exception& error) {
      if (queries.connection().isBroken()) throw;
      found.faults.push_back(
          fmt::format("the log cannot be replayed past event {}: {}", done, error.what()));
      return false;
    }
    store.commit();
    if (progress) progress(done, found.events);
  }
  return true;
}

void addUpMoney(sql::Connection& stored, Audit& found) {
  scanTable(stored, {"wallets", {"account", "currency", "balance"}, 2}, [&](const sql::Row& row) {
    MoneySupply& supply = found.currencies[Id(row.integer(1))];
    const Money balance = Money::fromMicros(row.integer(2));
    if (Id(row.integer(0)) == kMint) {
      supply.granted = -balance;
    } else {
      supply.inWallets += balance;
    }
  });
  std::map<Id, Money> paidIn;
  scanTable(stored, {"holdings", {"market", "account", "record"}, 2}, [&](const sql::Row& row) {
    const auto holding = decodeStored<Holding>(row.bytes(2));
    paidIn[holding.market] += holding.paidIn() + holding.subsidy;
  });
  scanTable(
      stored,
      {"markets JOIN listings USING (id)",
       {"id", "currency", "markets.record", "listings.record"},
       1},
      [&](const sql::Row& row) {
        const auto market = decodeStored<Market>(row.bytes(2));
        MoneySupply& supply = found.currencies[Id(row.integer(1))];
        ++found.markets;
        supply.inPots += market.pot;
        // In a market for points, holdings and orders hold no money.
        if (decodeStored<Listing>(row.bytes(3)).cap) return;
        for (const Order& order : market.orders) supply.reserved += order.unspent();
        if (market.pot != paidIn[market.id]) {
          found.faults.push_back(fmt::format("market {} holds {}, and {} was paid in", market.id,
                                             market.pot.text(), paidIn[market.id].text()));
        }
      });
  for (const auto& [currency, supply] : found.currencies) {
    const Money held = supply.inWallets + supply.inPots + supply.reserved;
    if (held == supply.granted) continue;
    found.faults.push_back(fmt::format("currency {}: {} was granted, and {} is held", currency,
                                       supply.granted.text(), held.text()));
  }
}

void checkFile(sql::Connection& stored, Audit& found) {
  stored.query("PRAGMA integrity_check(5)", {}, [&](const sql::Row& row) {
    if (row.bytes(0) != "ok")
      found.faults.push_back(fmt::format("the file is damaged: {}", row.bytes(0)));
  });
}

}  // namespace

Audit audit(Database& database, const std::function<void(Seq, Seq)>& progress) {
  StateCache states;
  Store replayed(
      [] {
        std::unique_ptr<sql::Connection> scratch = sql::connectSqlite("");
        migrate(*scratch, false);
        return scratch;
      },
      states);
  Audit found;
  database.read([&](Queries& queries) {
    sql::Connection& stored = queries.connection();
    if (!database.isShared()) checkFile(stored, found);
    if (!found.faults.empty()) return;
    found.events = queries.lastSeq();
    found.accounts = stored.integer("SELECT count(*) FROM accounts");
    if (!replay(queries, replayed, progress, found)) return;
    replayed.begin();
    for (const TableShape& table : tableShapes()) {
      if (std::ranges::count(kReplayedTables, table.name) > 0)
        compareTable(stored, replayed.connection(), table, found);
    }
    try {
      addUpMoney(stored, found);
    } catch (const sql::Failure&) {
      // A record that cannot be read has been reported as one that does not follow from the log.
      if (found.faults.empty()) throw;
    }
  });
  return found;
}

}  // namespace lavex
