#include "storage/database.h"

#include <doctest/doctest.h>

#include <filesystem>
#include <thread>

#include "storage/audit.h"
#include "storage/copy.h"
#include "storage/migrations.h"
#include "tests/storage/exchange.h"

namespace lavex::test {
namespace {

using doctest::Contains;

void change(const std::string& location, std::string_view statement) {
  const auto connection = Database(location, Database::Role::auditor).connect();
  sql::Transaction transaction(*connection, sql::Access::write);
  connection->run(statement);
  transaction.commit();
}

// Returns the market.
Id playALittle(Exchange& exchange) {
  const Id trader = exchange.call(0, OpenAccount{"Ada", "hash", {{.digest = "key"}}}).subject;
  const Id id = exchange.open(trader)->id;
  for (int bet = 0; bet < 40; ++bet) {
    exchange.call(trader, PlaceBet{id, LatentMove{0.01 * bet, 1}}, {std::to_string(bet), "f"});
  }
  return id;
}

void checkRestored(const std::string& location, Id id, const Packed& state) {
  Exchange restored(location);
  restored.checkAudit();
  const Caller caller =
      restored.read([](Queries& queries) { return queries.caller("key", 0); }).value();
  CHECK(caller.account.passwordHash == "hash");
  CHECK(restored.read([&](Queries& queries) { return queries.stateAt(id, 41); })->pack() == state);
  CHECK(restored.call(caller.account.id, PlaceBet{id, LatentMove{0, 1}}, {"0", "f"}).repeated);
  restored.settle(id, kYesAnswer);
  restored.checkAudit();
}

TEST_CASE("a newer database is refused, and an older one is migrated") {
  onBothDatabases([](const std::string& location) {
    const auto connection = Database(location, Database::Role::server).connect();
    std::vector<std::string_view> scripts(migrationScripts().begin(), migrationScripts().end());
    scripts.emplace_back(
        "CREATE TABLE later (id INTEGER PRIMARY KEY); INSERT INTO later VALUES (7);");
    for (int twice = 0; twice < 2; ++twice)
      migrate(*connection, sql::isPostgresUrl(location), scripts);
    CHECK(connection->integer("SELECT id FROM later") == 7);
    CHECK_THROWS_WITH(Exchange{location}, Contains("newer Lavex"));
  });
}

TEST_CASE("a SQLite file takes one server, and tools beside it") {
  const std::string path = newFile();
  Exchange exchange(path);
  const std::string link = newFile();
  std::filesystem::create_symlink(path, link);
  CHECK_THROWS_WITH(Exchange{path}, Contains("another server"));
  CHECK_THROWS_WITH(Exchange{link}, Contains("another server"));
  CHECK((std::filesystem::status(path).permissions() & std::filesystem::perms::others_all) ==
        std::filesystem::perms::none);

  const Id account = exchange.signUp();
  Service({.database = path, .visitor = true}).call({kOperator, GrantCredits{account, credits(5)}});
  CHECK(exchange.call(kOperator, GrantCredits{account, credits(1)}).balance == credits(1006));
}

TEST_CASE("another program's file is left alone") {
  const std::string path = newFile();
  sql::connectSqlite(path)->define("CREATE TABLE notes (text)");
  CHECK_THROWS_WITH(Exchange{path}, Contains("another program's"));
  CHECK_THROWS_WITH(Database(newFile(), Database::Role::auditor), Contains("there is no database"));
}

TEST_CASE("an audit finds each kind of damage") {
  const std::string sound = newFile();
  Exchange exchange(sound);
  playALittle(exchange);
  const std::vector<std::pair<std::string, std::string>> damages{
      {"UPDATE wallets SET balance = balance + 1 WHERE account > 0", "wallets: the row 1 0"},
      {"DELETE FROM holdings", "holdings has 0 rows"},
      {"DELETE FROM events WHERE seq = 20", "cannot be replayed past event 19"},
      {"DELETE FROM events WHERE seq = (SELECT max(seq) FROM events)", "holdings: the row"},
      {"UPDATE events SET payload = x'ff' WHERE seq = 20", "damaged record"},
      {"UPDATE events SET previous_trade = 0 WHERE seq = 20", "events: the row 20"},
      {"UPDATE snapshots SET state = x'00'", "snapshots: the row"},
      {"UPDATE markets SET record = x'ff'", "markets: the row"}};
  for (const auto& [statement, fault] : damages) {
    const std::string copy = newFile();
    backUp(sound, copy);
    change(copy, statement);
    Database database(copy, Database::Role::auditor);
    CHECK(audit(database).faults.at(0).c_str() == Contains(fault.c_str()));
  }
}

TEST_CASE("a backup taken under load restores to a working exchange") {
  onBothDatabases([](const std::string& location) {
    Exchange exchange(location);
    const Id id = playALittle(exchange);
    const Packed state = exchange.market(id)->state->pack();
    // More rows than one page of a copy.
    const Id other = exchange.signUp(2100).front();
    const std::string copy = newFile();
    {
      const std::jthread load([&](const std::stop_token& stop) {
        for (int bet = 0; !stop.stop_requested(); ++bet)
          exchange.bet(other, id, LatentMove{0.001 * (bet % 2), 1});
      });
      CHECK(backUp(location, copy) > 2100);
    }
    CHECK_THROWS_WITH(backUp(location, copy), Contains("exists already"));
    checkRestored(copy, id, state);
  });
}

TEST_CASE("a stopped SQLite exchange moves to an empty PostgreSQL database") {
  const std::string path = newFile();
  const std::string url = postgres().newDatabase();
  auto exchange = std::make_unique<Exchange>(path);
  const Id id = playALittle(*exchange);
  const Packed state = exchange->market(id)->state->pack();
  CHECK_THROWS_WITH(moveExchange(path, url), Contains("stop it first"));
  exchange.reset();
  moveExchange(path, url);
  CHECK_THROWS_WITH(moveExchange(path, url), Contains("already holds an exchange"));
  checkRestored(url, id, state);
}

}  // namespace
}  // namespace lavex::test
