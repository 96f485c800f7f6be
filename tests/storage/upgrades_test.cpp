#include <doctest/doctest.h>

#include "storage/database.h"
#include "storage/rows.h"
#include "tests/storage/exchange.h"

namespace lavex::test {
namespace {

// Takes out what schema 3 did not store: these claims of folded names, the proposers, and the
// index of questions' events.
void storeAsSchema3(const std::string& location, const std::vector<std::string>& foldedNames,
                    Id id) {
  const auto connection = Database(location, Database::Role::auditor).connect();
  sql::Transaction transaction(*connection, sql::Access::write);
  for (const std::string& name : foldedNames) {
    const std::string key = "name:" + name;
    REQUIRE(connection->integer("SELECT count(*) FROM claims WHERE name = $1", {sql::Bytes{key}}) ==
            1);
    connection->run("DELETE FROM claims WHERE name = $1", {sql::Bytes{key}});
  }
  Market market =
      selectOne<Market>(*connection, "SELECT record FROM markets WHERE id = $1", {id}).value();
  market.proposers.clear();
  connection->run("UPDATE markets SET record = $2 WHERE id = $1", {id, sql::Bytes{encode(market)}});
  connection->define("DROP TABLE question_events");
  connection->run("UPDATE lavex_schema SET version = 3");
  transaction.commit();
}

TEST_CASE("schema 3's names and proposals are upgraded to what the log gives") {
  onBothDatabases([](const std::string& location) {
    auto exchange = std::make_unique<Exchange>(location);
    const auto signUp = [&](const char* name) {
      return exchange->call(0, OpenAccount{name, "hash"}).subject;
    };
    const Id emile = signUp("Émile");
    const Id renamed = signUp("ZOË");
    exchange->call(renamed, EditAccount{.account = renamed, .name = "Åsa"});
    const Id id = exchange->open(emile)->id;
    const ProposeIndicator proposal{id, plainMarket().indicators.front()};
    const Id withdrawn = exchange->call(renamed, proposal).subject;
    exchange->call(renamed, DeclineProposal{withdrawn});
    const Id kept = exchange->call(renamed, proposal).subject;
    exchange->call(emile, proposal);
    exchange.reset();
    storeAsSchema3(location, {"émile", "zoë", "åsa"}, id);

    exchange = std::make_unique<Exchange>(location);
    exchange->checkAudit();
    CHECK(exchange->refusal(0, OpenAccount{"émile", "hash"}) == "nameTaken");
    CHECK(exchange->refusal(0, OpenAccount{"åSA", "hash"}) == "nameTaken");
    CHECK(exchange->refusal(0, OpenAccount{"Zoë", "hash"}) == "none");
    CHECK(exchange->market(id)->proposers == std::vector{emile, renamed});
    exchange->call(renamed, DeclineProposal{kept});
    exchange->checkAudit();
  });
}

}  // namespace
}  // namespace lavex::test
