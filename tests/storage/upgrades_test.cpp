#include <doctest/doctest.h>

#include <cmath>

#include "engine/exchange/rules.h"
#include "storage/database.h"
#include "storage/rows.h"
#include "tests/storage/exchange.h"

namespace lavex::test {
namespace {

void undoSchema8(sql::Connection& connection) {
  connection.define(
      "DROP TABLE market_topics; DROP TABLE market_follows; DROP TABLE topic_follows;"
      " DROP INDEX questions_disputed; ALTER TABLE questions DROP COLUMN disputed;"
      " DROP INDEX listings_unlisted; ALTER TABLE listings DROP COLUMN unlisted");
}

// And the later ones.
void undoSchema7(sql::Connection& connection) {
  undoSchema8(connection);
  connection.define("DROP TABLE webhooks");
}

void undoSchema6(sql::Connection& connection) {
  undoSchema7(connection);
  connection.define("ALTER TABLE events DROP COLUMN leg_gap");
  connection.define("ALTER TABLE score_sheets DROP COLUMN valued");
  connection.define(
      "DROP TABLE profits; DROP TABLE score_editions; DROP INDEX markets_by_changed_at;"
      " DROP INDEX markets_by_volume; DROP INDEX listings_by_creator;"
      " DROP INDEX questions_by_creator; DROP INDEX questions_by_status;"
      " DROP INDEX members_removed");
}

// Takes out what schema 3 did not store: these claims of folded names, the proposers, the index of
// questions' events, and all of schema 6.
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
  undoSchema6(*connection);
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

TEST_CASE("the names of a platform's users move to its own name space") {
  onBothDatabases([](const std::string& location) {
    Exchange exchange(location);
    const Id platform = exchange.signUp();
    const OpenAccount opening{.name = "grace", .managed = true};
    const Id user = exchange.call(platform, opening).subject;
    exchange.service().stop();
    const auto connection = Database(location, Database::Role::auditor).connect();
    sql::Transaction transaction(*connection, sql::Access::write);
    connection->run("UPDATE claims SET name = $1 WHERE holder = $2",
                    {sql::Bytes{"name:grace"}, user});
    undoSchema7(*connection);
    connection->run("UPDATE lavex_schema SET version = 6");
    transaction.commit();
    exchange.restart();
    exchange.checkAudit();
    CHECK(exchange.refusal(platform, opening) == "nameTaken");
    CHECK(exchange.refusal(0, OpenAccount{"Grace", "hash"}) == "none");
  });
}

TEST_CASE("an earlier schema's markets and questions are found, however it folded their words") {
  onBothDatabases([](const std::string& location) {
    Exchange exchange(location);
    CreateMarket terms = plainMarket();
    terms.text.title = "Größe of the 2024–25 ﬁeld";
    terms.indicators[0].terms.title = "Will O’Neill win in Zürich or 서울?";
    exchange.open(exchange.signUp(), terms);
    exchange.service().stop();
    const auto connection = Database(location, Database::Role::auditor).connect();
    sql::Transaction transaction(*connection, sql::Access::write);
    undoSchema6(*connection);
    connection->run("UPDATE listings SET words = ''");
    connection->run("UPDATE questions SET words = ''");
    connection->run("UPDATE lavex_schema SET version = 5");
    transaction.commit();
    exchange.restart();
    for (const char* search : {"GROSSE 2024-25 field", "o'neill zurich", "서울"}) {
      CHECK(exchange.read([&](Queries& q) { return q.markets({search}, {}).items; }).size() == 1);
    }
    CHECK(exchange.read([](Queries& q) { return q.questions({"O'NEILL"}, {}).items; }).size() == 1);
    CHECK_THROWS_AS(exchange.read([](Queries& q) { return q.markets({"\xff"}, {}).items; }),
                    Refusal);
  });
}

// Three unlinked questions at a liquidity of 10, as schema 5 stored them: with no room in the
// deposit and no charge in a trade. The trader has moved the first two to 80%, and the first is
// closed.
MarketPtr storeOldMarket(Exchange& exchange, const std::string& location, Id creator, Id trader) {
  Id id = 0;
  exchange.writeDirectly(creator, [&](const CommandContext& context) {
    const CreateMarket opening = unlinkedMarket(3);
    Price price = priceOpening(opening, std::vector<Answers>(opening.indicators.size()));
    price.cost -= credits(2 * 10);
    price.backing.reset();
    id = execute(context, opening, price);
    const Market& market = context.market(id);
    for (const Move& move : {Move(PriceMove{0, 0.8}), Move(PriceMove{1, 0.8})}) {
      const CommandContext traders{context.books, context.rules, context.now, trader};
      Event event = tradeEvent(traders, market, &move, priceBet(market, {id, move}));
      std::get<Traded>(event.fact).charge.reset();
      traders.post(market, std::move(event));
    }
    execute(context, CloseQuestion{market.listing->indicators[0].question});
  });
  exchange.service().stop();
  const auto connection = Database(location, Database::Role::auditor).connect();
  sql::Transaction transaction(*connection, sql::Access::write);
  undoSchema6(*connection);
  connection->run("UPDATE lavex_schema SET version = 5");
  transaction.commit();
  exchange.restart();
  return exchange.market(id);
}

TEST_CASE("schema 5's trades are still found and sold, behind new trades in shares") {
  onBothDatabases([](const std::string& location) {
    Exchange exchange(location);
    const std::vector<Id> pair = exchange.signUp(2);
    const Id id = storeOldMarket(exchange, location, pair[0], pair[1])->id;
    exchange.checkAudit();
    exchange.bet(pair[1], id, NewsMove{2, 0.7});
    exchange.bet(pair[1], id, PriceMove{1, 0.9});
    exchange.bet(pair[1], id, NewsMove{2, 0.9});
    CHECK(exchange.sell(pair[1], id).shortfall == Shortfall::closedQuestion);
    CHECK(priceOf(*exchange.market(id), 1) == doctest::Approx(0.5));
    // Only the stake on the closed question is left.
    CHECK(isAbout(exchange.balance(pair[1]), 1000 - 10 * std::log(0.5 / 0.2)));
    exchange.settle(id, kYesAnswer);
    CHECK(isAbout(exchange.balance(pair[1]), 1000 + 10 * std::log(0.8 / 0.5)));
    exchange.checkAudit();
  });
}

TEST_CASE("the house deposits once for an old market's first new trade, and is repaid first") {
  onBothDatabases([](const std::string& location) {
    Exchange exchange(location);
    const std::vector<Id> pair = exchange.signUp(2);
    const Id id = storeOldMarket(exchange, location, pair[0], pair[1])->id;
    const Money granted = exchange.balance(kMint);
    exchange.preview(pair[1], PlaceBet{id, NewsMove{2, 0.8}});
    CHECK(exchange.refusal(pair[1], PlaceBet{id, NewsMove{2, 0.8}, credits(1)}) == "stakeTooHigh");
    CHECK(exchange.balance(kMint) == granted);

    HeldWriter writer(exchange);
    writer.send(pair[1], PlaceBet{id, NewsMove{2, 0.6}});
    writer.send(pair[1], PlaceBet{id, NewsMove{2, 0.8}});
    // The receipt is of the bet, and not of the deposit before it.
    CHECK(isAbout(writer.release()[0].get().balance.value(),
                  1000 - 20 * std::log(2.5) - 10 * std::log(1.25)));
    // The closed question's less likely answer has 20%.
    CHECK(isAbout(granted - exchange.balance(kMint), 10 * (2 - std::log(0.2))));
    exchange.checkAudit();

    exchange.settle(id, kYesAnswer);
    CHECK(exchange.balance(kMint) == granted);
    CHECK(isAbout(exchange.balance(pair[0]), 1000 - 30 * std::log(0.8 / 0.5)));
    CHECK(exchange.balance(pair[0]) + exchange.balance(pair[1]) == credits(2000));
    exchange.checkAudit();
  });
}

}  // namespace
}  // namespace lavex::test
